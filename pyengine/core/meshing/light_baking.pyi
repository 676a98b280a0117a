from collections.abc import Sequence
from typing import final

import numpy as np
from numpy.typing import NDArray

from pyengine.core.base.vectors import _Numbers
from pyengine.core.buffers import Float32s, Float64s, Int32s, Uint8s

def place_copies(
    positions: Float64s, normals: Float32s, places: Float64s
) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
    """One copy after another. A place is x, y, z, yaw and a positive scale."""

@final
class Sunlight:
    """A shadow map of the box from `low` to `high`."""

    def __new__(
        cls, direction: _Numbers, direct: _Numbers, ambient: _Numbers, low: _Numbers, high: _Numbers
    ) -> Sunlight: ...
    def cast(self, positions: Float64s, triangles: Int32s, places: Float64s) -> None: ...
    def shade(
        self,
        positions: Float64s,
        normals: Float32s,
        colors: Uint8s,
        tint: Sequence[int],
        spread: float,
        lit: bool,
    ) -> NDArray[np.uint8]:
        """Colours times tint times light. Shadows blur by `spread` metres, and are all that an unlit surface gets."""
