"""pyglet's window on X11."""

import ctypes
from functools import cache
from typing import Any

import pyglet
from pyglet.libs.x11 import xlib
from pyglet.window.xlib import ViewEventHandler, XlibEventHandler

from ..key_codes import outlasts_focus, x11_control
from ..xlib import Connection
from .base import Surface


@cache
def _connection() -> Connection:
    """All of pyglet's windows share one."""
    return Connection(ctypes.addressof(pyglet.display.get_display()._display.contents))


class X11Surface(Surface):
    @classmethod
    def monitor_size(cls) -> tuple[int, int]:
        if not _connection().answers():
            raise ConnectionError("the display has been lost")
        return super().monitor_size()

    @property
    def lost(self) -> bool:  # type: ignore[override]
        return _connection().lost

    def dispatch_events(self) -> None:
        """In order. pyglet's own takes those under the pointer last, so that a release may come before its press."""
        self.display.select()

    def close(self) -> None:
        if _connection().answers():
            super().close()
        else:
            pyglet.app.windows.discard(self)

    def _unmap(self) -> None:
        """pyglet's waits for word from the server, and throws away other windows' events meanwhile."""

    @ViewEventHandler  # type: ignore[untyped-decorator]
    @XlibEventHandler(xlib.KeyPress)  # type: ignore[untyped-decorator]
    @XlibEventHandler(xlib.KeyRelease)  # type: ignore[untyped-decorator]
    def _event_key_view(self, event: Any) -> None:
        """pyglet's `_event_key` comes here too."""
        code = event.xkey.keycode
        self.dispatch_event("on_key", code, x11_control(_connection(), code), event.type == xlib.KeyPress)
        if self.takes_text and (text := self._event_text_symbol(event)[0]):
            self.dispatch_event("on_text", text)

    def on_activate(self) -> None:
        for code in _connection().keys_down():
            if outlasts_focus(control := x11_control(_connection(), code)):
                self.dispatch_event("on_key", code, control, True)

    @XlibEventHandler(xlib.DestroyNotify)  # type: ignore[untyped-decorator]
    def _event_destroyed(self, event: Any) -> None:
        """By another program. pyglet would play on unseen."""
        self.dispatch_event("on_close")
