"""What both windows need of Xlib, which would end the process at an error or when its server goes."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import CFUNCTYPE, c_int, c_void_p
from functools import cache

KEYCODE_OFFSET = 8  # X adds this to Linux's number for a key

_ErrorHandler = CFUNCTYPE(c_int, c_void_p, c_void_p)
_LossHandler = CFUNCTYPE(c_int, c_void_p)
_ExitHandler = CFUNCTYPE(None, c_void_p, c_void_p)
_lost: dict[int, bool] = {}  # by the address of each Connection's Display


@cache
def _xlib() -> ctypes.CDLL:
    library = ctypes.CDLL("libX11.so.6")
    library.XSetErrorHandler.argtypes, library.XSetErrorHandler.restype = [c_void_p], c_void_p
    library.XSetIOErrorHandler.restype = _LossHandler
    library.XkbKeycodeToKeysym.restype = ctypes.c_ulong
    return library


@contextmanager
def on_x_error(action: Callable[[], None]) -> Iterator[None]:
    """Calls `action` at an error, such as drawing in a window that another program has destroyed."""

    def handle(display: int, error: int) -> int:
        action()
        return 0

    handler = _ErrorHandler(handle)
    usual = _xlib().XSetErrorHandler(handler)
    try:
        yield
    finally:
        _xlib().XSetErrorHandler(usual)


@cache
def _loss_handlers() -> tuple[object, object]:
    """Xlib calls the first, which is the whole process's, and then a Display's own. By default each exits."""

    def note_loss(display: int) -> int:
        if display not in _lost:
            return int(usual(display))
        _lost[display] = True
        return 0

    first = _LossHandler(note_loss)
    usual = _xlib().XSetIOErrorHandler(first)
    return first, _ExitHandler(lambda display, data: None)


class Connection:
    """An open Display, whose loss the process now outlives. A lost one must be left alone, and not even closed."""

    def __init__(self, display: int) -> None:
        self._address, self._display = display, c_void_p(display)
        if hasattr(_xlib(), "XSetIOErrorExitHandler"):  # since libX11 1.7
            _lost.setdefault(display, False)
            _xlib().XSetIOErrorExitHandler(self._display, _loss_handlers()[1], None)

    @property
    def lost(self) -> bool:
        """As far as Xlib has noticed."""
        return _lost.get(self._address, False)

    def answers(self) -> bool:
        if not self.lost:
            _xlib().XSync(self._display, False)
        return not self.lost

    def keys_down(self) -> set[int]:
        """Their keycodes, whichever window saw them pressed."""
        keymap = ctypes.create_string_buffer(32)
        _xlib().XQueryKeymap(self._display, keymap)
        bits = int.from_bytes(keymap.raw, "little")
        return {code for code in range(bits.bit_length()) if bits >> code & 1}

    def keysym(self, keycode: int) -> int:
        """With no modifier."""
        return int(_xlib().XkbKeycodeToKeysym(self._display, keycode, 0, 0))
