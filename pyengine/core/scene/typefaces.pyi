from typing import final

from pyengine.core.buffers import Float32s, Int64s

@final
class Typeface:
    line_height: float

    def __new__(
        cls,
        codes: Int64s,
        glyphs: Float32s,
        pairs: Int64s,
        kerning: Float32s,
        line_height: float,
    ) -> Typeface:
        """`codes` and `pairs` (first << 21 | second) are sorted.

        A glyph is left, top, right, bottom, u0, v0, u1, v1 and its advance.
        """

    def measure(self, text: str) -> tuple[float, float]: ...
