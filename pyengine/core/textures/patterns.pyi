from collections.abc import Sequence

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s, Uint8s

def puff(lumps: Float64s) -> Array:
    """A grey cloud, from a square of noise."""

def drop(side: int) -> Array: ...
def star(side: int) -> Array: ...
def blob(side: int) -> Array:
    """Squarer than a disc, as a car is."""

def grained(stripes: Uint8s, grain: Uint8s, roughness: int, eighths: Uint8s, lanes: int) -> Array:
    """Level stripes of colour, roughened by random bytes and worn along each lane, at `eighths` of their brightness."""

def outlined(ink: Uint8s, color: Sequence[int], outline: Sequence[int]) -> Array:
    """RGBA: `color` where there is ink, `outline` for a texel around it, and clear elsewhere."""
