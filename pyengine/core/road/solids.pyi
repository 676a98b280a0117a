from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s
from pyengine.core.road.road import Road

def rails(road: Road) -> Array:
    """(4, n, 3), from the left: a barrier's foot, the two edges of the paving, and the other barrier's."""

def has_verges(road: Road) -> bool: ...
def band(left: Float64s, right: Float64s, left_lift: float, right_lift: float) -> tuple[Array, Array]:
    """Positions and triangles. They face up, for one who walks along it with `left` on the left."""
