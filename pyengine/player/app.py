"""Starts a game that carries its own Python. Its player has no terminal, so a crash leaves a log and a message."""

import atexit
import faulthandler
import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from pyengine.base.home import Home
from pyengine.errors import EngineError
from pyengine.player.launcher import parse_options, play_installed
from pyengine.player.status import Status, run_and_exit, say
from pyengine.runtime.save_folders import game_folder

_FOR_AUTHORS = ("watch", "throttle")
_SHOWN_SECONDS = 60
_STOPPED = "{title} has stopped.\n\n{cause}\n\nTo help its author, send them this file:\n{log}"


def launch(package: Path, *, title: str, platform: str) -> NoReturn:
    options = parse_options(title, platform, without=_FOR_AUTHORS)
    crash, failures = _Crash(title, shown=not options["headless"], fullscreen=options["fullscreen"]), list[Exception]()
    if first_letter := os.environ.pop("PYENGINE_CRASHED", None):  # the launcher has started it again, only to say so
        crash.report(text := first_letter + sys.stdin.read(), text.partition("\n")[0])
        sys.exit(Status.SCRIPT_FAILED)
    crash.watch_for_faults()
    if (certificates := Path(sys.prefix, "cacert.pem")).is_file():
        os.environ.setdefault("SSL_CERT_FILE", str(certificates))

    def play() -> Status:
        try:
            return play_installed(package, title, platform, options)
        except Exception as error:
            failures.append(error)
            raise

    try:
        run_and_exit(play)
    finally:
        for error in failures:
            import traceback

            cause = str(error) if isinstance(error, EngineError) else f"{type(error).__name__}: {error}"
            crash.report("".join(traceback.format_exception(error)), cause)


class _Crash:
    def __init__(self, title: str, *, shown: bool, fullscreen: bool) -> None:
        self._title, self._shown, self._fullscreen = title, shown, fullscreen
        self._log = game_folder(Home(None, None, title)) / "crash.log"

    def watch_for_faults(self) -> None:
        """Such as in a driver, after which no Python runs. The launcher shows the message."""
        if pipe := os.environ.pop("PYENGINE_CRASH_PIPE", None):
            os.set_inheritable(int(pipe), False)
            faulthandler.enable(int(pipe))
        elif sys.platform == "win32":
            with suppress(OSError):
                self._log.parent.mkdir(parents=True, exist_ok=True)
                faulthandler.enable(log := (path := self._log.with_name("fault.log")).open("w"))
                atexit.register(lambda: (faulthandler.disable(), log.close(), path.unlink()))
                if self._shown:
                    os.environ["PYENGINE_CRASH_MESSAGE"] = _STOPPED.format(title=self._title, cause="", log=path)

    def report(self, details: str, cause: str) -> None:
        log = self._write(f"{self._title}, on {sys.platform} with Python {sys.version}\n\n{details}")
        say(f"The log is {log}")
        if self._shown:
            with suppress(EngineError):  # the fault may be that no window opens
                self._show(_STOPPED.format(title=self._title, cause=cause[:400], log=log))

    def _write(self, text: str) -> Path | str:
        import tempfile

        for path in (self._log, Path(tempfile.gettempdir(), f"crash-{os.urandom(4).hex()}.log")):
            with suppress(OSError):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_text(text, "utf-8", "backslashreplace")
                return path
        return "(none could be written)"

    def _show(self, message: str) -> None:
        if sys.platform == "win32":
            import ctypes

            ctypes.windll.user32.MessageBoxW(None, message, self._title, 0x10)
            return
        from textwrap import wrap

        from pyengine.game import Game

        # No dialog is common to Linux's desktops, and a handheld has none.
        with Game(
            "desktop", size=(480, 270), renderer="software", title=self._title, fullscreen=self._fullscreen
        ) as box:
            lines = [part for line in f"{message}\n\nPress any key.".splitlines() for part in wrap(line, 72) or [""]]
            box.background = "#401014"
            box.hud.text("\n".join(lines), anchor="center")
            box.on_update(lambda dt: box.quit() if box.input.pressed and box.time > 0.5 else None)
            box.run(_SHOWN_SECONDS * 60)
