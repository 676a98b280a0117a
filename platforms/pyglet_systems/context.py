"""Opens OpenGL contexts through pyglet, which must be configured before most of it is imported."""

import ctypes
import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyengine.device.backends import FULL_SCREEN
from pyengine.errors import NoWindowError, PlatformError

from ..gl.api import Gl, apis_to_try
from ..letterbox import opening_size

_APIS: dict[str, dict[str, Any]] = {
    "gl": {"major_version": 3, "minor_version": 3, "forward_compatible": True},
    "gles": {"major_version": 3, "minor_version": 0, "opengl_api": "gles"},
    "legacy": {"major_version": 2, "minor_version": 1},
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


def window_class(*, visible: bool) -> Any:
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
        from .base import Surface

        return Surface
    if pyglet.compat_platform == "darwin":
        from .macos import MacSurface

        return MacSurface
    if pyglet.compat_platform in ("win32", "cygwin"):
        from .windows import WindowsSurface

        return WindowsSurface
    from .x11 import X11Surface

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


def _function_address(name: str) -> int:
    """On Windows, pyglet wraps whatever is newer than OpenGL 1.1."""
    gl = sys.modules["pyglet.gl"]
    function = getattr(gl, name)
    if sys.platform == "win32" and not isinstance(function, ctypes._CFuncPtr):
        function = gl.lib_wgl.wglGetProcAddress(name.encode())
    return ctypes.cast(function, ctypes.c_void_p).value or 0


class PygletContext:
    def __init__(self, surface: Any, gl: Gl, api: str) -> None:
        self.surface, self.gl, self.api = surface, gl, api

    def make_current(self) -> None:
        if sys.modules["pyglet.gl"].current_context is not self.surface.context:
            self.surface.switch_to()

    def close(self) -> None:
        self.surface.close()


def open_context(title: str | None, size: tuple[int, int], scale: int = 1) -> PygletContext:
    """Its window is hidden if it has no title."""
    failure: Exception | None = None
    for api in apis_to_try():
        try:
            kind = window_class(visible=title is not None)
            config = sys.modules["pyglet.gl"].Config(double_buffer=True, **_APIS[api])
            surface = kind(
                *(() if scale == FULL_SCREEN else opening_size(size, scale, kind.monitor_size())),
                caption=title,
                visible=title is not None,
                resizable=True,
                fullscreen=scale == FULL_SCREEN,
                config=config,
            )
        except PlatformError:
            raise
        except Exception as error:  # pyglet's failures share no base class
            failure = failure or error
        else:
            gl = Gl(_function_address)
            if given := gl.api_given():
                return PygletContext(surface, gl, "legacy" if api == "legacy" else given)
            surface.close()
            failure = failure or PlatformError("the driver has no framebuffer objects")
    refusal = PlatformError if title is None else NoWindowError
    raise refusal(f"OpenGL is not available ({type(failure).__name__}: {failure})") from failure
