from collections.abc import Sequence

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Float64s, Uint8s

def shares_as_bytes(shares: Float64s | Float32s) -> Array:
    """A row of floats from 0 to 1, as the nearest of 0 to 255."""

def tinted(colors: Uint8s, tint: Sequence[int]) -> Array:
    """(n, 4), each multiplied by one colour."""
