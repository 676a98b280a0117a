from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from pyengine.core.vectors import Vec3, _Numbers

@final
class Spline:
    """Distances wrap round a closed one, and stop at the ends of an open one."""

    length: float
    closed: bool

    def __new__(cls, controls: NDArray[np.float64], closed: bool) -> Self:
        """`controls` is (n, 4, 3)."""

    def point(self, distance: float) -> Vec3: ...
    def direction(self, distance: float) -> Vec3: ...
    def nearest(self, point: _Numbers, around: float, window: float) -> float:
        """The distance along it that is closest to a point, looking about `window` each way from `around`."""

    def stations(self, longest: float, reach: float, tolerance: float) -> NDArray[np.float64]:
        """Distances from 0 to the length, closer in bends, for a surface that is `reach` to each side."""

    def sweep(
        self, stations: NDArray[np.float64], profile: NDArray[np.float64], repeat: float, reach: float
    ) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """Positions and UVs, a row of the profile at each station. Corners are rounded over `reach`."""
