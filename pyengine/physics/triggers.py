"""The built-in physics: it moves nothing, and tells objects when their bodies begin to touch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyengine.base import checks
from pyengine.core.base.vectors import Vec3
from pyengine.core.collision.overlaps import Overlaps
from pyengine.device.footprint import BODY_BYTES
from pyengine.errors import StateError
from pyengine.scene.objects import Contact, GameObject
from pyengine.scene.resource_cache import BlockCharge
from pyengine.scene.scene import Scene, entry_of

if TYPE_CHECKING:
    from pyengine.physics.body import Body

_BODIES_A_BLOCK = 64


class Triggers:
    """Two static bodies never touch."""

    __slots__ = ("_blocks", "_overlaps", "advance", "bodies")

    def __init__(self, scene: Scene) -> None:
        self._overlaps: Overlaps[GameObject] = Overlaps()
        self.advance, self.bodies = self._overlaps.step, 0
        self._blocks = BlockCharge(scene.cache, "bodies", BODY_BYTES, _BODIES_A_BLOCK)

    def add(self, owner: GameObject, body: "Body") -> None:
        from pyengine.physics.body import Body

        if checks.instance("body", body, Body).shape not in ("box", "sphere") or body.chassis is not None:
            kind = body.shape if body.chassis is None else "car"
            raise StateError(f'a {kind} body needs a physics engine; open the game with physics="bullet"')
        cleanup = entry_of(owner).cleanup
        self._blocks.add(cleanup)
        self._overlaps.add(owner, body.size / 2, body.shape == "sphere", body.static)
        self.bodies += 1
        cleanup.add(self._remove, owner)

    def _remove(self, owner: GameObject) -> None:
        self._overlaps.remove(owner)
        self.bodies -= 1

    def dispatch(self, touches: Sequence[tuple[GameObject, GameObject, Vec3, Vec3]]) -> None:
        for first, second, point, normal in touches:
            # Both hear of it, even if the first to be told destroys itself, as a coin does.
            if first.exists and second.exists:
                first.on_collision(Contact(second, point, normal))
                if second.exists:
                    second.on_collision(Contact(first, point, -normal))
