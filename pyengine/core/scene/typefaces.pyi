from typing import final

import numpy as np
from numpy.typing import NDArray

@final
class Typeface:
    line_height: float

    def __new__(
        cls,
        codes: NDArray[np.int64],
        glyphs: NDArray[np.float32],
        pairs: NDArray[np.int64],
        kerning: NDArray[np.float32],
        line_height: float,
    ) -> Typeface:
        """`codes` and `pairs` (first << 21 | second) are sorted.

        A glyph is left, top, right, bottom, u0, v0, u1, v1 and its advance.
        """

    def measure(self, text: str) -> tuple[float, float]: ...
