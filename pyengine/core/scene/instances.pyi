from typing import Self, final

import numpy as np
from numpy.typing import NDArray

from pyengine.core.render.draw_state import Drawable

@final
class Instances:
    """Unless static, it reads the given arrays each frame."""

    visible: bool
    draw_distance: float
    order_bias: float
    static: bool
    owner: int

    def __new__(
        cls,
        drawable: Drawable,
        positions: NDArray[np.float32],
        yaws: NDArray[np.float32] | None,
        scales: NDArray[np.float32] | None,
        static: bool,
        name: str,
    ) -> Self: ...
    def teleport(self) -> None: ...
