from collections.abc import Sequence
from typing import Any, Self, final

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s, Int32s

PARTS: dict[str, int]

@final
class Clip:
    duration: float

    def __new__(cls, channels: Sequence[tuple[int, str, str, Float64s, Float64s]]) -> Self:
        """Each is a node, one of PARTS, glTF's name of an interpolation, rising times, and their values."""

    def arguments(self) -> dict[str, Any]:
        """Those that make the same clip again."""

@final
class Skeleton:
    def __new__(cls, parents: Int32s, rest: Float64s) -> Self:
        """A parent comes before its children; -1 is none."""

    def matrices(self, clip: Clip | None = None, time: float = 0.0) -> Array:
        """(nodes, 4, 3): where each node's three axes and origin are in the model's space."""

def decompose(columns: Float64s) -> list[float]:
    """The pose of a (4, 3) transform, less any shear."""
