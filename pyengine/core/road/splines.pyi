from typing import Self, final

from pyengine.core.base.arrays import Array
from pyengine.core.base.vectors import Vec3, _Numbers
from pyengine.core.buffers import Float64s

@final
class Spline:
    """Distances wrap round a closed one, and stop at the ends of an open one."""

    length: float
    closed: bool

    def __new__(cls, controls: Float64s, closed: bool) -> Self:
        """`controls` is (n, 4, 3)."""

    def point(self, distance: float) -> Vec3: ...
    def nearest(self, point: _Numbers, around: float, window: float) -> float:
        """The distance along it that is closest to a point, looking about `window` each way from `around`."""

    def sample(self, steps: int) -> Array:
        """Points at equal distances from start to end inclusive: (steps + 1, 3)."""
