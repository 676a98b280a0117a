from typing import Self, final

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float64s, Uint8s
from pyengine.core.road.road import Road

KINDS: dict[str, int]

@final
class Ribbon:
    """Places are metres along the road that it was made from."""

    def __new__(cls, road: Road, kerbed: Uint8s, overhead: Uint8s) -> Self: ...
    def mark(self, start: float, end: float, kinds: int) -> None: ...
    def has(self, start: float, end: float, kinds: int) -> bool: ...
    def cut_gap(self, start: float, end: float, ramp: float) -> None: ...
    def twist(self, start: float, end: float, degrees: float) -> None: ...
    def swerve(self, at: float, before: float, after: float) -> None: ...
    def loop(self, at: float, radius: float) -> None:
        """After its `swerve`, and all other changes. Loops go in from the last to the first."""

    def graft(self, main: Road, start: float, end: float, rise: float) -> tuple[float, float] | None:
        """Lays its ends on another road, near those metres along that. None if it never leaves it."""

    def clash_with(self, other: Road) -> tuple[float, float] | None: ...
    def finished(self, step: float) -> tuple[float, Array]:
        """Its length along its surface, and rows at equal steps of that: the fields of `Row` in ribbons.pyx."""

def carried_frames(points: Float64s, closed: bool, banks: Float64s) -> tuple[Array, Array]:
    """Forwards and rights along a line in space. It keeps level where it can, and goes over the top of a loop."""

def jumps(
    road: Road, speed: float, top_speed: float, acceleration: float, cornering: float, gravity: float
) -> list[tuple[int, float, float]]:
    """Each gap's first section, the speed that it needs, and what a vehicle that began at `speed` has there."""
