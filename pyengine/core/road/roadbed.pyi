from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

@final
class Roadbed:
    def __new__(cls, centres: ArrayLike, rights: ArrayLike, walls: ArrayLike, bridged: ArrayLike) -> Roadbed: ...
    def clearances(self, points: NDArray[np.float64], enough: float) -> NDArray[np.float64]:
        """How far each is outside the nearest barrier, seen from above; at most `enough`."""

    def beside(
        self, places: NDArray[np.float64], offsets: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
        """Points beyond the right barrier, or for a negative offset the left, at its foot's height; the road's yaws."""

def clear_of(points: NDArray[np.float64], others: NDArray[np.float64], radius: float) -> NDArray[np.bool_]:
    """Whether each is at least `radius` from all the others, seen from above."""
