"""How long each stage of a frame took, and how many ticks a live frame is due."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from time import perf_counter, sleep
from typing import Any, NamedTuple, Protocol

from pyengine import checks
from pyengine.device.origin import describe, script_line

STAGES = ("input", "scripts", "physics", "particles", "cull", "draw", "present")
INPUT, SCRIPTS, PHYSICS, PARTICLES, CULL, DRAW, PRESENT = range(len(STAGES))

MOST_CATCH_UP = 0.1  # seconds of game time in one frame; a slower machine plays slowly instead of stalling
_SHORTEST_FRAME = 1 / 240


@dataclass(slots=True)
class Span:
    """All the runs of one zone or callback in one frame."""

    name: str
    origin: str  # as "game.py:12"
    start: float  # of the first run, by `perf_counter`
    seconds: float = 0.0
    calls: int = 0


class Overheads(NamedTuple):
    """The seconds that the timers themselves take, each time they are used."""

    lap: float = 0.0
    zone: float = 0.0
    call: float = 0.0


class Stopwatch:
    """Splits time between the stages, and within each between Python and compiled code.

    What passes between a lap and the next `start` is not counted. The histories hold a frame each, newest last.
    """

    __slots__ = (
        "_callbacks", "_last", "_native", "_python", "_zones", "callbacks", "frames", "overheads", "python",
        "times_callbacks", "zones",
    )  # fmt: skip

    def __init__(self) -> None:
        self.overheads = Overheads()  # taken off every reading, once someone has measured them
        self.times_callbacks = False
        self._last = 0.0
        self.keep(240)

    def keep(self, frames: int) -> None:
        """Forgets the frames so far, and keeps this many from now on."""
        self.frames: deque[list[float]] = deque(maxlen=frames)  # seconds for each stage
        self.python: deque[list[float]] = deque(maxlen=frames)  # the part of those that was Python's
        self.zones: deque[list[Span]] = deque(maxlen=frames)
        self.callbacks: deque[list[Span]] = deque(maxlen=frames)
        self._begin_frame()

    def start(self) -> None:
        self._last = perf_counter()

    def lap(self, stage: int) -> None:
        """Ends a stretch of Python."""
        now = perf_counter()
        self._python[stage] += now - self._last - self.overheads.lap
        self._last = now

    def lap_native(self, stage: int) -> None:
        """Ends a stretch of compiled code."""
        now = perf_counter()
        self._native[stage] += now - self._last - self.overheads.lap
        self._last = now

    @property
    def python_so_far(self) -> float:
        """In this frame."""
        return sum(self._python)

    def zone(self, name: str) -> "Zone":
        return Zone(self, name if type(name) is str else checks.instance("a zone's name", name, str))

    def call(self, callback: Callable[..., object], *arguments: Any) -> None:
        """Runs a script's function. While `times_callbacks` is on, all that share its code share a span."""
        if not self.times_callbacks:
            callback(*arguments)
            return
        key = getattr(callback, "__code__", None) or id(callback)
        if (span := self._callbacks.get(key)) is None:
            started = perf_counter()
            span = self._callbacks[key] = Span(*describe(callback), started)
            self._last += perf_counter() - started
        started = perf_counter()
        callback(*arguments)
        span.seconds += max(perf_counter() - started - self.overheads.lap, 0.0)
        span.calls += 1
        self._last += self.overheads.call

    def end_frame(self) -> None:
        python = [seconds if seconds > 0 else 0.0 for seconds in self._python]
        self.frames.append([max(native, 0.0) + rest for native, rest in zip(self._native, python, strict=True)])
        self.python.append(python)
        self.zones.append([*self._zones.values()])
        self.callbacks.append([*self._callbacks.values()])
        self._begin_frame()

    def _begin_frame(self) -> None:
        self._python, self._native = [0.0] * len(STAGES), [0.0] * len(STAGES)
        self._zones: dict[str, Span] = {}
        self._callbacks: dict[object, Span] = {}


class Zone:
    """Times its `with` block. Zones may nest, and those of one name add up over a frame."""

    __slots__ = ("_name", "_started", "_stopwatch")

    def __init__(self, stopwatch: Stopwatch, name: str) -> None:
        self._stopwatch, self._name = stopwatch, name

    def __enter__(self) -> None:
        self._started = perf_counter()

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        now, stopwatch = perf_counter(), self._stopwatch
        if (span := stopwatch._zones.get(self._name)) is None:
            span = stopwatch._zones[self._name] = Span(self._name, script_line(), self._started)
            stopwatch._last += perf_counter() - now
        span.seconds += max(now - self._started - stopwatch.overheads.lap, 0.0)
        span.calls += 1
        stopwatch._last += stopwatch.overheads.zone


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


class Pace(Protocol):
    """Decides when the next live frame may start."""

    def after_tick(self) -> None: ...
    def wait(self, frame_started: float) -> None: ...


class FullSpeed:
    """Where nothing waits for the monitor, it still keeps a core from spinning."""

    def after_tick(self) -> None:
        pass

    def wait(self, frame_started: float) -> None:
        sleep(max(frame_started + _SHORTEST_FRAME - perf_counter(), 0))
