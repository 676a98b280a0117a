from typing import Self, final

from numpy.typing import ArrayLike

from pyengine.core.base.arrays import Array
from pyengine.core.base.vectors import Vec3, _Numbers
from pyengine.core.buffers import Float64s

@final
class Road:
    """Cross-sections at equal steps of t, from 0 to 1 inclusive. Between them, everything is linear. It is frozen."""

    length: float  # seen from above; on a shaped road, along its surface
    closed: bool  # the last section then repeats the first
    steps: int  # one fewer than the n sections
    centres: Array  # (n, 3) of the paving
    forwards: Array  # (n, 3) of length 1, with the slope
    rights: Array  # (n, 3) of length 1, with the banking; the normal is right x forward
    half_widths: Array  # (n,) from the centre to the edge of the paving
    walls: Array  # (n, 2) from the centre to the left and the right barrier; both positive
    bridged: Array  # (n,) uint8: over another stretch, so the ground must not rise to it
    drawn: Array  # (n, 3) on the line as drawn, which the centres leave where the road is crowded
    kinds: Array | None  # (n,) uint8, as in road.pxd; None on a plain road, which is measured from above
    progress: Array | None  # (n,) of a branch: the metres along its main road that each section counts as
    branches: tuple[Road, ...]
    patches: Array  # rows of first section, sections, first row of `spans`, grip, drag and seconds of boost
    spans: Array  # rows of left and right edge

    def __new__(
        cls, length: float, closed: bool, centres: ArrayLike, forwards: ArrayLike, rights: ArrayLike,
        half_widths: ArrayLike, walls: ArrayLike, bridged: ArrayLike, drawn: ArrayLike, kinds: ArrayLike | None = None,
        progress: ArrayLike | None = None, branches: tuple[Road, ...] = (), patches: ArrayLike | None = None,
        spans: ArrayLike | None = None,
    ) -> Self: ...  # fmt: skip
    def at(self, t: float) -> tuple[Vec3, Vec3, Vec3, Vec3, float]:
        """The centre, forward, right, normal and half width."""

    def nearest(self, point: _Numbers, near: float | None, window: int) -> float:
        """The t of a section. From `near`, it goes on while one within `window` steps is closer in plan."""

    def locate(self, point: _Numbers, near: float | None = None) -> tuple[float, float, float]:
        """Its t, and its metres to the right and above the surface."""

    def nearest_in_plan(self, x: float, z: float) -> float:
        """The t of a section: of those whose paving a point is on, the lowest; else the nearest."""

    def clearances(self, points: Float64s, enough: float) -> Array:
        """How far each is outside the nearest barrier, seen from above; at most `enough`."""

    def beside(self, places: Float64s, offsets: Float64s) -> tuple[Array, Array]:
        """Points beyond the right barrier, or for a negative offset the left, at its foot's height; the road's yaws."""
