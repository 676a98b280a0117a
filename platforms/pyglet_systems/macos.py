"""pyglet's window on macOS."""

from functools import cache
from typing import Any

import pyglet
from pyglet.app.cocoa import _AppDelegate_Implementation
from pyglet.libs.darwin import cocoapy

from ..key_codes import MACOS
from .base import Surface

_TERMINATE_CANCEL = 0


@cache
def _application() -> Any:
    @_AppDelegate_Implementation._AppDelegate.method(cocoapy.NSUIntegerEncoding + b"@")  # type: ignore[untyped-decorator]
    def applicationShouldTerminate_(delegate: object, sender: object) -> int:
        """At Cmd-Q and the Dock's Quit, which would end the process on the spot."""
        for window in tuple(pyglet.app.windows):
            window.dispatch_event("on_close")
        return _TERMINATE_CANCEL

    pyglet.app.platform_event_loop.start()  # only a launched application hears from the Dock
    return cocoapy.ObjCClass("NSApplication").sharedApplication()


class MacSurface(Surface):
    def poll(self) -> None:
        """Keys are read here because the application hands on no release while Cmd is held. It serves pads too."""
        application = _application()
        with cocoapy.AutoReleasePool():
            while event := application.nextEventMatchingMask_untilDate_inMode_dequeue_(
                cocoapy.NSAnyEventMask, None, cocoapy.NSDefaultRunLoopMode, True
            ):
                if event.type() in (cocoapy.NSKeyDown, cocoapy.NSKeyUp):
                    _send_key(event)
                application.sendEvent_(event)
            application.updateWindows()
            pyglet.app.platform_event_loop.dispatch_posted_events()


def _send_key(event: Any) -> None:
    """Repeats too: they bring back a key that was held while the focus was away."""
    code = event.keyCode()
    for window in tuple(pyglet.app.windows):
        if isinstance(window, MacSurface) and window._nswindow.windowNumber() == event.windowNumber():
            window.dispatch_event("on_key", code, MACOS.get(code), event.type() == cocoapy.NSKeyDown)
