from pyengine.core.base.vectors import _Numbers
from pyengine.core.buffers import Float64s

def first_distinct(positions: Float64s, most: int) -> list[tuple[float, float, float]]:
    """Up to `most` different points, and never over 256."""

def furthest(positions: Float64s, direction: _Numbers) -> tuple[float, float, float]:
    """Of several that are equally far, the first by x, then y, then z."""
