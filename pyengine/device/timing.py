"""How long each stage of a frame took, and how many ticks a live frame is due."""

from collections import deque
from time import perf_counter

STAGES = ("input", "scripts", "physics", "particles", "cull", "draw", "present")
INPUT, SCRIPTS, PHYSICS, PARTICLES, CULL, DRAW, PRESENT = range(len(STAGES))

MOST_CATCH_UP = 0.1  # seconds of game time in one frame; a slower machine plays slowly instead of stalling


class Stopwatch:
    """Splits time between the stages. What passes between a `lap` and the next `start` is not counted."""

    __slots__ = ("_current", "_last", "frames")

    def __init__(self) -> None:
        self.frames: deque[list[float]] = deque(maxlen=240)  # seconds for each stage, newest last
        self._current = [0.0] * len(STAGES)
        self._last = 0.0

    def keep(self, frames: int) -> None:
        """Forgets the frames so far, and keeps this many from now on."""
        self.frames = deque(maxlen=frames)

    def start(self) -> None:
        self._last = perf_counter()

    def lap(self, stage: int) -> None:
        now = perf_counter()
        self._current[stage] += now - self._last
        self._last = now

    def end_frame(self) -> None:
        self.frames.append(self._current)
        self._current = [0.0] * len(STAGES)


class Pacer:
    """Turns passing time into whole ticks."""

    __slots__ = ("_dt", "_last", "_owed")

    def __init__(self, dt: float, now: float) -> None:
        self._dt, self._last, self._owed = dt, now, dt

    def ticks_due(self, now: float) -> int:
        self._owed = min(self._owed + now - self._last, max(MOST_CATCH_UP, 2 * self._dt))
        self._last = now
        ticks = int(self._owed / self._dt + 1e-9)
        self._owed -= ticks * self._dt
        return ticks

    @property
    def between(self) -> float:
        """How far the present is from the last tick to the next."""
        return max(self._owed / self._dt, 0.0)
