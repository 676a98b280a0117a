from typing import Self, final

import numpy as np
from numpy.typing import NDArray

PARTS: dict[str, int]

@final
class Clip:
    duration: float

    def __new__(cls, channels: list[tuple[int, str, str, NDArray[np.float64], NDArray[np.float64]]]) -> Self:
        """Each is a node, one of PARTS, glTF's name of an interpolation, rising times, and their values."""

@final
class Skeleton:
    def __new__(cls, parents: NDArray[np.int32], rest: NDArray[np.float64]) -> Self:
        """A parent comes before its children; -1 is none."""

    def matrices(self, clip: Clip | None = None, time: float = 0.0) -> NDArray[np.float64]:
        """(nodes, 4, 3): where each node's three axes and origin are in the model's space."""

def decompose(columns: NDArray[np.float64]) -> list[float]:
    """The pose of a (4, 3) transform, less any shear."""
