"""How long each stage of a frame took, and each zone and callback in it."""

from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Any, NamedTuple

from pyengine.base import checks
from pyengine.base.script_code import describe, script_line
from pyengine.core.base.stopwatch import StageTimer

STAGES = ("input", "scripts", "physics", "particles", "cull", "draw", "present")
INPUT, SCRIPTS, PHYSICS, PARTICLES, CULL, DRAW, PRESENT = range(len(STAGES))

SPAN_FRAMES = 60  # for which zones are kept


class Span:
    """All the runs of one zone or callback in one frame."""

    __slots__ = ("calls", "name", "origin", "seconds", "start")

    def __init__(self, name: str, origin: str, start: float) -> None:
        """`origin` is as "game.py:12", and `start` that of the first run, by `perf_counter`."""
        self.name, self.origin, self.start = name, origin, start
        self.seconds, self.calls = 0.0, 0


class Overheads(NamedTuple):
    """The seconds that the timers themselves take, each time they are used."""

    lap: float = 0.0
    zone: float = 0.0
    call: float = 0.0


class _Spans:
    """Those of the latest frames that had any, so that a frame with none costs nothing."""

    __slots__ = ("_frames",)

    def __init__(self) -> None:
        self._frames: deque[tuple[int, dict[object, Span]]] = deque(maxlen=SPAN_FRAMES + 1)

    def of(self, frame: int) -> dict[object, Span]:
        if not self._frames or self._frames[-1][0] != frame:
            self._frames.append((frame, {}))
        return self._frames[-1][1]

    def between(self, first: int, end: int) -> list[Span]:
        return [span for frame, spans in self._frames if first <= frame < end for span in spans.values()]


class Stopwatch(StageTimer):
    """Splits time between the stages, and within each between Python and compiled code. It times zones too."""

    __slots__ = ("_callbacks", "_overheads", "_zones", "times_callbacks")

    def __init__(self) -> None:
        super().__init__(perf_counter)
        self._zones, self._callbacks, self._overheads = _Spans(), _Spans(), Overheads()
        self.times_callbacks = False

    def allow_for(self, overheads: Overheads) -> None:
        """Takes them off every reading from now on."""
        self._overheads, self.lap_overhead = overheads, overheads.lap

    def last_zones(self, frames: int = 1) -> list[Span]:
        """Of up to `SPAN_FRAMES`."""
        return self._zones.between(self.frame - frames, self.frame)

    def last_callbacks(self) -> list[Span]:
        return self._callbacks.between(self.frame - 1, self.frame)

    def zone(self, name: str) -> "Zone":
        return Zone(self, name if type(name) is str else checks.instance("a zone's name", name, str))

    def call(self, callback: Callable[..., object], *arguments: Any) -> object:
        """Runs a script's function. While `times_callbacks` is on, all that share its code share a span."""
        if not self.times_callbacks:
            return callback(*arguments)
        written = getattr(callback, "__wrapped__", callback)
        key, spans = getattr(written, "__code__", None) or id(written), self._callbacks.of(self.frame)
        if (span := spans.get(key)) is None:
            started = perf_counter()
            span = spans[key] = Span(*describe(written), started)
            self.leave_out(perf_counter() - started)
        started = perf_counter()
        result = callback(*arguments)
        span.seconds += max(perf_counter() - started - self.lap_overhead, 0.0)
        span.calls += 1
        self.leave_out(self._overheads.call)
        return result


class Zone:
    """Times its `with` block. Zones may nest, and those of one name add up over a frame."""

    __slots__ = ("_name", "_started", "_stopwatch")

    def __init__(self, stopwatch: Stopwatch, name: str) -> None:
        self._stopwatch, self._name = stopwatch, name

    def __enter__(self) -> None:
        self._started = perf_counter()

    def __exit__(self, kind: object, error: object, trace: object) -> None:
        now, stopwatch = perf_counter(), self._stopwatch
        spans = stopwatch._zones.of(stopwatch.frame)
        if (span := spans.get(self._name)) is None:
            span = spans[self._name] = Span(self._name, script_line(), self._started)
            stopwatch.leave_out(perf_counter() - now)
        span.seconds += max(now - self._started - stopwatch.lap_overhead, 0.0)
        span.calls += 1
        stopwatch.leave_out(stopwatch._overheads.zone)
