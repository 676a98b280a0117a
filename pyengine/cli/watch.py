"""`--watch`: restarts a game, in the same window, when a file that it read changes."""

import contextlib
import importlib
import os
import sys
import sysconfig
import time
import traceback
from collections.abc import Callable
from pathlib import Path
from textwrap import wrap

import click

from pyengine.cli.options import Settings
from pyengine.cli.playing import play_through
from pyengine.device.interrupts import stopping_gently
from pyengine.errors import AssetError, BudgetError
from pyengine.game import Game, Setup

_INTERVAL = 0.2  # seconds between looks at the files
_ENGINE = Path(__file__).resolve().parents[1]
_LIBRARIES = (*{sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib")}, str(_ENGINE))
_NOT_FILES = ("/proc/", "/sys/", "/dev/")

Stamp = tuple[int, int] | None


def _stamp(path: str) -> Stamp:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class ReadFiles:
    """Notes every file that the game opens to read, or tries to, however it does so."""

    def __init__(self) -> None:
        self._stamps: dict[str, Stamp] = {}
        self._modules_before = set(sys.modules)
        self._next_look = 0.0
        # The game's modules are then compiled from their source, where a quick edit could hit a stale cache.
        sys.dont_write_bytecode, sys.pycache_prefix = True, str(Path(os.devnull) / "none")
        sys.addaudithook(self._on_event)

    def _on_event(self, event: str, arguments: tuple[object, ...]) -> None:
        if event == "os.rename" and isinstance(arguments[1], (str, os.PathLike)):  # how a save is written
            replaced = os.path.realpath(arguments[1])
            for path in tuple(self._stamps):
                if os.path.realpath(path) == replaced:
                    self._stamps.pop(path, None)
        if event != "open" or not isinstance(arguments[0], (str, os.PathLike)):
            return
        path, flags = str(Path(arguments[0]).absolute()), arguments[2]
        if isinstance(flags, int) and flags & (os.O_WRONLY | os.O_RDWR):
            self._stamps.pop(path, None)  # the game's own saves do not restart it
        elif path not in self._stamps and not path.startswith(_LIBRARIES + _NOT_FILES) and not Path(path).is_dir():
            self._stamps[path] = _stamp(path)

    def changed(self) -> str | None:
        if time.monotonic() < self._next_look:
            return None
        self._next_look = time.monotonic() + _INTERVAL
        noted = tuple(self._stamps.items())  # another thread may be saving, so a difference is looked up again
        return next((path for path, stamp in noted if _stamp(path) != stamp == self._stamps.get(path, 0)), None)

    def forget(self) -> None:
        """Also forgets the game's own modules, so that they are imported afresh."""
        for name in sys.modules.keys() - self._modules_before:
            if str(getattr(sys.modules[name], "__file__", "")) in self._stamps:
                del sys.modules[name]
        self._stamps.clear()
        importlib.invalidate_caches()


def _show_failure(game: Game, error: Exception) -> None:
    known = isinstance(error, (AssetError, BudgetError))
    click.echo(f"Error: {error}" if known else traceback.format_exc().rstrip(), err=True)
    click.echo("Waiting for a change.", err=True)
    with contextlib.suppress(Exception):  # the broken game's own hooks may fail too
        game._reset()
    summary = "".join(traceback.format_exception_only(error)).splitlines()
    lines = [part for line in summary for part in wrap(line, int(game.hud.size.x) // 6 - 2)]
    game.background = "#401014"
    game.hud.text("\n".join([*lines[:12], "", "Fix it and save."]), anchor="center")


def play_watching(game: Game, load: Callable[[], Setup], settings: Settings) -> None:
    """With a window it ends when that closes; without one, at Ctrl-C."""
    if settings.record or settings.replay:
        raise click.UsageError("--watch restarts the game, so it cannot be used with --record or --replay")
    files, changed = ReadFiles(), list[str]()

    def look() -> None:
        if not changed and (path := files.changed()):
            changed.append(path)
            game.quit()

    game._loop.before_frame = look
    while True:
        try:
            game._reset()
            load()(game)
            play_through(game, settings)
        except Exception as error:
            if game.state == "close":
                raise
            _show_failure(game, error)
            if not settings.headless and not changed:
                game.run()
        with stopping_gently(lambda: changed.append("")):  # it raises as the wait ends
            while settings.headless and not changed:
                time.sleep(_INTERVAL / 4)
                look()
        if not changed or game.state == "close":
            return
        click.echo(f"{changed.pop()} changed; restarting.", err=True)
        files.forget()
