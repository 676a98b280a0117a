"""The insides of a `Track`, a `Terrain` and a `GridMap`, for the packages below theirs: physics, and the world."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.road.road import Road
from pyengine.errors import StateError


class Land(NamedTuple):
    levels: list[Heightfield]  # the finest first
    road: Road | None  # that it is shaped around


class TrackBase:
    """A `Track`."""

    __slots__ = ("_obstacle_meshes", "_road")

    def __init__(self, road: Road, obstacle_meshes: Sequence[Mesh] = ()) -> None:
        self._road, self._obstacle_meshes = road, obstacle_meshes

    def _solid_meshes(self, barrier_height: float) -> dict[str, Mesh]:
        raise NotImplementedError


class TerrainBase:
    """A `Terrain`."""

    __slots__ = ("_land",)

    def __init__(self, land: Land) -> None:
        self._land = land


class GridBase:
    """A `GridMap`."""

    __slots__ = ("_shown",)

    def __init__(self) -> None:
        self._shown: Sequence[tuple[Any, Model]] = ()  # its walls, floor, ceiling and doors, each with its object


def parts_of(grid: GridBase) -> Sequence[tuple[Any, Model]]:
    if not isinstance(grid, GridBase):
        raise TypeError(f"grid must be a GridMap, got {type(grid).__name__}")
    if not (grid._shown and all(thing.exists for thing, _ in grid._shown)):
        raise StateError("spawn the grid before making it solid")
    return grid._shown


def road_of(track: TrackBase, name: str = "track") -> Road:
    if not isinstance(track, TrackBase):
        raise TypeError(f"{name} must be a Track, got {type(track).__name__}")
    return track._road


def solid_meshes_of(track: TrackBase, barrier_height: float) -> dict[str, Mesh]:
    """The "road", and the "verges" and "barriers" if it has any, just as they are drawn."""
    return track._solid_meshes(barrier_height)


def obstacle_meshes_of(track: TrackBase) -> Sequence[Mesh]:
    return track._obstacle_meshes


def land_of(terrain: TerrainBase) -> Land:
    if not isinstance(terrain, TerrainBase):
        raise TypeError(f"terrain must be a Terrain, got {type(terrain).__name__}")
    return terrain._land
