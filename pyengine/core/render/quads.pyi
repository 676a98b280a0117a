from typing import final

from pyengine.core.buffers import Float32s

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
        glyphs: Float32s,
        width: float,
        height: float,
        color: int,
    ) -> None:
        """`glyphs` has the UV box of each byte; `width` and `height` are a letter's."""
