"""The passes of the profiler. Each plays the same game from its start."""

import io
import sys
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from dataclasses import replace

import click

from pyengine.devtools.profiling.heap import HeapWatch
from pyengine.devtools.profiling.run import Run
from pyengine.errors import BudgetWarning, RangeWarning
from pyengine.game import Game, Setup, runtime_of
from pyengine.player.settings import Settings

_REHEARSALS = 3


def measure(game: Game, setup: Setup, settings: Settings) -> Run:
    """The timed pass plays in `game`, which was just opened. Rehearsals and the heap's pass open their own."""
    frames, run = settings.ticks(game) or 1, Run(runtime_of(game))
    rehearsals = _REHEARSALS if run.model is not None and run.has_python else 0
    with warnings.catch_warnings():
        for listed in (BudgetWarning, RangeWarning):  # the report has them all
            warnings.simplefilter("ignore", listed)
        setup(game)
        with _progress(frames * (2 + rehearsals)) as advance:
            if game.state != "close":
                run.play(frames, advance)
            if not run.samples:
                raise click.ClickException("the game closed before it drew a frame, so there is nothing to report")
            for _ in range(rehearsals):
                with _twin(run, settings, "Python is timed less exactly") as twin:
                    setup(twin)
                    run.rehearse(runtime_of(twin))
                advance(frames)
            with _twin(run, settings, "Its Python heap is not counted") as twin:
                _watch_heap(run, twin, setup, advance)
    return run


@contextmanager
def _progress(length: int) -> Iterator[Callable[[int], object]]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=length, label="Profiling", file=sys.stderr, hidden=hidden) as bar:
        yield bar.update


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


def _watch_heap(run: Run, twin: Game, setup: Setup, advance: Callable[[int], object]) -> None:
    """This pass is not timed, so it also takes the picture of the worst frame."""
    worst = run.worst()
    with HeapWatch() as watch:
        setup(twin)
        for index in range(len(run.samples)):
            watch.look()
            twin.step(draw=False)
            if twin.state == "close":
                break
            if index == worst:
                run.picture = twin.screenshot()
            advance(1)
        watch.look(closely=True)
    run.heap = watch.peak if run.has_python else None
