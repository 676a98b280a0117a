"""What SDL's window needs besides on X11."""

import ctypes

import pygame

from ..key_codes import outlasts_focus, x11_control
from ..xlib import Connection
from .held_controls import Held


class _SystemInfo(ctypes.Structure):
    """SDL_SysWMinfo."""

    _fields_ = (
        ("version", ctypes.c_uint8 * 3),
        ("subsystem", ctypes.c_int),
        ("display", ctypes.c_void_p),
        ("rest", ctypes.c_uint8 * 64),
    )


def _display_of(window: pygame.Window) -> int:
    """pygame tells only of the window that `set_mode` makes."""
    sdl = ctypes.CDLL(pygame.base.__file__)  # and the SDL that it links
    sdl.SDL_GetWindowFromID.restype = ctypes.c_void_p
    info = _SystemInfo(pygame.get_sdl_version())
    if not sdl.SDL_GetWindowWMInfo(ctypes.c_void_p(sdl.SDL_GetWindowFromID(window.id)), ctypes.byref(info)):
        raise pygame.error(pygame.get_error())
    return int(info.display)


class SdlX11:
    """SDL tells nothing of a key that is down as the focus arrives, not even its release. Those are watched here."""

    def __init__(self, window: pygame.Window, held: Held) -> None:
        self.connection, self._held = Connection(_display_of(window)), held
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
