"""Xlib ends the process at an error, such as drawing in a window that another program has destroyed."""

import ctypes
from collections.abc import Callable, Iterator
from contextlib import contextmanager

_Handler = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)


@contextmanager
def on_x_error(action: Callable[[], None]) -> Iterator[None]:
    """Calls `action` instead."""

    def handle(display: int, error: int) -> int:
        action()
        return 0

    set_handler, handler = ctypes.CDLL("libX11.so.6").XSetErrorHandler, _Handler(handle)
    set_handler.argtypes, set_handler.restype = [ctypes.c_void_p], ctypes.c_void_p
    usual = set_handler(handler)
    try:
        yield
    finally:
        set_handler(usual)
