"""A track as plain arrays, for whatever must know the road each tick or under each vertex."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Ribbon:
    """Cross-sections at equal steps of t, from 0 to 1 inclusive. Between them, everything is linear."""

    length: float  # seen from above
    closed: bool  # the last section then repeats the first
    centres: NDArray[np.float64]  # (n, 3)
    forwards: NDArray[np.float64]  # (n, 3) of length 1, with the slope
    rights: NDArray[np.float64]  # (n, 3) of length 1, with the banking; the normal is right x forward
    half_widths: NDArray[np.float64]  # (n,) from the centre to the edge of the paving
    walls: NDArray[np.float64]  # (n, 2) from the centre to the left and the right barrier; both positive
    bridged: NDArray[np.bool_]  # (n,) over another stretch, so the ground must not rise to it


@dataclass(frozen=True, eq=False)
class Obstacle:
    """An upright prism that stands on the road."""

    name: str
    t: float
    outline: NDArray[np.float64]  # (k, 2) of X and Z; it may be concave
    base: float
    height: float
