"""A quantity that changes along the road, such as its height."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyengine.core.road.layout import graph_values

_SEAM = 0.1  # the part of a lap over which a graph's end is bent to meet its start


@dataclass(frozen=True)
class Graph:
    points: NDArray[np.float64]  # rows of (t, value), from left to right

    def values(self, steps: int, closed: bool) -> NDArray[np.float64]:
        values = graph_values(self.points, steps)
        if closed:
            values += (values[0] - values[-1]) * eased((np.arange(steps + 1) / steps - 1) / _SEAM + 1)
            values[-1] = values[0]
        return values


def eased(shares: NDArray[np.float64]) -> NDArray[np.float64]:
    """From 0 to 1, level at both ends."""
    shares = np.clip(shares, 0, 1)
    return shares * shares * (3 - 2 * shares)
