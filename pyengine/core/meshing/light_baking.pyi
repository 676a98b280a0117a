from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from pyengine.core.base.vectors import _Numbers

def place_copies(
    positions: NDArray[np.float64], normals: NDArray[np.float32], places: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    """One copy after another. A place is x, y, z, yaw and a positive scale."""

@final
class Sunlight:
    """A shadow map of the box from `low` to `high`."""

    def __new__(
        cls, direction: _Numbers, direct: _Numbers, ambient: _Numbers, low: _Numbers, high: _Numbers
    ) -> Sunlight: ...
    def cast(
        self, positions: NDArray[np.float64], triangles: NDArray[np.int32], places: NDArray[np.float64]
    ) -> None: ...
    def shade(
        self,
        positions: NDArray[np.float64],
        normals: NDArray[np.float32],
        colors: NDArray[np.uint8],
        tint: Sequence[int],
        spread: float,
        lit: bool,
    ) -> NDArray[np.uint8]:
        """Colours times tint times light. Shadows blur by `spread` metres, and are all that an unlit surface gets."""
