"""pyglet's window on Windows."""

import sys
from ctypes import CDLL, byref
from ctypes.wintypes import MSG

from pyglet.libs.win32 import _user32
from pyglet.window.win32 import Win32EventHandler

from ..key_codes import WINDOWS, outlasts_focus
from .base import Surface

_KEY_DOWN, _KEY_UP, _SYSTEM_KEY_DOWN, _SYSTEM_KEY_UP = 0x100, 0x101, 0x104, 0x105  # messages
_KEY_TO_SCAN_CODE, _SCAN_CODE_TO_KEY = 4, 3  # for MapVirtualKey
_EXTENDED, _LEFT_CTRL, _RIGHT_ALT = 0xE000, 0x1D, 0xE038
_UNDER_WINE = sys.platform == "win32" and hasattr(CDLL("ntdll"), "wine_get_version")
# With both Shifts held, no message tells of the first release. pyglet reads them from raw input, as `on_key_press`.
_PLACES = {code: control for code, control in WINDOWS.items() if "shift" not in control}


def _scan_code(details: int) -> int:
    return details >> 16 & 0xFF | (_EXTENDED if details >> 24 & 1 else 0)


class WindowsSurface(Surface):
    @Win32EventHandler(_KEY_DOWN)  # type: ignore[untyped-decorator]
    @Win32EventHandler(_KEY_UP)  # type: ignore[untyped-decorator]
    @Win32EventHandler(_SYSTEM_KEY_DOWN)  # type: ignore[untyped-decorator]
    @Win32EventHandler(_SYSTEM_KEY_UP)  # type: ignore[untyped-decorator]
    def _event_key(self, message: int, virtual_key: int, details: int) -> None:
        """Returning None leaves Alt-F4 to Windows."""
        code, down = _scan_code(details), message in (_KEY_DOWN, _SYSTEM_KEY_DOWN)
        if not code & 0xFF:  # a program typed it
            code = _user32.MapVirtualKeyW(virtual_key, _KEY_TO_SCAN_CODE)
        if not (down and code == _LEFT_CTRL and _alt_gr_follows()):
            self.dispatch_event("on_key", code, _PLACES.get(code), down)

    def _update_view_location(self, width: int, height: int) -> None:
        super()._update_view_location(width, height)
        if _UNDER_WINE and not self._wgl_context:  # Wine 8 leaves a child window black, and pyglet draws in one
            self._dc = _user32.GetDC(self._hwnd)

    def on_activate(self) -> None:
        for code, control in _PLACES.items():
            virtual_key = _user32.MapVirtualKeyW(code, _SCAN_CODE_TO_KEY)
            if outlasts_focus(control) and _user32.GetAsyncKeyState(virtual_key) & 0x8000:
                self.dispatch_event("on_key", code, control, True)


def _alt_gr_follows() -> bool:
    """Windows sends AltGr as a left Ctrl and a right Alt at one instant."""
    now, following = _user32.GetMessageTime() & 0xFFFFFFFF, MSG()
    waiting = _user32.PeekMessageW(byref(following), None, _KEY_DOWN, _SYSTEM_KEY_DOWN, 0)
    return bool(waiting) and following.time == now and _scan_code(following.lParam) == _RIGHT_ALT
