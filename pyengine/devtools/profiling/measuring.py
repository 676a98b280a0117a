"""The passes of the profiler. Each plays the same game from its start."""

import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import replace
from time import perf_counter

from pyengine.devtools.profiling.memory.watch import MemoryWatch
from pyengine.devtools.profiling.progress import Progress, unseen
from pyengine.devtools.profiling.run import Run
from pyengine.errors import BudgetWarning, RangeWarning
from pyengine.game import Game, Setup, runtime_of
from pyengine.player.settings import Settings
from pyengine.player.status import CommandError

_MOST_REHEARSALS = 3
_SPARE_SECONDS = 0.4


def measure(
    game: Game, setup: Setup, settings: Settings, watch: MemoryWatch | None = None, progress: Progress = unseen
) -> Run:
    """Counts everything in `game`, which was just opened, and then times its Python in games of its own.

    `watch` has been open since before the script was read. This closes it.
    """
    frames, runtime = settings.ticks(game) or 1, runtime_of(game)
    with warnings.catch_warnings(), MemoryWatch() if watch is None else nullcontext(watch) as watch:
        for listed in (BudgetWarning, RangeWarning):  # the report has them all
            warnings.simplefilter("ignore", listed)
        watch.attach(runtime)
        with watch.setting_up(setup):
            setup(game)
        if (run := None if game.state == "close" else Run(runtime)) is not None:
            with progress("Profiling", frames) as advance:
                run.play(frames, advance)
        if run is None or not run.samples:
            raise CommandError("the game closed before it drew a frame, so there is nothing to report")
        run.judge(watch)
        if run.model is not None and run.has_python:
            _rehearse(run, setup, settings)
    return run


def photograph_worst_frame(run: Run, setup: Setup, settings: Settings) -> None:
    with _twin(run, settings, "There is no picture of the worst frame") as twin:
        setup(twin)
        twin.step(run.worst() + 1, draw=False)
        run.picture = twin.screenshot()


def _rehearse(run: Run, setup: Setup, settings: Settings) -> None:
    """Once, and then again while all the rehearsals take little longer than the game's own play."""
    started, allowed = perf_counter(), _SPARE_SECONDS + sum(sum(sample.seconds) for sample in run.samples)
    for done in range(1, _MOST_REHEARSALS + 1):
        with _twin(run, settings, "Python is timed less exactly") as twin:
            setup(twin)
            run.rehearse(runtime_of(twin))
        if (perf_counter() - started) * (done + 1) / done > allowed:
            break


@contextmanager
def _twin(run: Run, settings: Settings, loss: str) -> Iterator[Game]:
    """The game has already printed and warned once. If it fails now, the report says so and goes on."""
    twin = replace(settings, record=None).open("", "warn")
    try:
        with warnings.catch_warnings(action="ignore"), redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")), twin:
            yield twin
    except Exception as error:
        note = f"{loss}: the game failed when it was played again ({type(error).__name__}: {error})."
        if note not in run.notes:
            run.notes.append(note)
