"""Soft shadows under things that move."""

from collections.abc import Sequence
from typing import Any

from pyengine.assets.ground import TrackBase, land_of, road_of
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.base import checks
from pyengine.core.scene.blob_shadows import BlobShadows
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import Scene, entry_of
from pyengine.scene.systems import Call
from pyengine.world.sprites import blob
from pyengine.world.terrain import Terrain


class _Shadows:
    """The system that steps all of a scene's."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self.blobs = scene, BlobShadows()
        self.advance = self.blobs.advance
        scene.systems[self] = None

    @property
    def work(self) -> dict[str, int]:
        return {"shadows": len(self.blobs)}

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        """There are none."""

    def state(self) -> bytes:
        return b""

    def remove(self, shadow: GameObject) -> None:
        self.blobs.remove(shadow)
        if not self.blobs:
            del self._scene.systems[self]


def blob_shadow(
    owner: GameObject, size: tuple[float, float], *, ground: Terrain | TrackBase | None = None, opacity: float = 0.6
) -> GameObject:
    """A shadow of (width, length) that lies under its owner, and shrinks as that rises. It goes when the owner does.

    `ground` is a track, or a terrain along with its road; with none, the ground is at height 0.
    """
    checks.instance("owner", owner, GameObject)
    width, length = (checks.positive("size", side) for side in checks.array("size", size, "float64", 2).tolist())
    color = (0, 0, 0, round(255 * checks.number("opacity", opacity, 0, 1)))
    material = Material(color=color, texture=blob(), lit=False, blend="alpha")
    if isinstance(ground, Terrain):
        road, field = land_of(ground).road, land_of(ground).levels[0]
    else:
        road, field = None if ground is None else road_of(ground, "the road"), None
    shadow = owner.game.spawn(Mesh.plane(), material=material, name="blob shadow", parent=owner)
    scene = entry_of(shadow).scene
    shadows = next((system for system in scene.systems if isinstance(system, _Shadows)), None) or _Shadows(scene)
    shadows.blobs.add(shadow, owner, width, length, road, field)
    entry_of(shadow).cleanup.add(shadows.remove, shadow)
    return shadow
