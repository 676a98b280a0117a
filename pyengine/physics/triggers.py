"""The built-in physics: it moves nothing, and tells objects when their bodies begin to touch."""

from pyengine.core.overlaps import Overlaps
from pyengine.physics.body import Body
from pyengine.scene.objects import Contact, GameObject


class Triggers:
    """Two static bodies never touch."""

    __slots__ = ("_overlaps",)

    def __init__(self) -> None:
        self._overlaps: Overlaps[GameObject] = Overlaps()

    def add(self, owner: GameObject, body: Body) -> None:
        self._overlaps.add(owner, body.size / 2, body.shape == "sphere", body.static)

    def remove(self, owner: GameObject) -> None:
        self._overlaps.remove(owner)

    def step(self) -> None:
        for first, second, point, normal in self._overlaps.step():
            # Both hear of it, even if the first to be told destroys itself, as a coin does.
            if first.exists and second.exists:
                first.on_collision(Contact(second, point, normal))
                if second.exists:
                    second.on_collision(Contact(first, point, -normal))
