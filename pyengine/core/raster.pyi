from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from pyengine.core.passes import Pass

@final
class Screen:
    pixels: NDArray[np.uint8]
    """(height, width, 4): a view, not a copy."""

    def __new__(cls, width: int, height: int) -> Self: ...

@final
class Rasteriser:
    screens: tuple[Screen, ...]

    def __new__(cls, sizes: list[tuple[int, int]]) -> Self: ...
    def load_texture(self, levels: list[NDArray[np.uint8]], bilinear: bool) -> int: ...
    def unload_texture(self, handle: int) -> None: ...
    def draw(self, scene: Pass) -> None: ...
    def project(self, scene: Pass, number: int) -> NDArray[np.float32]:
        """Pixel x and y, and depth, of each slot of one draw's geometry, as `draw` computes them."""
