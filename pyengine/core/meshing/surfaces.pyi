from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s

def plane(cells: int, repeat: float) -> tuple[Array, Array, Array, Array]:
    """Level, and of size 1 about the origin."""

def lathe(outline: Float64s, segments: int) -> tuple[Array, Array, Array, Array]:
    """Spins rows of (radius, y, outward normal, upward normal), top first, about the y axis."""
