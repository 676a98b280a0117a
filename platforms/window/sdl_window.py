"""Shows the software renderer's picture through SDL, which needs neither X11 nor desktop OpenGL."""

import atexit
import ctypes
import os
from contextlib import ExitStack, suppress
from weakref import WeakSet

import pygame
from pygame import Window
from pygame._sdl2 import video

from pyengine.core.base.arrays import Array
from pyengine.device.backends import Listener, Renderer
from pyengine.errors import NoWindowError
from pyengine.input.keys import CONTROLS

from ..letterbox import fit, opening_size, pixel_at
from ..library_output import without_chatter
from ..xlib import on_x_error
from .held_controls import Held
from .sdl_pads import SdlPads
from .sdl_x11 import SdlX11

_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")  # SDL falls back on these, and they show nothing
_CONSOLE_DRIVERS = ("kmsdrm", "mali", "rpi", "vivante")  # the window is the whole display
_HINTS = {"SDL_NO_SIGNAL_HANDLERS": "1", "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1"}


def _scan_code(control: str) -> int | None:
    """pygame calls the place of "a" KSCAN_A, of "left_shift" KSCAN_LSHIFT and of "enter" KSCAN_RETURN."""
    name = control.replace("left_", "l").replace("right_", "r").replace("enter", "return")
    return getattr(pygame, f"KSCAN_{name.upper()}", None)


_KEYS = {code: control for control in CONTROLS if (code := _scan_code(control)) is not None}
_KEYS[pygame.KSCAN_KP_ENTER] = "enter"
_MOUSE = {pygame.BUTTON_LEFT: "mouse_left", pygame.BUTTON_MIDDLE: "mouse_middle", pygame.BUTTON_RIGHT: "mouse_right"}
_open: "WeakSet[SdlWindow]" = WeakSet()


class SdlWindow:
    """SDL reports a finger as the left mouse button."""

    def __init__(self, title: str, size: tuple[int, int], scale: int, listener: Listener) -> None:
        if _open:  # a process has one queue of events
            raise NoWindowError("SDL shows one game at a time, and another is open or has lost its display")
        self._size, self._listener, self._held = size, listener, Held(listener)
        self._textures: dict[bool, video.Texture] = {}  # by whether it is smoothed
        for name, value in _HINTS.items():
            os.environ.setdefault(name, value)
        try:
            with ExitStack() as undo:
                if os.environ.get("DISPLAY"):  # outermost, as errors still arrive while SDL disconnects
                    with suppress(OSError):  # no Xlib
                        undo.enter_context(on_x_error(listener.close_requested))
                undo.callback(pygame.display.quit)
                if (driver := _start_video()) == "x11":
                    os.environ.setdefault("SDL_FRAMEBUFFER_ACCELERATION", "0")  # OpenGL may just have failed
                self._window = _new_window(title, size, scale, whole_display=driver in _CONSOLE_DRIVERS)
                undo.callback(self._window.destroy)
                self._x11 = SdlX11(self._window, self._held) if driver == "x11" else None
                pygame.key.stop_text_input()  # an input method would keep letters for itself
                self._canvas = video.Renderer(self._window, accelerated=0 if driver == "x11" else -1, vsync=True)
                undo.callback(delattr, self, "_canvas")  # each must go before what it belongs to
                undo.callback(self._textures.clear)
                self._pads = SdlPads(listener)
                undo.callback(self._pads.close)
                self._undo = undo.pop_all()
        except RuntimeError as error:  # the base of pygame's two kinds of error
            raise NoWindowError(f"SDL failed ({error})") from error
        _open.add(self)

    @property
    def _lost(self) -> bool:
        return self._x11 is not None and self._x11.connection.lost

    def poll(self) -> None:
        if not self._lost:
            self._handle_events()
        if self._lost:
            self._listener.close_requested()
        elif self._x11 is not None:
            self._x11.release_adopted_keys()

    def _handle_events(self) -> None:
        for event in pygame.event.get():
            if event.type in (pygame.KEYDOWN, pygame.KEYUP):
                self._held.set(event.scancode, _KEYS.get(event.scancode), event.type == pygame.KEYDOWN)
            elif event.type in (pygame.MOUSEBUTTONDOWN, pygame.MOUSEBUTTONUP):
                button = _MOUSE.get(event.button)
                self._held.set(button, button, event.type == pygame.MOUSEBUTTONDOWN)
                self._point_at(*event.pos)
            elif event.type == pygame.MOUSEMOTION:
                self._point_at(*event.pos)
            elif event.type == pygame.WINDOWFOCUSLOST:  # the releases would go to another window
                self._held.let_go()
                self._listener.pointer(None)
            elif event.type == pygame.WINDOWFOCUSGAINED and self._x11 is not None:
                self._x11.adopt_keys()
            elif event.type in (pygame.QUIT, pygame.WINDOWCLOSE):
                self._listener.close_requested()
            else:
                self._pads.handle(event)

    def _point_at(self, x: int, y: int) -> None:
        down = "mouse_left" in self._held.controls
        self._listener.pointer(pixel_at(x + 0.5, y + 0.5, self._size, self._window.size) if down else None)

    def present(self, picture: Renderer | Array) -> None:
        if self._lost:
            return
        pixels = (picture if isinstance(picture, Array) else picture.read()).packed()
        place = fit(self._size, self._window.size)
        texture = self._texture(smooth=place[2] < self._size[0])
        texture.update(pygame.image.frombuffer(pixels, self._size, "RGBX"))
        self._canvas.clear()
        texture.draw(dstrect=place)
        self._canvas.present()

    def _texture(self, *, smooth: bool) -> video.Texture:
        if smooth not in self._textures:
            quality = video.SCALEQUALITY_LINEAR if smooth else video.SCALEQUALITY_NEAREST
            self._textures[smooth] = video.Texture(self._canvas, self._size, streaming=True, scale_quality=quality)
        return self._textures[smooth]

    def close(self) -> None:
        if self._x11 is None or self._x11.connection.answers():
            _open.discard(self)
            self._undo.close()
        else:  # SDL would wait for ever for its window to go, so nothing of it is freed, even at exit
            self._pads.close()
            atexit.unregister(pygame.quit)
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(self))


def _start_video() -> str:
    """Returns the name of SDL's driver."""
    with without_chatter():
        pygame.display.init()
    if (driver := pygame.display.get_driver().lower()) in _UNSEEN_DRIVERS:
        raise NoWindowError(f"SDL finds no screen (only its {driver!r} driver)")
    return driver


def _new_window(title: str, size: tuple[int, int], scale: int, *, whole_display: bool) -> Window:
    monitor = pygame.display.get_desktop_sizes()[0]
    if not whole_display:
        return Window(title, opening_size(size, scale, monitor), resizable=True)
    pygame.mouse.set_visible(False)
    return Window(title, monitor, fullscreen_desktop=True)
