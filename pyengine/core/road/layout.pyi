import numpy as np
from numpy.typing import NDArray

from pyengine.core.buffers import Int32s

_Floats = NDArray[np.float64]

def round_corners(points: _Floats, closed: bool, radius: float, sweeps: int) -> _Floats:
    """Smooths only what is tighter than `radius`. No point moves over 0.6 sqrt(sweeps) steps or so."""

def headings(points: _Floats, closed: bool) -> tuple[_Floats, _Floats]:
    """Level directions, and curvatures that are positive to the right."""

def crossings(points: _Floats, closed: bool, most: int) -> list[tuple[int, int]]:
    """The pairs of steps that cross when seen from above, the earlier first."""

def bend_room(points: _Floats, forwards: _Floats, closed: bool) -> _Floats:
    """How far each cross-section reaches to the left and the right before it meets a neighbour."""

def free_room(
    points: _Floats, forwards: _Floats, closed: bool, reach: float, headroom: float, zones: Int32s
) -> tuple[_Floats, NDArray[np.bool_]]:
    """How far, up to `reach`, the ground to the left and the right is nearer to each point than to any other.

    Points that are `headroom` higher or lower do not count; the second result says which are over another.
    Nor do those of the second run in a zone (first, count, first, count), for a point in the first.
    """

def blurred(values: _Floats, closed: bool, radius: int) -> _Floats: ...
def tapered(values: _Floats, closed: bool, slope: float, radius: int) -> _Floats:
    """A smooth curve that is nowhere above the values, and changes by at most `slope` a step."""

def graph_values(points: _Floats, steps: int) -> _Floats:
    """The y of a line of (x, y) points, where it first reaches each of `steps + 1` values of x from 0 to 1."""

def frames(points: _Floats, headings: _Floats, closed: bool, banks: _Floats) -> tuple[_Floats, _Floats]:
    """Forwards with the slope, and rights with the banking: degrees, positive where the left side is higher."""
