from typing import Self, final

from pyengine.core.quads import Quads
from pyengine.core.vectors import _Numbers

@final
class Pass:
    """Until a World fills it, it is only its quads, drawn over what is on the screen."""

    counted: bool
    """Whether it is part of the game's cost."""
    triangles: int
    visible: int
    culled: int
    particles: int

    def __new__(cls, width: int, height: int, *, fixed: bool = False, counted: bool = True) -> Self: ...
    @property
    def draw_calls(self) -> int: ...
    def set_background(self, color: int) -> None: ...
    def set_fog(self, color: int, start: float, end: float) -> None:
        """None, unless end > start."""

    def set_sun(self, direction: _Numbers, sunlight: _Numbers, ambient: _Numbers) -> None: ...
    def set_quads(self, quads: Quads) -> None:
        """Copies them, cut to the screen."""
