"""`--watch`: restarts a game, in the same window, when a file that it read changes."""

import contextlib
import importlib
import os
import sys
import time
import traceback
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from textwrap import wrap
from typing import Any, cast

from pyengine.base.script_code import is_games
from pyengine.device.backends import Listener, Window, open_window
from pyengine.errors import AssetError, BudgetError, NoWindowError
from pyengine.game import Game, Setup
from pyengine.player.playing import play_through
from pyengine.player.settings import Settings
from pyengine.player.status import CommandError, Status, say
from pyengine.runtime.interrupts import stopping_gently

_INTERVAL = 0.2  # seconds between looks at the files
_NOT_FILES = ("/proc/", "/sys/", "/dev/")

Options = Callable[[], dict[str, Any]]
Stamp = tuple[int, int] | None


def _stamp(path: str) -> Stamp:
    try:
        status = Path(path).stat()
    except (OSError, ValueError):
        return None
    return status.st_mtime_ns, status.st_size


class ReadFiles:
    """Notes every file that the game opens to read, or tries to, however it does so.

    It polls those few. watchfiles would replace only `changed`, and would be shipped with every game.
    """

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
        elif (
            path not in self._stamps and is_games(path) and not path.startswith(_NOT_FILES) and not Path(path).is_dir()
        ):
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


class _KeptWindow:
    """Stands between one window and each game in turn."""

    def __init__(self) -> None:
        self._window: Window | None = None
        self._opened_as: object = None
        self._listener: Listener | None = None

    def open(self, title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
        self._listener = listener
        if self._opened_as != (title, size, scale):
            self.really_close()
            self._window, self._opened_as = open_window(title, size, scale, cast(Listener, self)), (title, size, scale)
        else:  # the last game may have left these on
            for request in ("capture_mouse", "take_text"):
                getattr(self._window, request, bool)(False)
        return cast(Window, self)

    def close(self) -> None:
        pass

    def really_close(self) -> None:
        window, self._window, self._opened_as = self._window, None, None
        if window is not None:
            window.close()

    def __getattr__(self, name: str) -> Any:
        if name in vars(Listener):  # the window may keep this, and call it in a later game
            return lambda *arguments: getattr(self._listener, name)(*arguments)
        return getattr(self._window, name)


def _report(error: Exception) -> None:
    known = isinstance(error, (AssetError, BudgetError))
    say(f"Error: {error}" if known else "".join(traceback.format_exception(error)).rstrip())
    say("Waiting for a change.")


def _show(game: Game, error: Exception) -> None:
    summary = "".join(traceback.format_exception_only(error)).splitlines()
    lines = [part for line in summary for part in wrap(line, int(game.hud.size.x) // 6 - 2)]
    game.background = "#401014"
    game.hud.text("\n".join([*lines[:12], "", "Fix it and save."]), anchor="center")


def play_watching(setup: Setup, options: Options, defaults: Options, settings: Settings) -> Status:
    """Each restart closes the game and opens another. It ends when the window closes, or without one, at Ctrl-C."""
    if settings.record or settings.replay:
        raise CommandError("--watch restarts the game, so it cannot be used with --record or --replay")
    files, changed, window = ReadFiles(), list[str](), _KeptWindow()

    def look() -> bool:
        if not changed and (path := files.changed()):
            changed.append(path)
        return bool(changed)

    def stop_at_a_change() -> None:
        if look():
            game.quit()

    good = settings.with_script(defaults())  # the last that opened, for showing an error
    with contextlib.ExitStack() as undo:
        undo.callback(window.really_close)
        while True:
            try:
                trial = settings.with_script(options() | {"record": None}, plays=True)
                with trial.open("pyengine", window=window.open) as game:
                    good = trial
                    setup(game)
                    play_through(game, good, stop_at_a_change)
            except NoWindowError:
                raise
            except Exception as error:
                _report(error)
                if not settings.headless and not changed:
                    with good.open("pyengine", window=window.open) as game:
                        _show(game, error)
                        play_through(game, replace(good, frames=None, screenshot=None, script={}), stop_at_a_change)
            with stopping_gently(lambda: changed.append("")):  # it raises as the wait ends
                while settings.headless and not look():
                    time.sleep(_INTERVAL / 4)
            if not changed:
                return Status.FINE
            say(f"{changed.pop()} changed; restarting.")
            files.forget()
