"""Plays a game at the pace that the device is estimated to reach."""

from collections import deque
from collections.abc import Callable
from itertools import pairwise
from math import inf
from time import perf_counter, sleep

from pyengine.base.timing import CULL
from pyengine.devtools.profiling.estimate.cost_model import CostModel
from pyengine.devtools.profiling.estimate.host_speed import HostSpeed
from pyengine.devtools.profiling.estimate.meter import model_of
from pyengine.devtools.profiling.estimate.workload import WorkCounter
from pyengine.runtime import real_time
from pyengine.runtime.runtime import Runtime

_SAMPLES = 40
_WARMING = 0.002  # seconds at the end of each wait, spent on the reference loop


class Throttle:
    """Paces the real-time loop. Ticks catch up as on the device, so the game keeps its speed and loses frames.

    Code runs slower after a sleep or a drawing. So the CPU is woken early, and Python is sampled in the ticks
    that follow another at once: a game that is too slow for its screen has those.
    """

    def __init__(self, runtime: Runtime, model: CostModel) -> None:
        self._counter, self._model, self._speed = WorkCounter(runtime), model, HostSpeed()
        self._stopwatch, runtime.after_live_tick = runtime.stopwatch, self._after_tick
        self._due = inf  # the end of the last frame's wait
        self._marks: list[float] = []  # the frame's Python seconds so far, after each of its ticks
        self._lone_ticks = _SAMPLES  # since a frame had two; lone ones are sampled only for want of better
        self._ticks: deque[float] = deque(maxlen=_SAMPLES)
        self._frames: deque[float] = deque(maxlen=_SAMPLES)

    def _after_tick(self) -> None:
        self._marks.append(self._stopwatch.python_so_far)

    def wait(self, frame_started: float) -> None:
        self._sample()
        work = self._counter.count().with_python(_usual(self._ticks), _usual(self._frames))
        period = max(self._model.estimate(work).frame_ms / 1000, 1 / self._model.costs.refresh_rate)
        self._due = end = max(min(self._due, frame_started), frame_started - period) + period  # lateness is made up
        sleep(max(end - _WARMING - perf_counter(), 0))
        self._speed.read()
        while perf_counter() < end:
            self._speed.read()
        self._stopwatch.allow_for(self._speed.overheads)

    def _sample(self) -> None:
        scale, marks = self._speed.to_reference, self._marks
        self._lone_ticks = 0 if len(marks) > 1 else self._lone_ticks + len(marks)
        ticks = marks if self._lone_ticks > _SAMPLES else [after - before for before, after in pairwise(marks)]
        self._ticks.extend(max(seconds, 0) * scale for seconds in ticks)
        self._frames.append(sum(self._stopwatch.last_python()[CULL:]) * scale)
        self._marks = []


def throttled(runtime: Runtime) -> Callable[[float], None]:
    """The `wait` of the real-time loop, for `--throttle`."""
    return real_time.full_speed if (model := model_of(runtime)) is None else Throttle(runtime, model).wait


def _usual(samples: deque[float]) -> float:
    """The mean without the slowest fifth: an interruption by the host would be felt a hundredfold."""
    kept = sorted(samples)[: len(samples) * 4 // 5]
    return sum(kept) / len(kept) if kept else 0.0
