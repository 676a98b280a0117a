from collections.abc import Sequence
from typing import Generic, TypeVar, final

from pyengine.core.base.vectors import Vec3
from pyengine.core.scene.nodes import Node

_Owner = TypeVar("_Owner", bound=Node)

@final
class Overlaps(Generic[_Owner]):
    def add(self, node: _Owner, half: Vec3, sphere: bool, static: bool) -> None: ...
    def remove(self, node: _Owner) -> None: ...
    def step(self) -> Sequence[tuple[_Owner, _Owner, Vec3, Vec3]]:
        """The pairs that touch and did not last time, oldest first, with a point and the normal towards the first."""
