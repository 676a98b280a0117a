from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s, Int32s

def flattened(curves: Float64s, steps: int) -> Array:
    """Points along curves, `steps` to each, and the last end."""

def through(points: Float64s) -> Array:
    """A smooth line: each handle is parallel to the chord between its neighbours, and a third of its own chord."""

def stretched(points: Float64s, across: float, down: float) -> Array: ...
def extent(points: Float64s) -> tuple[float, float, float, float]:
    """The least x and y, and the greatest."""

def area(points: Float64s) -> float:
    """Of a polygon; positive if it runs clockwise on the page."""

def nearest(points: Float64s, x: float, y: float) -> tuple[int, float]:
    """Which it is, and how far."""

def backtrack(points: Float64s) -> float:
    """The furthest that a line goes back to the left."""

def plotted(
    points: Float64s, left: float, right: float, baseline: float, height: float, least: float, span: float
) -> Array:
    """Rows of t and a value, which is `least` on the baseline and `span` more at `height` above it."""

def best_fit(
    ends: Float64s, head_x: float, head_y: float, tail_x: float, tail_y: float
) -> tuple[float, int, bool, bool]:
    """The least gap between a chain and a piece, which piece, whether it is turned round, and whether it goes before.

    `ends` is (n, 2, 2): the start and the end of each piece.
    """

def connected(ends: Float64s, reaches: Float64s) -> Array:
    """Whether the first piece leads to each from end to end, across gaps within the reach of either side."""

def strip_ends(edge: Float64s, across: int) -> tuple[int, int]:
    """Where the edge of a strip, folded there, lies on itself: a point, and the steps on from it to the other."""

def midline(one: Float64s, other: Float64s, window: int) -> tuple[Array, float]:
    """Halfway from each of `one` to the nearest of the next `window` points of `other`; and the widest gap."""

def without_kinks(metres: Float64s, scale: float, closed: bool, kinks: Int32s, reach: int, margin: int) -> Array:
    """What is left of points at equal steps, in units of `scale` metres.

    Each cut takes the fold within `reach` steps of a kink, and `margin` steps at either end of it.
    """

def simplified(points: Float64s, tolerance: float) -> Array:
    """By Douglas and Peucker's method."""

def thickened(points: Float64s, thickness: float) -> Array:
    """The outline of a line's stroke, with mitred corners."""

def boxes_around(boxes: Float64s, left: float, top: float, right: float, bottom: float) -> list[int]: ...
def contains(outer: Float64s, inner: Float64s) -> bool: ...
