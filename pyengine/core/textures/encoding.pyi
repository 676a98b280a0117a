from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Uint8s

def quantize(image: Uint8s, bits: tuple[int, int, int, int], grey: bool) -> Array:
    """Rounds each channel to its bits and back. A channel with none becomes 255."""

def encode_etc1(image: Uint8s) -> Array:
    """Standard (big-endian) blocks, row by row. Those at an edge repeat the image's last texels."""

def decode_etc1(blocks: Uint8s | bytes, image: Uint8s) -> None:
    """Writes the colours into `image`, and leaves its alpha."""

def through_palette(image: Uint8s, entries: int) -> Array:
    """As it reads back in 15-bit colours, each clear, half clear or solid. An image with few enough keeps them all."""
