"""Says when control passes between a script and the engine, and what is imported and loaded on the way."""

import builtins
import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from functools import cache
from time import perf_counter
from types import FrameType
from typing import Any

from pyengine.base.loading import Load, observers
from pyengine.base.script_code import caller, is_engines, is_script, place, script_line

_PATIENCE = 200_000  # calls and returns in a row in the script; then it is working things out, and is left to run


@cache
def _side(file: str) -> bool | None:
    """True for a script's code, and None for a library's, which works for whoever called it."""
    return True if is_script(file) else False if is_engines(file) or file.startswith("<frozen importlib") else None


def _side_of(frame: FrameType | None) -> bool:
    while frame is not None:
        if (side := _side(frame.f_code.co_filename)) is not None:
            return side
        frame = frame.f_back
    return False


class Sides:
    """While `following`, each call is looked at, which is slow. Otherwise only the engine's loads are noticed.

    `crossing` is called just before `in_script` changes, and `on_file` with a load's path and seconds. Close it.
    """

    def __init__(self, crossing: Callable[[], None], on_file: Callable[[str, float], None]) -> None:
        self.in_script = self.following = False
        self.libraries: dict[str, str] = {}  # the script's line that first asked for each
        self._crossing, self._on_file, self._patience, self.loading = crossing, on_file, 0, False
        self._import, builtins.__import__ = builtins.__import__, self._noting_import
        self._other_profiler = sys.getprofile()
        observers.append(self._load)

    def close(self) -> None:
        self.follow(False)
        builtins.__import__ = self._import
        observers.remove(self._load)

    def follow(self, on: bool) -> None:
        self._patience = _PATIENCE
        if (on or self.following) and self._other_profiler is None:
            self.following = on
            sys.setprofile(self._event if on else None)

    def cross(self, to_script: bool) -> None:
        if to_script != self.in_script:
            self._crossing()
            self.in_script = to_script

    def _event(self, frame: FrameType, event: str, _: object) -> None:
        if event == "call":
            if _side(frame.f_code.co_filename) is (not self.in_script):
                self._patience = _PATIENCE
                self.cross(not self.in_script)
        elif event == "return" and _side(frame.f_code.co_filename) is not None:
            self.cross(_side_of(frame.f_back))
        if self.in_script:
            self._patience -= 1
            if not self._patience:
                sys.setprofile(None)  # until the next load

    def _load(self, kind: Load, name: str) -> AbstractContextManager[None]:
        if self.loading:
            return nullcontext()
        if kind == "library":
            if name not in self.libraries and (line := script_line()):
                self.libraries[name] = line
            return nullcontext()
        return self._in_engine(name if kind == "file" else None)

    @contextmanager
    def _in_engine(self, file: str | None = None) -> Iterator[None]:
        """None of the script runs in a load, so its calls need not be followed."""
        following, in_script, self.loading = self.following, self.in_script, True
        self.follow(False)
        self.cross(False)
        started = perf_counter()
        try:
            yield
        finally:
            if file is not None:
                self._on_file(file, perf_counter() - started)
            self.loading = False
            self.cross(in_script)
            self.follow(following)

    def _noting_import(
        self, name: str, globals: Any = None, locals: Any = None, fromlist: Any = (), level: int = 0
    ) -> Any:
        frame = caller()
        by_script = is_script(file := frame.f_code.co_filename)
        if by_script and not level:
            self.libraries.setdefault(name.partition(".")[0], place(file, frame.f_lineno))
        if name in sys.modules or self.loading or (by_script and self.following):  # it may be the script's module
            return self._import(name, globals, locals, fromlist, level)
        with self._in_engine():
            return self._import(name, globals, locals, fromlist, level)
