"""Finds the line of a game's script that is calling into the engine."""

import sys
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
            return f"{file.replace(chr(92), '/').rpartition('/')[2]}:{frame.f_lineno}"
        frame = frame.f_back
    return ""
