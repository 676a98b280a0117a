from array import array
from typing import Any, Self, final

from typing_extensions import disjoint_base

from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3
from pyengine.core.collision.shapes import Shape
from pyengine.core.scene.nodes import Node, Nodes
from pyengine.math.points import Point
from pyengine.physics.body import Body
from pyengine.scene.objects import GameObject

@disjoint_base
class Collider:
    swept: bool
    def __new__(cls, owner: Node, body: Body, shape: Shape, listens: bool) -> Self: ...
    @property
    def owner(self) -> Node: ...
    @property
    def resting(self) -> bool: ...

@final
class RayHit:
    """Where a ray or a ball ends. `point` is on the surface of `other`, and `normal` faces out of it."""

    def __init__(self, other: Node, point: Point, normal: Point, distance: float) -> None: ...
    @property
    def other(self) -> GameObject: ...
    @property
    def point(self) -> Vec3: ...
    @property
    def normal(self) -> Vec3: ...
    @property
    def distance(self) -> float: ...
    def __eq__(self, other: object, /) -> bool: ...
    def __hash__(self) -> int: ...

@final
class Colliders:
    def __new__(cls, nodes: Nodes, axes: Point = (1, 1, 1)) -> Self:
        """`axes` has a 0 for the one that a game in a plane ignores."""

    def add(self, collider: Collider) -> None: ...
    def remove(self, collider: Collider) -> None: ...
    @property
    def count(self) -> int: ...
    @property
    def sensors(self) -> int:
        """How many have their touches found by a `Detector`."""

    @property
    def visits(self) -> int:
        """How many boxes and triangles all queries so far have looked at."""

    def first_hit(
        self, origin: Point, radius: float, direction: Point, distance: float, layers: int, ignore: Node | None
    ) -> RayHit | None: ...
    def overlapping(self, shape: Shape, position: Point, rotation: Quat, layers: int) -> list[Any]: ...
    def outlines(self, eye: Point) -> array[float]:
        """Seven numbers a line: its ends, and 0 if fixed, 1 if awake, 2 if asleep or 3 for a trigger."""
