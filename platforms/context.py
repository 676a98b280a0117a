"""Opens OpenGL contexts through pyglet, which must be configured before most of it is imported."""

import ctypes
import os
import re
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyengine.errors import NoWindowError, PlatformError

from .letterbox import opening_size

_APIS: dict[str, dict[str, Any]] = {
    "gl": {"major_version": 3, "minor_version": 3, "forward_compatible": True},
    "gles": {"major_version": 3, "minor_version": 0, "opengl_api": "gles"},
    "legacy": {"major_version": 2, "minor_version": 1},  # enough to show the software renderer's picture
}


def display_fault() -> str | None:
    """Why no window can open, if that can be told without trying."""
    if sys.platform in ("win32", "darwin"):
        return None
    if not os.environ.get("DISPLAY"):
        return "there is no display (DISPLAY is not set)"
    try:
        x11 = ctypes.CDLL("libX11.so.6")
    except OSError:
        return "there is no display (libX11 is not installed)"
    x11.XOpenDisplay.restype = ctypes.c_void_p
    # The connection stays open: a server whose last client leaves resets, and turns the next one away.
    if "pyglet.display" not in sys.modules and not x11.XOpenDisplay(None):
        return f"there is no display ({os.environ['DISPLAY']} does not answer)"
    return None


def _window_class(*, visible: bool) -> Any:
    fault = display_fault()
    if visible and fault:
        raise NoWindowError(fault)
    import pyglet

    if "pyglet.gl" not in sys.modules:
        pyglet.options.shadow_window = pyglet.options.debug_gl = False
        pyglet.options.headless = fault is not None  # through EGL
    elif visible and pyglet.options.headless:
        raise NoWindowError("this process began to use OpenGL while it had no display")
    with _keeping_signal_handlers():
        import pyglet.app
    if pyglet.options.headless:
        from .pyglet_systems.base import Surface

        return Surface
    if pyglet.compat_platform == "darwin":
        from .pyglet_systems.macos import MacSurface

        return MacSurface
    if pyglet.compat_platform in ("win32", "cygwin"):
        from .pyglet_systems.windows import WindowsSurface

        return WindowsSurface
    from .pyglet_systems.x11 import X11Surface

    return X11Surface


@contextmanager
def _keeping_signal_handlers() -> Iterator[None]:
    """On macOS pyglet takes Ctrl-C and SIGTERM as it is imported, and would end the process on the spot."""
    usual = {number: signal.getsignal(number) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, handler in usual.items():
            if handler is not None and signal.getsignal(number) != handler:
                signal.signal(number, handler)


def _api_given() -> str | None:
    """Of the current context, as Windows ignores the version asked for. None if it cannot even show a picture."""
    from pyglet import gl

    version = gl.current_context.get_info().get_version_string()
    number = tuple(int(digits) for digits in re.findall(r"\d+", version)[:2])
    if version.startswith("OpenGL ES"):
        return "gles" if number >= (3, 0) else None
    if number >= (3, 0):
        return "gl" if number >= (3, 3) else "legacy"
    extensions = ctypes.cast(gl.glGetString(gl.GL_EXTENSIONS), ctypes.c_char_p).value or b""
    return "legacy" if b"GL_ARB_framebuffer_object" in extensions else None


def open_context(title: str | None, size: tuple[int, int], scale: int = 1) -> tuple[Any, str]:
    """A pyglet window, hidden if it has no title, and which of "gl", "gles" and "legacy" it has."""
    forced = os.environ.get("PYENGINE_GL")
    if forced and forced not in _APIS:
        raise PlatformError(f"PYENGINE_GL is {forced!r}; choose from {', '.join(_APIS)}")
    failure: Exception | None = None
    for api in [forced] if forced else _APIS:
        try:
            window_class = _window_class(visible=title is not None)
            config = sys.modules["pyglet.gl"].Config(double_buffer=True, **_APIS[api])
            window = window_class(
                *opening_size(size, scale, window_class.monitor_size()),
                caption=title,
                visible=title is not None,
                resizable=True,
                config=config,
            )
        except PlatformError:
            raise
        except Exception as error:  # pyglet's failures share no base class
            failure = failure or error
        else:
            if given := _api_given():
                return window, "legacy" if api == "legacy" else given
            window.close()
            failure = failure or PlatformError("the driver has no framebuffer objects")
    refusal = PlatformError if title is None else NoWindowError
    raise refusal(f"OpenGL is not available ({type(failure).__name__}: {failure})") from failure


def make_current(window: Any) -> None:
    """Games may take turns, and each has its own context."""
    if sys.modules["pyglet.gl"].current_context is not window.context:
        window.switch_to()
