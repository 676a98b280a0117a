from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s
from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.road.road import Road

def strew(
    road: Road,
    words: Array,
    between: tuple[float, float],
    distance: tuple[float, float],
    scale: tuple[float, float],
    side: int,
    facing: str,
    even: bool,
) -> Array:
    """A place for each column of five random uint32, less those too near the road. `side` is -1, 1, or 0 for both."""

def keep_clear_of(places: Float64s, others: Float64s, gap: float) -> int:
    """Moves those that are to be kept to the front, and counts them."""

def keep_on_land(places: Float64s, land: Heightfield, middle: tuple[float, float], size: tuple[float, float]) -> int:
    """As `keep_clear_of`, and stands them on it."""
