"""The insides of a `Track` and a `Terrain`, for the packages that lie below theirs: physics, and the world."""

from collections.abc import Sequence
from typing import NamedTuple

from pyengine.assets.mesh import Mesh
from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.road.road import Road


class Land(NamedTuple):
    levels: list[Heightfield]  # the finest first
    road: Road | None  # that it is shaped around


class TrackBase:
    """A `Track`."""

    __slots__ = ("_obstacle_meshes", "_road")

    def __init__(self, road: Road, obstacle_meshes: Sequence[Mesh] = ()) -> None:
        self._road, self._obstacle_meshes = road, obstacle_meshes


class TerrainBase:
    """A `Terrain`."""

    __slots__ = ("_land",)

    def __init__(self, land: Land) -> None:
        self._land = land


def road_of(track: TrackBase, name: str = "track") -> Road:
    if not isinstance(track, TrackBase):
        raise TypeError(f"{name} must be a Track, got {type(track).__name__}")
    return track._road


def obstacle_meshes_of(track: TrackBase) -> Sequence[Mesh]:
    return track._obstacle_meshes


def land_of(terrain: TerrainBase) -> Land:
    if not isinstance(terrain, TerrainBase):
        raise TypeError(f"terrain must be a Terrain, got {type(terrain).__name__}")
    return terrain._land
