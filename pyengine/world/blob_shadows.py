"""Soft shadows under things that move."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, cast

from pyengine.assets.ground import TrackBase, land_of, road_of
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.base import checks
from pyengine.core.render.passes import HIDDEN_WITH_SHADOWS
from pyengine.core.scene.blob_shadows import BlobShadows
from pyengine.game import Game, runtime_of
from pyengine.scene.hiding import hide
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import Scene, entry_of, living
from pyengine.scene.systems import Call
from pyengine.world.sprites import blob
from pyengine.world.terrain import Terrain

if TYPE_CHECKING:
    from pyengine.physics.queries import Physics


class _Shadows:
    """The system that steps those whose ground is given."""

    def __init__(self, scene: Scene) -> None:
        self._scene, self.blobs = scene, BlobShadows()
        self.advance = self.blobs.advance

    @property
    def work(self) -> dict[str, int]:
        return {"shadows": len(self.blobs), "casts": 0 if self.blobs.floors is None else len(self.blobs)}

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        """There are none."""

    def state(self) -> bytes:
        return b""

    def remove(self, shadow: GameObject) -> None:
        self.blobs.remove(shadow)
        if not self.blobs:
            for systems in (self._scene.systems, self._scene.late_systems):
                systems.pop(self, None)


class _ShadowsOnSolids(_Shadows):
    """It runs after the characters have moved."""

    def __init__(self, scene: Scene) -> None:
        from pyengine.core.collision.following import SolidFloors

        super().__init__(scene)
        self.blobs.floors = SolidFloors(runtime_of(cast(Game, scene.game)).use_collision())


def blob_shadow(
    owner: GameObject,
    size: tuple[float, float],
    *,
    ground: "Terrain | TrackBase | Physics | None" = None,
    opacity: float = 0.6,
) -> GameObject:
    """A shadow of (width, length) that lies under its owner, and shrinks as that rises. It goes when the owner does.

    `ground` is a track, a terrain along with its road, or `game.physics` for whatever is solid below. With none, it is
    the last if the scene has a character by now, and else the ground is at height 0.
    """
    checks.instance("owner", owner, GameObject)
    width, length = (checks.positive("size", side) for side in checks.array("size", size, "float64", 2).tolist())
    color = (0, 0, 0, round(255 * checks.number("opacity", opacity, 0, 1)))
    material = Material(color=color, texture=blob(), lit=False, blend="alpha")
    scene, road, field = living(owner).scene, None, None
    collision = runtime_of(owner.game).collision
    on_solids = collision is not None and (
        ground is owner.game.physics or (ground is None and collision.has_characters)
    )
    if isinstance(ground, Terrain):
        road, field = land_of(ground).road, land_of(ground).levels[0]
    elif ground is not None and not on_solids:
        road = road_of(cast(TrackBase, ground), "the road")
    shadow = owner.game.spawn(Mesh.plane(), material=material, name="blob shadow", parent=owner)
    hide(shadow, HIDDEN_WITH_SHADOWS, True)
    shadows = scene.system(_ShadowsOnSolids, scene.late_systems) if on_solids else scene.system(_Shadows, scene.systems)
    shadows.blobs.add(shadow, owner, width, length, road, field)
    entry_of(shadow).cleanup.add(shadows.remove, shadow)
    return shadow
