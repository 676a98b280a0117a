"""Measures how fast this host runs Python right now, and what the stopwatch's own timers cost."""

from collections import deque
from collections.abc import Iterable
from time import perf_counter

from pyengine.base.timing import SCRIPTS, Overheads, Stopwatch

# `_reference_loop` on the fast desktop that a profile's `python_slowdown` refers to: see docs/cost-model.md.
REFERENCE_SECONDS = 14.7e-6

_READINGS_KEPT = 9  # few enough to follow a host whose speed drifts, and enough to outvote an interruption
_TIMER_RUNS = 8


class _Walker:
    def __init__(self) -> None:
        self.place, self.speed, self.turns = 0.0, 3.0, {"left": 0, "right": 0}

    def update(self, dt: float) -> None:
        self.speed = min(self.speed + 9.0 * dt, 20.0) if self.place < 1.0 else -abs(self.speed)
        self.place += self.speed * dt
        self.turns["left" if self.speed < 0 else "right"] += 1


def _reference_loop() -> float:
    """Calls, attributes, arithmetic and look-ups, as in a game's script. Returns its seconds."""
    started, walker = perf_counter(), _Walker()
    for _ in range(50):
        walker.update(1 / 60)
    return perf_counter() - started


def _median(readings: Iterable[float]) -> float:
    """Of an odd number. `statistics` would bring half a megabyte of modules into every game."""
    ordered = sorted(readings)
    return ordered[len(ordered) // 2]


def _nothing() -> None:
    pass


class HostSpeed:
    """Take a reading beside each frame that is timed, so that whatever slows the one slows the other."""

    __slots__ = ("_loops", "_scratch", "_timers")

    def __init__(self) -> None:
        self._loops: deque[float] = deque(maxlen=_READINGS_KEPT)
        self._timers: deque[Overheads] = deque(maxlen=_READINGS_KEPT)
        self._scratch = Stopwatch()
        self._scratch.times_callbacks = True
        for _ in range(2 * _READINGS_KEPT):  # the interpreter specialises code over its first runs
            self.read()

    def read(self) -> None:
        self._timers.append(self._time_timers())
        _reference_loop()  # to warm it, as it was when REFERENCE_SECONDS was measured
        self._loops.append(_reference_loop())

    @property
    def to_reference(self) -> float:
        """Turns seconds of Python on this host into seconds on the reference desktop."""
        return REFERENCE_SECONDS / _median(self._loops)

    @property
    def overheads(self) -> Overheads:
        return Overheads(*map(_median, zip(*self._timers, strict=True)))

    def _time_timers(self) -> Overheads:
        stopwatch, runs = self._scratch, range(_TIMER_RUNS)
        started = perf_counter()
        for _ in runs:
            _nothing()
        bare = perf_counter()
        for _ in runs:
            _nothing()
            stopwatch.lap(SCRIPTS)
        lapped = perf_counter()
        for _ in runs:
            with stopwatch.zone(""):
                _nothing()
        zoned = perf_counter()
        for _ in runs:
            stopwatch.call(_nothing)
        totals = lapped - bare, zoned - lapped, perf_counter() - zoned
        return Overheads(*(max(total - (bare - started), 0.0) / _TIMER_RUNS for total in totals))
