from collections.abc import Callable
from typing import Self, final

from pyengine.core.scene.nodes import Node
from pyengine.core.scene.skeletons import Clip, Skeleton
from pyengine.core.scene.skinning import Deformer

@final
class Joint: ...

@final
class Animator:
    """One object's pose."""

    time: float
    speed: float
    on_end: Callable[[], object] | None

    def __new__(cls, skeleton: Skeleton, owner: Node, dt: float) -> Self: ...
    def add_deformer(self, deformer: Deformer) -> None:
        """Its geometry must be in the owner's drawable."""

    def add_joint(self, index: int, socket: Node, handle: Node) -> None:
        """`socket` is kept at the node's pose, and the pose of `handle` is added to the node's."""

    def hold_weight(self, index: int, weight: float | None) -> None:
        """Of the shape key at that node, whatever the clips say. None gives it back to them."""

    def weight(self, index: int) -> float: ...
    def play(self, clip: Clip | None, loop: bool, speed: float, fade: float) -> None:
        """With no clip, it goes to rest."""

    @property
    def loop(self) -> bool: ...
    @property
    def running(self) -> bool: ...

@final
class Animators:
    skinned: int
    """The vertices that the last frame moved."""
    morphed: int
    """Those again, once for each shape key in use."""

    def __len__(self) -> int: ...
    @property
    def joints(self) -> int: ...
    def add(self, animator: Animator) -> None: ...
    def remove(self, animator: Animator) -> None: ...
    def advance(self) -> list[Animator]:
        """Returns those that have an `on_end` and whose clip ended in this tick."""

    def state(self) -> bytes: ...
