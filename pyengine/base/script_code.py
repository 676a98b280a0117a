"""Tells a game's own code from the engine's and the libraries', and finds the line of it that is running."""

import os
import site
import sys
import warnings
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path
from types import FrameType

from pyengine.base import home

_PACKAGE = Path(__file__).parents[1]
_EXAMPLES = f"{_PACKAGE / 'examples'}{os.sep}"
_ENGINE = (f"{_PACKAGE}{os.sep}", f"{_PACKAGE.with_name('platforms')}{os.sep}")  # the second, in a checkout
_LIBRARIES = tuple(
    f"{folder}{os.sep}" for folder in (Path(os.__file__).parent, site.getusersitepackages(), *site.getsitepackages())
)


def is_engines(file: str) -> bool:
    return file.startswith(_ENGINE) and not file.startswith(_EXAMPLES)


def is_games(file: str) -> bool:
    """Whether a file of any kind is a game's own. An installed game and the examples lie among the libraries."""
    if file.startswith(_ENGINE):
        return file.startswith(_EXAMPLES)
    folder = f"{script.parent}{os.sep}" if (script := home.current().script) else ""
    return not file.startswith(_LIBRARIES) or (folder.startswith(_LIBRARIES) and file.startswith(folder))


@lru_cache(1024)
def is_script(file: str) -> bool:
    """Whether code is a game's own. Generated code and a command's launcher have no file that ends in .py."""
    return file.endswith((".py", ".pyw")) and is_games(file)


def caller(back: int = 1) -> FrameType:
    """The frame that called the function that asks; with 0, that function's own."""
    return sys._getframe(back + 1)


def script_line() -> str:
    """As "game.py:12"; empty if the engine is acting on its own."""
    frame: FrameType | None = caller(0)
    while frame is not None and not is_script(frame.f_code.co_filename):
        frame = frame.f_back
    return "" if frame is None else place(frame.f_code.co_filename, frame.f_lineno)


def warn(message: str, category: type[Warning], origin: str = "") -> None:
    """The warning points at `origin`, which is as `script_line` gives it, or else at the script's running line."""
    if origin:
        file, _, line = origin.rpartition(":")
        warnings.warn_explicit(message, category, file, int(line))
        return
    frame: FrameType | None = caller(0)
    level = 1
    while frame is not None and not is_script(frame.f_code.co_filename):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=2 if frame is None else level)


def describe(callback: Callable[..., object]) -> tuple[str, str]:
    """Its name, and the line where it is defined; that is empty if it is not written in Python."""
    while isinstance(callback, partial):
        callback = callback.func
    code = getattr(callback, "__code__", None) or getattr(type(callback).__call__, "__code__", None)
    name = str(getattr(callback, "__qualname__", type(callback).__name__)).rpartition("<locals>.")[2]
    return name, "" if code is None else place(code.co_filename, code.co_firstlineno)


def place(file: str, line: int) -> str:
    name = file.replace("\\", "/").rpartition("/")[2]
    return f"{name}:{line}"
