from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from pyengine.core.base.vectors import Vec3, _Numbers

@final
class Sections:
    def __new__(cls, table: NDArray[np.float64], closed: bool) -> Self:
        """A row is the point as drawn, the centre of the paving, forward, right and the half width."""

    def at(self, t: float) -> tuple[Vec3, Vec3, Vec3, Vec3, float]:
        """The centre, forward, right, normal and half width."""

    def nearest(self, point: _Numbers, near: float | None, window: int) -> float:
        """The t of a section. From `near`, it goes on while one within `window` steps is closer in plan."""

    def stations(
        self, rails: NDArray[np.float64], breaks: NDArray[np.uint8], longest: int, tolerance: float
    ) -> NDArray[np.intp]:
        """The sections to draw: the ends, the `breaks`, and enough that the lines at the offsets `rails` are true.

        They stay within `tolerance` in height, and three times that in plan.
        """
