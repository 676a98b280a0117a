"""Shows either renderer's picture through SDL, which needs neither X11 nor desktop OpenGL, and reads its input."""

import ctypes
import os
import struct
from contextlib import ExitStack, suppress
from weakref import WeakSet

from pyengine.core.base.arrays import Array
from pyengine.device.backends import FULL_SCREEN, Listener, Renderer
from pyengine.errors import NoWindowError

from ..gl.presenter import Presenter
from ..key_codes import USB
from ..letterbox import fit, opening_size, pixel_at
from ..window.held_controls import Held
from ..xlib import on_x_error
from .canvas import Canvas
from .library import PADS, load
from .pads import SdlPads
from .video import FULLSCREEN_DESKTOP, RESIZABLE, Video, video
from .x11 import SdlX11

_QUIT, _WINDOW, _KEY_DOWN, _KEY_UP, _MOTION, _BUTTON_DOWN, _BUTTON_UP = 0x100, 0x200, 0x300, 0x301, 0x400, 0x401, 0x402
_TEXT, _WHEEL = 0x303, 0x403
_LEAVE, _FOCUS_GAINED, _FOCUS_LOST, _CLOSE = 11, 12, 13, 14
_SHOWN = {1: True, 2: False, 7: False, 8: True, 9: True}  # shown, hidden, minimised, maximised and restored
_RGBA_BYTES = 0x16762004  # SDL_PIXELFORMAT_ABGR8888, on a little-endian machine
_MOUSE = {1: "mouse_left", 2: "mouse_middle", 3: "mouse_right"}
_EVENT = struct.Struct("=I8xB3xIii28x")  # SDL_Event: its type; what a window's is; a key or a button; x and y
_open: "WeakSet[SdlWindow]" = WeakSet()


class SdlWindow:
    """SDL reports a finger as the left mouse button."""

    def __init__(self, title: str, size: tuple[int, int], scale: int, listener: Listener) -> None:
        if _open:  # a process has one queue of events
            raise NoWindowError("SDL shows one game at a time, and another is open or has lost its display")
        self._sdl, self._size, self._listener, self._held = load(), size, listener, Held(listener)
        self._event = ctypes.create_string_buffer(_EVENT.size)
        with ExitStack() as undo:
            if os.environ.get("DISPLAY"):  # outermost, as errors still arrive while SDL disconnects
                with suppress(OSError):  # no Xlib
                    undo.enter_context(on_x_error(self._x_error))
            self._is_open = False
            started = undo.enter_context(video())
            self._has_desktop = started.has_desktop
            self.fullscreen = scale == FULL_SCREEN or not started.has_desktop
            self._open_window(started, title, scale, undo)
            self._x11 = SdlX11(self._sdl, self._window, self._held) if started.driver == "x11" else None
            self._sdl.StopTextInput()  # an input method would keep letters for itself
            self._sdl.ShowCursor(started.has_desktop)
            undo.enter_context(self._sdl.started(PADS))
            self._pads = SdlPads(self._sdl, listener)
            self.rumble = self._pads.rumble
            undo.callback(self._pads.close)
            self._undo, self._is_open = undo.pop_all(), True
        _open.add(self)

    def _open_window(self, started: Video, title: str, scale: int, undo: ExitStack) -> None:
        self._windowed = opening_size(self._size, scale or 2, started.size)
        size = started.size if self.fullscreen else self._windowed
        flags = FULLSCREEN_DESKTOP * self.fullscreen | RESIZABLE * started.has_desktop
        self.context = started.new_gl_window(title, size, flags)  # which the GL renderer shares
        self._window = self.context.window if self.context else started.new_window(title, size, flags)
        undo.callback(self._sdl.DestroyWindow, self._window)
        self._presenter: Presenter | Canvas
        if self.context is None:
            if on_x11 := started.driver == "x11":  # OpenGL has just failed
                self._sdl.SetHint(b"SDL_FRAMEBUFFER_ACCELERATION", b"0")
            self._presenter = Canvas(self._sdl, self._window, self._size, accelerated=not on_x11)
        else:
            undo.callback(self.context.close)
            self._sdl.GL_SetSwapInterval(1)
            self._presenter = Presenter(self.context, self._size)
        undo.callback(self._presenter.close)

    def _x_error(self) -> None:
        if self._is_open:  # before, it is a GL context that was refused
            self._listener.close_requested()

    @property
    def _lost(self) -> bool:
        return self._x11 is not None and self._x11.connection.lost

    def poll(self) -> None:
        while not self._lost and self._sdl.PollEvent(self._event):
            self._handle(*_EVENT.unpack(self._event))
        self._pads.poll()
        if self._lost:
            self._listener.close_requested()
        elif self._x11 is not None:
            self._x11.release_adopted_keys()

    def _handle(self, kind: int, change: int, code: int, x: int, y: int) -> None:
        if kind in (_KEY_DOWN, _KEY_UP):
            self._held.set(code, USB.get(code), kind == _KEY_DOWN)
        elif kind in (_BUTTON_DOWN, _BUTTON_UP):
            button = _MOUSE.get(code & 0xFF)
            self._held.set(button, button, kind == _BUTTON_DOWN)
            self._point_at(x, y)
        elif kind == _MOTION:
            self._point_at(x, y)
            self._listener.mouse_moved(*struct.unpack_from("=ii", self._event, 28))
        elif kind == _WHEEL:
            self._listener.wheel(x)  # its y lies where the others have x
        elif kind == _TEXT:
            self._listener.text(self._event.raw[12:44].partition(b"\0")[0].decode(errors="replace"))
        elif (kind, change) == (_WINDOW, _LEAVE):
            self._listener.hover(None)
        elif kind == _WINDOW and change in _SHOWN:
            self._listener.shown(_SHOWN[change])
        elif (kind, change) == (_WINDOW, _FOCUS_LOST):  # the releases would go to another window
            self._held.let_go()
            self._listener.pointer(None)
        elif (kind, change) == (_WINDOW, _FOCUS_GAINED) and self._x11 is not None:
            self._x11.adopt_keys()
        elif kind == _QUIT or (kind, change) == (_WINDOW, _CLOSE):
            self._listener.close_requested()
        else:
            self._pads.handle(self._event.raw)

    def _window_size(self) -> tuple[int, int]:
        width, height = ctypes.c_int(), ctypes.c_int()
        self._sdl.GetWindowSize(self._window, ctypes.byref(width), ctypes.byref(height))
        return width.value, height.value

    def _point_at(self, x: int, y: int) -> None:
        at = pixel_at(x + 0.5, y + 0.5, self._size, fit(self._size, self._window_size(), fills=self.fullscreen))
        self._listener.hover(at)
        self._listener.pointer(at if "mouse_left" in self._held.controls else None)

    def set_fullscreen(self, on: bool) -> None:
        if on == self.fullscreen or self._lost or not self._has_desktop:
            return
        self._windowed = self._window_size() if on else self._windowed
        if not self._sdl.SetWindowFullscreen(self._window, FULLSCREEN_DESKTOP * on):
            self.fullscreen = on
            if not on:
                self._sdl.SetWindowSize(self._window, *self._windowed)

    def set_icon(self, pixels: Array) -> None:
        height, width, _ = pixels.shape
        address = ctypes.c_void_p(pixels.address)
        surface = self._sdl.CreateRGBSurfaceWithFormatFrom(address, width, height, 32, pixels.strides[0], _RGBA_BYTES)
        if self._has_desktop and not self._lost:
            self._sdl.SetWindowIcon(self._window, surface)
        self._sdl.FreeSurface(surface)

    def capture_mouse(self, on: bool) -> None:
        if not self._lost:
            self._sdl.SetRelativeMouseMode(on)

    def take_text(self, on: bool) -> None:
        if not self._lost:
            (self._sdl.StartTextInput if on else self._sdl.StopTextInput)()

    def present(self, picture: Renderer | Array) -> None:
        if not self._lost:
            window = self._window_size()
            self._presenter.show(picture, window, fit(self._size, window, fills=self.fullscreen))
            if self.context is not None:
                self._sdl.GL_SwapWindow(self._window)

    def close(self) -> None:
        if self._x11 is None or self._x11.connection.answers():
            _open.discard(self)
            self._undo.close()
        else:  # SDL would wait for ever for its window to go, so nothing of it is freed, even at exit
            self._pads.close()
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))
