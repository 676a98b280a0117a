from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Quads:
    count: int

    def clear(self) -> None: ...
    def add(
        self,
        x: float,
        y: float,
        width: float,
        height: float,
        texture: int,
        uvs: tuple[float, ...],
        color: int,
    ) -> None: ...
    def add_text(
        self,
        text: bytes,
        x: float,
        y: float,
        scale: float,
        texture: int,
        glyphs: NDArray[np.float32],
        width: float,
        height: float,
        color: int,
    ) -> None:
        """`glyphs` has the UV box of each byte; `width` and `height` are a letter's."""
