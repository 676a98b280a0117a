"""Turns passing time into whole ticks."""

MOST_CATCH_UP = 0.1  # seconds of game time in one frame; a slower machine plays slowly instead of stalling


class Pacer:
    __slots__ = ("_dt", "_last", "_owed")

    def __init__(self, dt: float) -> None:
        """The first frame has one tick."""
        self._dt = self._owed = dt
        self._last: float | None = None

    def ticks_due(self, now: float) -> int:
        passed, self._last = 0.0 if self._last is None else now - self._last, now
        self._owed = min(self._owed + passed, max(MOST_CATCH_UP, 2 * self._dt))
        ticks = int(self._owed / self._dt + 1e-9)
        self._owed -= ticks * self._dt
        return ticks

    @property
    def between(self) -> float:
        """How far the present is from the last tick to the next."""
        return max(self._owed / self._dt, 0.0)
