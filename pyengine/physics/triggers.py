"""The built-in physics: it moves nothing, and tells objects when their bodies begin to touch."""

from collections.abc import Sequence

from pyengine.core.overlaps import Overlaps
from pyengine.core.vectors import Vec3
from pyengine.physics.body import Body
from pyengine.scene.objects import Contact, GameObject


class Triggers:
    """Two static bodies never touch."""

    __slots__ = ("_overlaps", "advance", "bodies")

    def __init__(self) -> None:
        self._overlaps: Overlaps[GameObject] = Overlaps()
        self.advance, self.bodies = self._overlaps.step, 0

    def add(self, owner: GameObject, body: Body) -> None:
        self._overlaps.add(owner, body.size / 2, body.shape == "sphere", body.static)
        self.bodies += 1

    def remove(self, owner: GameObject) -> None:
        self._overlaps.remove(owner)
        self.bodies -= 1

    def dispatch(self, touches: Sequence[tuple[GameObject, GameObject, Vec3, Vec3]]) -> None:
        for first, second, point, normal in touches:
            # Both hear of it, even if the first to be told destroys itself, as a coin does.
            if first.exists and second.exists:
                first.on_collision(Contact(second, point, normal))
                if second.exists:
                    second.on_collision(Contact(first, point, -normal))
