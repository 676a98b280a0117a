"""The built-in physics: it moves nothing, and tells objects when their bodies begin to touch."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pyengine.base.cleanup import Holdings
from pyengine.core.base.vectors import Vec3
from pyengine.core.collision.overlaps import Overlaps
from pyengine.device.footprint import BODY_BYTES
from pyengine.errors import StateError
from pyengine.scene.objects import Contact, GameObject

if TYPE_CHECKING:
    from pyengine.physics.body import Body

_BODIES_A_BLOCK = 64


class Triggers:
    """Two static bodies never touch."""

    __slots__ = ("_blocks", "_overlaps", "advance", "bodies")

    def __init__(self) -> None:
        self._overlaps: Overlaps[GameObject] = Overlaps()
        self.advance, self.bodies = self._overlaps.step, 0
        self._blocks: list[Holdings] = []

    def add(self, owner: GameObject, body: "Body") -> None:
        if body.shape not in ("box", "sphere") or body.chassis is not None:
            kind = body.shape if body.chassis is None else "car"
            raise StateError(f'a {kind} body needs a physics engine; open the game with physics="bullet"')
        if self.bodies == len(self._blocks) * _BODIES_A_BLOCK:
            block, detail = Holdings(), f"room for {_BODIES_A_BLOCK}"
            owner._scene.residency.charge(block, "bodies", "data", _BODIES_A_BLOCK * BODY_BYTES, detail)
            self._blocks.append(block)
        self._overlaps.add(owner, body.size / 2, body.shape == "sphere", body.static)
        self.bodies += 1

    def remove(self, owner: GameObject) -> None:
        self._overlaps.remove(owner)
        self.bodies -= 1
        if self.bodies == (len(self._blocks) - 1) * _BODIES_A_BLOCK:
            self._blocks.pop().release()

    def dispatch(self, touches: Sequence[tuple[GameObject, GameObject, Vec3, Vec3]]) -> None:
        for first, second, point, normal in touches:
            # Both hear of it, even if the first to be told destroys itself, as a coin does.
            if first.exists and second.exists:
                first.on_collision(Contact(second, point, normal))
                if second.exists:
                    second.on_collision(Contact(first, point, -normal))
