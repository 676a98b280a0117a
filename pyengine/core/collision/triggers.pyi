from collections.abc import Sequence
from typing import Any, Self

from typing_extensions import disjoint_base

from pyengine.core.collision.colliders import Colliders

@disjoint_base
class Touch: ...

@disjoint_base
class Touches: ...

@disjoint_base
class Detector:
    def __new__(cls, colliders: Colliders, has_engine: bool) -> Self: ...
    @property
    def busy(self) -> bool:
        """Whether it has anything to sense, or a touch to end."""
    def step(self) -> Sequence[Any]:
        """Events, ends first: (begins, first, second, point, the normal towards the first, impulse)."""
