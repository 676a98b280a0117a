"""Opens OpenGL contexts through pyglet, which must be configured before most of it is imported."""

import ctypes
import os
import sys
from typing import Any

from pyengine.errors import NoWindowError, PlatformError

from .fitting import opening_size

_DESTROY_NOTIFY = 17  # an X event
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
    import pyglet.window

    class BareWindow(pyglet.window.Window):  # type: ignore[misc]
        """Without pyglet's own shader, which old drivers refuse and the engine does not use."""

        def _create_projection(self) -> None:
            pass

        def _on_internal_resize(self, width: int, height: int) -> None:
            self.dispatch_event("on_resize", width, height)

        if xlib := sys.modules.get("pyglet.window.xlib"):

            @xlib.XlibEventHandler(_DESTROY_NOTIFY)  # type: ignore[untyped-decorator]
            def _event_destroyed(self, event: object) -> None:
                """By another program. pyglet would play on unseen."""
                self.dispatch_event("on_close")

    return BareWindow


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
            screen = sys.modules["pyglet.display"].get_display().get_default_screen()
            window = window_class(
                *opening_size(size, scale, (screen.width, screen.height)),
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
            return window, api
    refusal = PlatformError if title is None else NoWindowError
    raise refusal(f"OpenGL is not available ({type(failure).__name__}: {failure})") from failure


def make_current(window: Any) -> None:
    """Games may take turns, and each has its own context."""
    if sys.modules["pyglet.gl"].current_context is not window.context:
        window.switch_to()
