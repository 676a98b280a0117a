from collections.abc import Sequence
from typing import Self, final

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Uint8s
from pyengine.core.render.passes import Pass

@final
class Screen:
    def __new__(cls, width: int, height: int) -> Self: ...

@final
class Rasteriser:
    strips_used: int

    def __new__(cls, sizes: list[tuple[int, int]], threads: int = 1, always_splits: bool = False) -> Self:
        """Unless it `always_splits`, a light pass is given to fewer threads."""

    def load_texture(self, levels: Sequence[Uint8s], bilinear: bool, wrap: tuple[str, str] = ...) -> int: ...
    def unload_texture(self, handle: int) -> None: ...
    def draw(self, scene: Pass) -> None: ...
    def read(self, number: int) -> Array:
        """A screen as (height, width, 4), in an array that the next call fills again."""

    def project(self, scene: Pass, number: int) -> Array:
        """Pixel x and y, and depth, of each slot of one draw's geometry, as `draw` computes them."""
