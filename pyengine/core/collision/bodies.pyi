from collections.abc import Sequence
from typing import Any, Self, final

from pyengine.core.base.vectors import Vec3
from pyengine.core.collision.colliders import Collider
from pyengine.core.collision.shapes import Shape
from pyengine.core.collision.triggers import Detector
from pyengine.core.race.car_dynamics import Wheels
from pyengine.core.scene.nodes import Node
from pyengine.math.points import Point
from pyengine.physics.body import Body
from pyengine.physics.engine import Engine

@final
class Solid(Collider):
    def __new__(
        cls,
        owner: Node,
        body: Body,
        shape: Shape,
        listens: bool,
        wheels: Wheels | None,
        filling: Body | None,
        tile: Shape,
    ) -> Self:
        """The engine gets `filling`, if there is one, and `tile` is the shape of what it gets."""
    @property
    def body(self) -> Body: ...
    @property
    def handle(self) -> int | None: ...
    @property
    def wheels(self) -> Wheels | None: ...
    @property
    def near(self) -> bool: ...

@final
class Seams: ...

@final
class Space:
    def __new__(cls, engine: Engine, dt: float, detector: Detector) -> Self: ...
    def add(self, solid: Solid) -> None: ...
    def remove(self, solid: Solid) -> None: ...
    def forget(self) -> None: ...
    def keep_near(self, players: list[Node], distance: float) -> None: ...
    def set_gravity(self, gravity: Point) -> None: ...
    @property
    def awake(self) -> int: ...
    @property
    def counts(self) -> tuple[int, int]:
        """Of the bodies in the engine, and the cars among them."""
    def summon(self, solid: Solid) -> int | None: ...
    def settle(self, solid: Solid) -> None: ...
    def motion(self, solid: Solid) -> tuple[Vec3, Vec3]:
        """Its velocity, and its spin in radians a second."""
    def advance(self) -> Sequence[Any]:
        """Its events are as a Detector's."""
    def sense(self) -> Sequence[Any]: ...
