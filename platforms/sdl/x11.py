"""What SDL's window needs besides on X11."""

import ctypes

from ..key_codes import outlasts_focus, x11_control
from ..window.held_controls import Held
from ..xlib import Connection
from .library import Handle, Sdl


class _SystemInfo(ctypes.Structure):
    """SDL_SysWMinfo."""

    _fields_ = (
        ("version", ctypes.c_uint8 * 3),
        ("subsystem", ctypes.c_int),
        ("display", ctypes.c_void_p),
        ("rest", ctypes.c_uint8 * 64),
    )


class SdlX11:
    """SDL tells nothing of a key that is down as the focus arrives, not even its release. Those are watched here."""

    def __init__(self, sdl: Sdl, window: Handle, held: Held) -> None:
        info = _SystemInfo(sdl.version)
        if not sdl.GetWindowWMInfo(window, ctypes.byref(info)):
            raise sdl.failure()
        self.connection, self._held = Connection(info.display), held
        self._adopted: set[int] = set()

    def adopt_keys(self) -> None:
        for code in self.connection.keys_down():
            if outlasts_focus(control := x11_control(self.connection, code)):
                self._adopted.add(code)
                self._held.press(("x11", code), control)

    def release_adopted_keys(self) -> None:
        if self._adopted:
            for code in self._adopted - self.connection.keys_down():
                self._adopted.remove(code)
                self._held.release(("x11", code))
