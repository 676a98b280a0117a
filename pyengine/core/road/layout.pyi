from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s, Int32s, Uint8s

def round_corners(points: Float64s, closed: bool, radius: float, sweeps: int) -> Array:
    """Smooths only what is tighter than `radius`. No point moves over 0.6 sqrt(sweeps) steps or so."""

def headings(points: Float64s, closed: bool) -> tuple[Array, Array]:
    """Level directions, and curvatures that are positive to the right."""

def cusps(headings: Float64s) -> list[int]:
    """Where the line turns back on itself from one section to the next."""

def neighbours(points: Float64s, side: float) -> int:
    """How many pairs of points share a square of a grid."""

def crossings(points: Float64s, closed: bool, most: int) -> list[tuple[int, int]]:
    """The pairs of steps that cross when seen from above, the earlier first."""

def overlap(points: Float64s, closed: bool, here: int, there: int, most: int, reach: float) -> tuple[int, int]:
    """How many points back and on from `here`, itself included, are in reach of the `most` steps around `there`."""

def bend_room(points: Float64s, forwards: Float64s, closed: bool) -> Array:
    """How far each cross-section reaches to the left and the right before it meets a neighbour."""

def free_room(
    points: Float64s, forwards: Float64s, closed: bool, reach: float, headroom: float, zones: Int32s
) -> tuple[Array, Array]:
    """How far, up to `reach`, the ground to the left and the right is nearer to each point than to any other.

    Points that are `headroom` higher or lower do not count; the second result says which are over another.
    Nor do those of the second run in a zone (first, count, first, count), for a point in the first.
    """

def blurred(values: Float64s, closed: bool, radius: int) -> Array: ...
def tapered(values: Float64s, closed: bool, slope: float, radius: int) -> Array:
    """A smooth curve that is nowhere above the values, and changes by at most `slope` a step."""

def graph_values(points: Float64s, steps: int, closed: bool) -> Array:
    """The y of a line of (x, y) points, where it first reaches each of `steps + 1` values of x from 0 to 1.

    If it is closed, its end is bent to meet its start.
    """

def mean(values: Float64s) -> float: ...
def lift(heights: Float64s, start: int, stop: int, period: int, up: float, down: float, height: float) -> None:
    """Raises a run of sections, with a ramp of `up` steps before it and of `down` after."""

def usable_room(free: Float64s, in_bends: Float64s, widths: Float64s, closed: bool, step: float) -> Array:
    """How far the road may reach to the left and the right, given `free_room` and `bend_room`."""

def automatic_banks(
    bends: Float64s, room: Float64s, widths: Float64s, crossed: Uint8s, closed: bool, width: float, across: int,
    steepest: float,
) -> Array:  # fmt: skip
    """They fade out where the road is crowded or crossed. `across` is the steps in a width."""

def raised_for_banks(heights: Float64s, banks: Float64s, closed: bool, step: float, across: int, reach: float) -> Array:
    """Heights that keep the low side of a banked bend on the ground."""

def frames(points: Float64s, headings: Float64s, closed: bool, banks: Float64s) -> tuple[Array, Array]:
    """Forwards with the slope, and rights with the banking: degrees, positive where the left side is higher."""

def cross_sections(
    points: Float64s, rights: Float64s, room: Float64s, widths: Float64s, run_off: float
) -> tuple[Array, Array, Array]:
    """A `Road`'s centres, half widths and walls. It gives way on a crowded side, so its centre leaves the points."""

def kerbed(bends: Float64s, closed: bool, width: float, margin: int) -> Array:
    """Whether each section is within `margin` steps of a tight bend."""

def bridged(overhead: Uint8s, heights: Float64s, closed: bool, margin: int, lowest: float) -> Array:
    """Whether each section is within `margin` steps of one that is overhead, or is higher than `lowest`."""

def pinches(walls: Float64s, widths: Float64s) -> list[int]:
    """The narrowest section of each stretch that a car could not pass."""

def narrowings(half_widths: Float64s, widths: Float64s) -> list[tuple[float, int]]:
    """For each stretch that is narrower than was asked, the share that is left at its worst, and that section."""
