"""Times the suite on this machine, and fits a cost to each kind of work. It needs no library that a device lacks."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec
from math import sin
from statistics import fmean, median
from time import perf_counter
from typing import Literal, NamedTuple

from pyengine.base.timing import CULL, DRAW, INPUT, PARTICLES, PHYSICS
from pyengine.devtools.profiling.calibrating.least_squares import Timing, fit_costs
from pyengine.devtools.profiling.calibrating.suite import Trial, trials
from pyengine.devtools.profiling.estimate.python_clock import PythonClock
from pyengine.devtools.profiling.estimate.work import KINDS, Work, times_paid
from pyengine.devtools.profiling.estimate.workload import WorkCounter
from pyengine.game import Game, runtime_of

Renderer = Literal["gl", "software"]

ROUNDS = 3
STALL = 10  # a frame that takes as long as so many usual ones was loading, compiling a shader or interrupted

_FEWEST_FRAMES, _MOST_FRAMES = 3, 300
_SWAY = 4  # degrees
_BESIDES = 0.01  # of a frame: a stage that takes less is mostly noise, and must not steer the fit


class Reading(NamedTuple):
    """A scene's usual frame, in nanoseconds."""

    work: Work
    compiled: dict[int, float]  # by the stopwatch's stage
    python: float  # all the rest

    @property
    def total(self) -> float:
        return sum(self.compiled.values()) + self.python


def possible_trials(renderer: Renderer) -> list[Trial]:
    return [
        each
        for each in trials()
        if (each.needs is None or find_spec(each.needs)) and (renderer == "software" or not each.software_only)
    ]


def time_suite(
    suite: Sequence[Trial],
    renderer: Renderer,
    size: tuple[int, int],
    seconds: float = 0.08,
    rounds: int = ROUNDS,
    advance: Callable[[int], object] = lambda _: None,
) -> list[Reading]:
    """For about `seconds` a scene in each round. Taking turns spreads the machine's moods over all of them."""
    readings = [list[Reading]() for _ in suite]
    for _ in range(rounds):
        for trial, own in zip(suite, readings, strict=True):
            own.append(_time_trial(trial, renderer, size, seconds))
            advance(1)
    return [sorted(own, key=lambda each: each.total)[rounds // 2] for own in readings]


def _time_trial(trial: Trial, renderer: Renderer, size: tuple[int, int], seconds: float) -> Reading:
    with Game(headless=True, renderer=renderer, size=size) as game:
        trial.setup(game)
        runtime, frames = runtime_of(game), list[list[float]]()
        counter, clock, stopwatch = WorkCounter(runtime), PythonClock(runtime), runtime.stopwatch
        game.step(2)  # which compiles the shaders
        end = perf_counter() + seconds
        while len(frames) < _FEWEST_FRAMES or (perf_counter() < end and len(frames) < _MOST_FRAMES):
            game.camera.roll = _SWAY * sin(len(frames))  # a CPU learns the branches of a picture that repeats
            started = perf_counter()
            runtime.frame()
            whole = perf_counter() - started
            stages = [
                both - python for both, python in zip(*stopwatch.last_frames(1), stopwatch.last_python(), strict=True)
            ]
            frames.append([*stages, whole - sum(stages)])
        work = counter.count()
        scripts = [clock.step(draw=False) for _ in range(min(len(frames), 15))]  # as the profiler times them
    longest = STALL * median(map(sum, frames))
    steady = [each for each in frames if sum(each) < longest]
    *compiled, python = (1e9 * fmean(times) for times in zip(*steady, strict=True))
    compiled[PHYSICS] += compiled[INPUT]
    tick, frame = map(median, zip(*scripts, strict=True))
    return Reading(work.with_python(tick, frame), {at: compiled[at] for at in (PHYSICS, PARTICLES, CULL, DRAW)}, python)


def fit_compiled(readings: Sequence[Reading], besides: float = _BESIDES) -> dict[str, float]:
    """The costs of the work that the scenes did. Each of the stopwatch's stages is fitted apart."""
    costs: dict[str, float] = {}
    for stage in readings[0].compiled:
        timings = []
        for each in readings:
            paid = {name: count for name, count in times_paid(each.work).items() if KINDS[name].timer == stage}
            timings.append(Timing(each.compiled[stage], paid, besides * each.total + 1))
        costs |= fit_costs(timings)
    return costs


def fit_host(readings: Sequence[Reading]) -> dict[str, float]:
    """With `python_slowdown`. Drawing leaves the interpreter cold, and what that adds is a part of `frame`."""
    timings = [
        Timing(each.python, {"frame": 1, "python": 1e9 * sum(each.work[:2])}, _BESIDES * each.total)
        for each in readings
    ]
    costs, python = fit_compiled(readings), fit_costs(timings)
    return costs | {"frame": costs["frame"] + python["frame"], "python_slowdown": python["python"]}


def modelled(reading: Reading, costs: dict[str, float]) -> float:
    counted = sum(count * costs.get(name, 0) for name, count in times_paid(reading.work).items())
    return counted + 1e9 * sum(reading.work[:2]) * costs["python_slowdown"]
