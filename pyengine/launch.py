"""`pe.run`: how a script starts its game, and how a command learns the options that it gives."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any

from pyengine.base import checks, home
from pyengine.base.script_code import caller
from pyengine.game import Game, Setup, runtime_of

_intercepting = ContextVar("intercepting", default=False)


class Launch(BaseException):
    """The arguments of `pe.run`. It is raised in place of playing, while a command reads the script."""

    def __init__(self, setup: Setup, options: dict[str, Any]) -> None:
        self.setup, self.options = setup, options


@contextmanager
def intercepting() -> Iterator[None]:
    token = _intercepting.set(True)
    try:
        yield
    finally:
        _intercepting.reset(token)


def run(setup: Setup, *, ticks: int | None = None, **options: Any) -> None:
    """Opens a `Game` with `options`, calls `setup(game)`, and plays until the window closes or `ticks` have passed.

    The script's folder is the current one meanwhile. `pyengine run`, `profile` and `build` take these options too.
    A replay that does not end as its recording did ends the program with status 1.
    """
    checks.callback("setup", setup, "game")
    if _intercepting.get():
        raise Launch(setup, options | {"ticks": ticks})
    here, names = home.current(), caller().f_globals
    if here.script is None and names.get("__name__") == "__main__":  # under `python -m game`, or cProfile
        here = home.of_main(names)
    if here.script is not None:
        from pyengine.runtime.project_file import project_options

        options = project_options(here.script) | options
    stays = here.script is None or here.started_in != Path.cwd()  # a script may have chosen a folder itself
    game = Game(**options)
    try:
        with nullcontext() if stays else home.entered(here), game, suppress(KeyboardInterrupt):
            checks.finished(setup(game))
            game.run(ticks)
    except SystemExit as stop:
        if not stop.code:
            _check_replay(game)
        raise
    _check_replay(game)


def _check_replay(game: Game) -> None:
    if (replay := runtime_of(game).replay) is not None and replay.fault is not None:
        raise SystemExit(f"Error: {replay.fault}")
