"""The formats that a device can hold a texture in."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.core.texels import quantize


class TextureFormat(NamedTuple):
    bits: int  # a texel
    channel_bits: tuple[int, int, int, int]  # a channel with none reads as 255
    grey: bool = False

    def stored(self, pixels: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """RGBA pixels as they read back from this format."""
        return pixels if self.bits == 32 else quantize(pixels, self.channel_bits, self.grey)


FORMATS = {
    "rgba8": TextureFormat(32, (8, 8, 8, 8)),
    "rgb8": TextureFormat(24, (8, 8, 8, 0)),
    "rgba5551": TextureFormat(16, (5, 5, 5, 1)),
    "rgb565": TextureFormat(16, (5, 6, 5, 0)),
    "rgba4": TextureFormat(16, (4, 4, 4, 4)),
    "la8": TextureFormat(16, (8, 8, 8, 8), grey=True),
    "l8": TextureFormat(8, (8, 8, 8, 0), grey=True),
    "a8": TextureFormat(8, (0, 0, 0, 8)),
    "la4": TextureFormat(8, (4, 4, 4, 4), grey=True),
    "l4": TextureFormat(4, (4, 4, 4, 0), grey=True),
    "a4": TextureFormat(4, (0, 0, 0, 4)),
}
