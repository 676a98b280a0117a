import numpy as np
from numpy.typing import NDArray

from pyengine.core.buffers import Float32s, Int32s, Uint8s

def halve(image: Uint8s) -> NDArray[np.uint8]:
    """The next mipmap."""

def bleed(image: Uint8s, reach: int, repeats_across: bool, repeats_down: bool) -> NDArray[np.uint8]:
    """A copy in which each clear texel within `reach` of a visible one has the colour of its neighbours."""

def keeps_to_solid(image: Uint8s, uvs: Float32s, triangles: Int32s) -> bool:
    """Whether the box of each triangle's UVs holds only solid texels. False where that would take long to find."""

def quantize(image: Uint8s, bits: tuple[int, int, int, int], grey: bool) -> NDArray[np.uint8]:
    """Rounds each channel to its bits and back. A channel with none becomes 255."""

def decode_etc1(blocks: bytes, width: int, height: int) -> NDArray[np.uint8]:
    """RGBA from standard (big-endian) blocks, row by row."""
