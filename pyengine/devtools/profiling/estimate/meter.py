"""Steps a game and records each frame's work, for the cost model."""

from pyengine.devtools.profiling.estimate.cost_model import CostModel, Estimate
from pyengine.devtools.profiling.estimate.python_clock import PythonClock
from pyengine.devtools.profiling.estimate.work import Work, mean_work
from pyengine.devtools.profiling.estimate.workload import WorkCounter
from pyengine.runtime.runtime import Runtime

_DRAWN_EVERY = 17  # a prime, so as not to keep step with a game's timers


def model_of(runtime: Runtime) -> CostModel | None:
    costs = runtime.profile.costs
    return None if costs is None else CostModel(costs, runtime.dt)


def estimate_running(runtime: Runtime, ticks: int) -> Estimate | None:
    """Steps a game that cannot be opened again. A few frames are drawn, to count them, and the last is one."""
    clock, counter, counted, python = PythonClock(runtime), WorkCounter(runtime), list[Work](), list[Work]()
    for left in reversed(range(ticks)):
        drawn = left % _DRAWN_EVERY == 0 or not counted
        reading = clock.step(draw=drawn)
        if runtime.state == "close":
            break
        if drawn:
            counted.append(counter.count())
        if ticks < _DRAWN_EVERY or (not drawn and (left + 1) % _DRAWN_EVERY):  # neither drawn nor just after
            python.append(Work(*reading))
    if (model := model_of(runtime)) is None or not counted:
        return None
    tick, frame = mean_work(python or [Work()])[:2]
    return model.estimate(mean_work(counted).with_python(tick, frame))


class Meter:
    """Call `step` for each frame. If the game can be opened again, `rehearse` it too: that times Python better."""

    def __init__(self, runtime: Runtime) -> None:
        self.model = model_of(runtime)
        self._runtime, self._clock, self._counter = runtime, PythonClock(runtime), WorkCounter(runtime)
        self._drawn: list[Work] = []
        self._rehearsals: list[list[tuple[float, float]]] = []

    def step(self) -> None:
        """One tick, drawn."""
        tick, frame = self._clock.step(draw=True)
        if self._runtime.state != "close":
            self._drawn.append(self._counter.count().with_python(tick, frame))

    def rehearse(self, twin: Runtime) -> None:
        """Times the Python of the same ticks in `twin`: the same game, seed and input, just set up.

        Nothing is rasterised. A device draws on its GPU, while here drawing drives the interpreter out of the
        CPU's caches, so that Python would be timed cold and the reference loop warm.
        """
        clock, readings = PythonClock(twin), list[tuple[float, float]]()
        while len(readings) < len(self._drawn) and not twin.quitting:
            readings.append(clock.step(draw=False))
        self._rehearsals.append(readings)

    @property
    def frames(self) -> list[Work]:
        """Each at its fastest rehearsal: the host only ever adds time, and the game's own spikes come in all."""
        frames = []
        for index, work in enumerate(self._drawn):
            if readings := [each[index] for each in self._rehearsals if index < len(each)]:
                tick, frame = map(min, zip(*readings, strict=True))
                work = work.with_python(tick, frame)
            frames.append(work)
        return frames

    @property
    def typical(self) -> Work:
        return mean_work(self.frames)

    def estimate(self, *, python: bool = True) -> Estimate | None:
        return None if self.model is None or not self._drawn else self.model.estimate(self.typical, python=python)
