from collections.abc import Sequence
from typing import Any, Self, final

from typing_extensions import disjoint_base

from pyengine.core.scene.nodes import Node

@disjoint_base
class Collider:
    @property
    def owner(self) -> Node: ...

@final
class Primitive(Collider):
    def __new__(cls, owner: Node, body: Any) -> Self: ...

@disjoint_base
class Touch: ...

@disjoint_base
class Touches: ...

@disjoint_base
class Detector:
    def add(self, primitive: Primitive) -> None: ...
    def remove(self, primitive: Primitive) -> None: ...
    @property
    def triggers(self) -> int: ...
    @property
    def work(self) -> int:
        """How many triggers it has, or else how many touches it has yet to end."""
    def step(self) -> Sequence[Any]:
        """Events, ends first: (begins, first, second, point, the normal towards the first, impulse)."""
