from typing import Self, final

from pyengine.core.buffers import Float32s
from pyengine.core.render.draw_state import Drawable

@final
class Instances:
    """Unless static, it reads the given arrays each frame."""

    visible: bool
    hidden: int
    draw_distance: float
    order_bias: float
    static: bool
    owner: int

    def __new__(
        cls,
        drawable: Drawable,
        positions: Float32s,
        yaws: Float32s | None,
        scales: Float32s | None,
        static: bool,
        name: str,
    ) -> Self: ...
    def teleport(self) -> None: ...
