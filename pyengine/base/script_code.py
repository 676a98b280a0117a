"""Finds the line of a game's script that is calling into the engine."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import FrameType

_ENGINE = str(Path(__file__).parents[1])
_EXAMPLES = str(Path(_ENGINE, "examples"))


def script_line() -> str:
    """As "game.py:12"; empty if the engine is acting on its own."""
    frame: FrameType | None = sys._getframe(1)
    while frame is not None:
        file = frame.f_code.co_filename
        if file.startswith(_EXAMPLES) or not (file.startswith(_ENGINE) or file.endswith("contextlib.py")):
            return _line(file, frame.f_lineno)
        frame = frame.f_back
    return ""


def describe(callback: Callable[..., object]) -> tuple[str, str]:
    """Its name, and the line where it is defined; that is empty if it is not written in Python."""
    while isinstance(callback, partial):
        callback = callback.func
    code = getattr(callback, "__code__", None) or getattr(type(callback).__call__, "__code__", None)
    name = str(getattr(callback, "__qualname__", type(callback).__name__)).rpartition("<locals>.")[2]
    return name, "" if code is None else _line(code.co_filename, code.co_firstlineno)


def _line(file: str, number: int) -> str:
    name = file.replace("\\", "/").rpartition("/")[2]
    return f"{name}:{number}"
