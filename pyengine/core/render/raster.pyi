from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from pyengine.core.render.passes import Pass

@final
class Screen:
    def __new__(cls, width: int, height: int) -> Self: ...

@final
class Rasteriser:
    strips_used: int

    def __new__(cls, sizes: list[tuple[int, int]], threads: int = 1, always_splits: bool = False) -> Self:
        """Unless it `always_splits`, a light pass is given to fewer threads."""

    def load_texture(self, levels: list[NDArray[np.uint8]], bilinear: bool, wrap: tuple[str, str] = ...) -> int: ...
    def unload_texture(self, handle: int) -> None: ...
    def draw(self, scene: Pass) -> None: ...
    def read(self, number: int) -> NDArray[np.uint8]:
        """A screen as (height, width, 4), in an array that the next call fills again."""

    def project(self, scene: Pass, number: int) -> NDArray[np.float32]:
        """Pixel x and y, and depth, of each slot of one draw's geometry, as `draw` computes them."""
