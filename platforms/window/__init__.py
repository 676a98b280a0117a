"""The windows, and the choice between them."""

import os
from importlib.util import find_spec

from pyengine.device.backends import Listener, Window, WindowOpener
from pyengine.errors import NoWindowError, PlatformError

from ..context import open_context


def _open_pyglet(title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
    surface, api = open_context(title, size, scale)
    from .pyglet_window import PygletWindow  # pyglet.gl can be imported only now

    return PygletWindow(surface, api, size, listener)


def _open_sdl(title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
    if find_spec("pygame") is None:
        raise NoWindowError("SDL is not installed (pip install 'pyengine-handheld[sdl]')")
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    try:
        from .sdl_window import SdlWindow
    except ImportError as error:
        raise NoWindowError(f"SDL needs pygame-ce 2.5.2 or later, in place of pygame ({error})") from error
    return SdlWindow(title, size, scale, listener)


WINDOWS: dict[str, WindowOpener] = {"pyglet": _open_pyglet, "sdl": _open_sdl}  # in the order they are tried


def open_window(title: str, size: tuple[int, int], scale: int, listener: Listener) -> Window:
    forced = os.environ.get("PYENGINE_WINDOW")
    if forced and forced not in WINDOWS:
        raise PlatformError(f"PYENGINE_WINDOW is {forced!r}; choose from {', '.join(WINDOWS)}")
    causes = []
    for name in [forced] if forced else WINDOWS:
        try:
            return WINDOWS[name](title, size, scale, listener)
        except NoWindowError as error:
            causes.append(error.cause)
    raise NoWindowError(", and ".join(causes))
