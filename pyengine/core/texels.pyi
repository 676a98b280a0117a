import numpy as np
from numpy.typing import NDArray

def halve(image: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """The next mipmap."""

def quantize(image: NDArray[np.uint8], bits: tuple[int, int, int, int], grey: bool) -> NDArray[np.uint8]:
    """Rounds each channel to its bits and back. A channel with none becomes 255."""

def decode_etc1(blocks: bytes, width: int, height: int) -> NDArray[np.uint8]:
    """RGBA from standard (big-endian) blocks, row by row."""
