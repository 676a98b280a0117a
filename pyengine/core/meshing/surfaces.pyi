from pyengine.core.base.arrays import Array
from pyengine.core.base.vectors import _Numbers
from pyengine.core.buffers import Float64s

def plane(cells: int, repeat: float) -> tuple[Array, Array, Array, Array]:
    """Level, and of size 1 about the origin."""

def lathe(outline: Float64s, segments: int) -> tuple[Array, Array, Array, Array]:
    """Spins rows of (radius, y, outward normal, upward normal), top first, about the y axis."""

def rings(compass: Float64s, radii: Float64s, heights: Float64s, center: _Numbers, scale: float) -> Array:
    """Positions by ring and by level direction, moved to `center` and then scaled."""
