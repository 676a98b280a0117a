"""The formats that a device can hold a texture in."""

from typing import NamedTuple

from pyengine.core.base.arrays import Array
from pyengine.core.textures.encoding import decode_etc1, encode_etc1, quantize, through_palette


class TextureFormat(NamedTuple):
    bits: int  # a texel
    channel_bits: tuple[int, int, int, int]  # a channel with none reads as 255
    grey: bool = False
    etc1: bool = False  # the colour is compressed in blocks of 4 x 4
    palette: int = 0  # its entries, of two bytes each

    @property
    def has_alpha(self) -> bool:
        return bool(self.channel_bits[3] or self.palette)

    def bytes(self, width: int, height: int) -> int:
        if self.etc1:
            width, height = width + -width % 4, height + -height % 4
        return -(-width * height * self.bits // 8)

    def stored(self, pixels: Array) -> Array:
        """RGBA pixels as they read back from this format."""
        if self.bits == 32:
            return pixels
        if self.palette:
            return through_palette(pixels, self.palette)
        stored = quantize(pixels, self.channel_bits, self.grey)
        if self.etc1:
            decode_etc1(encode_etc1(pixels), stored)
        return stored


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
    "etc1": TextureFormat(4, (8, 8, 8, 0), etc1=True),
    "etc1a4": TextureFormat(8, (8, 8, 8, 4), etc1=True),
    "clut8": TextureFormat(8, (5, 5, 5, 2), palette=256),
    "clut4": TextureFormat(4, (5, 5, 5, 2), palette=16),
}
