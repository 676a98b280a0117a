"""A device's screens, and how they share one window."""

from collections.abc import Callable
from typing import Literal, TypeAlias

from pyengine.core.base.arrays import Array, concatenate, zeros

Size: TypeAlias = tuple[int, int]
Stereo: TypeAlias = Literal["side-by-side", "anaglyph"]
Picture: TypeAlias = Array

STEREO_MODES = ("side-by-side", "anaglyph")
MAIN, RIGHT_EYE = 0, 1  # in stereo the main screen is the left eye's


class Layout:
    """The main screen is on top, and the lower one centred under it."""

    def __init__(self, main: Size, lower: Size | None, stereo: Stereo | None) -> None:
        self.main, self.stereo = main, stereo
        self.sizes = [main] * (2 if stereo else 1) + ([lower] if lower else [])  # of the renderer's screens
        self.lower = len(self.sizes) - 1 if lower else None  # its number
        self._upper_width = main[0] * (2 if stereo == "side-by-side" else 1)
        lower = lower or (0, 0)
        self.whole = max(self._upper_width, lower[0]), main[1] + lower[1]
        self._picture: Picture | None = None

    def upper_picture(self, read: Callable[[int], Picture]) -> Picture:
        """An anaglyph has the left eye in red and the right in cyan."""
        left = read(MAIN)
        if self.stereo is None:
            return left
        if self.stereo == "side-by-side":
            return concatenate([left, read(RIGHT_EYE)], 1)
        both = read(RIGHT_EYE).copy()
        both[:, :, 0] = left[:, :, 0]
        return both

    def whole_picture(self, read: Callable[[int], Picture]) -> Picture:
        upper = self.upper_picture(read)
        if self.lower is None:
            return upper
        if self._picture is None:
            self._picture = zeros("uint8", self.whole[1], self.whole[0], 4)
        for top, part in ((0, upper), (self.main[1], read(self.lower))):
            left = (self.whole[0] - part.shape[1]) // 2
            self._picture[top : top + part.shape[0], left : left + part.shape[1]] = part
        return self._picture

    def touched(self, x: float, y: float) -> tuple[float, float] | None:
        """The pixel under a point of the whole: on the lower screen if there is one, else on the main."""
        if self.lower is None:
            return x % self.main[0], y
        width, _ = self.sizes[self.lower]
        x, y = x - (self.whole[0] - width) // 2, y - self.main[1]
        return (x, y) if 0 <= x < width and y >= 0 else None
