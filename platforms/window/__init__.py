"""The windows, and the choice between them."""

import os
import sys
from importlib import import_module
from importlib.util import find_spec
from types import ModuleType

from pyengine.device.backends import Listener, Window, WindowOpener
from pyengine.errors import NoWindowError, PlatformError

from ..gl.api import Context

_LIBRARIES = {"pyglet": "..pyglet_systems", "sdl": "..sdl", "web": "..web"}


def _library(name: str) -> ModuleType:
    return import_module(_LIBRARIES[name], __name__)


WINDOWS: dict[str, WindowOpener] = {  # in the order they are tried
    "pyglet": lambda *arguments: _library("pyglet").open_window(*arguments),
    "sdl": lambda *arguments: _library("sdl").open_window(*arguments),
}


if sys.platform == "emscripten":
    WINDOWS = {"web": lambda *arguments: _library("web").open_window(*arguments)}


def _choices() -> list[str]:
    forced = os.environ.get("PYENGINE_WINDOW")
    if forced and forced not in WINDOWS:
        raise PlatformError(f"PYENGINE_WINDOW is {forced!r}; choose from {', '.join(WINDOWS)}")
    return [forced] if forced else [name for name in WINDOWS if name != "pyglet" or find_spec(name)]


def open_window(title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
    causes = []
    for name in _choices():
        try:
            return WINDOWS[name](title, size, scale, listener)
        except NoWindowError as error:
            causes.append(error.cause)
    raise NoWindowError(", and ".join(causes))


def display_size() -> tuple[int, int] | None:
    for name in filter(_LIBRARIES.__contains__, _choices()):
        try:
            width, height = _library(name).display_size()
        except NoWindowError:
            continue
        return width, height
    return None


def hidden_context() -> Context:
    """Only one library is asked, so that a machine with no GL does not load them all."""
    context: Context = _library("sdl" if _choices()[0] == "sdl" else "pyglet").hidden_context()
    return context
