from collections.abc import Callable

from typing_extensions import disjoint_base

@disjoint_base
class StageTimer:
    """Seconds for each of seven stages. What passes between a lap and the next `start` is not counted."""

    lap_overhead: float  # taken off every lap
    def __init__(self, clock: Callable[[], float]) -> None: ...
    @property
    def frame(self) -> int:
        """How many have ended."""

    @property
    def python_so_far(self) -> float:
        """In this frame."""

    def start(self) -> None: ...
    def lap(self, stage: int, /) -> None:
        """Ends a stretch of Python."""

    def lap_native(self, stage: int, /) -> None:
        """Ends a stretch of compiled code."""

    def leave_out(self, seconds: float, /) -> None:
        """Of the stretch that is being timed."""

    def end_frame(self) -> None: ...
    def last_python(self) -> list[float]:
        """The part of each stage of the last frame that was Python's."""

    def last_frames(self, count: int = ..., /) -> list[list[float]]:
        """The seconds of each stage, newest frame last. 240 frames are kept."""
