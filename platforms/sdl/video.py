"""SDL's display, and windows that have a GL context."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from ctypes import c_int
from functools import cache

from pyengine.errors import NoWindowError, PlatformError

from ..gl.api import Gl, apis_to_try
from ..library_output import without_chatter
from .library import VIDEO, Handle, Sdl, load

FULLSCREEN_DESKTOP, OPENGL, HIDDEN, RESIZABLE = 0x1001, 0x2, 0x8, 0x20

_UNSEEN_DRIVERS = ("offscreen", "dummy", "evdev")  # SDL falls back on these, and they show nothing
_DESKTOP_DRIVERS = ("x11", "wayland", "windows", "cocoa")  # on any other, the window is the whole display
_CENTRED = 0x2FFF0000
_DEPTH_SIZE, _MAJOR_VERSION, _MINOR_VERSION, _CONTEXT_FLAGS, _PROFILE = 6, 17, 18, 20, 21
_APIS = {  # a handheld's desktop GL, if it has one, is a slow translation, so GLES goes first
    "gles": {_PROFILE: 4, _MAJOR_VERSION: 3, _MINOR_VERSION: 0},
    "gl": {_PROFILE: 1, _MAJOR_VERSION: 3, _MINOR_VERSION: 3, _CONTEXT_FLAGS: 2},
}


class Video:
    def __init__(self, sdl: Sdl) -> None:
        self.sdl, self.driver = sdl, sdl.GetCurrentVideoDriver().decode().lower()
        self.has_desktop = self.driver in _DESKTOP_DRIVERS
        mode = (c_int * 8)()  # SDL_DisplayMode: a format, the width, the height, ...
        sdl.GetDesktopDisplayMode(0, mode)
        self.size = mode[1], mode[2]

    def new_window(self, title: str, size: tuple[int, int], flags: int) -> Handle:
        return self.sdl.made(self.sdl.CreateWindow(title.encode(errors="replace"), _CENTRED, _CENTRED, *size, flags))

    def new_gl_window(self, title: str, size: tuple[int, int], flags: int) -> "SdlContext | None":
        """None if no context is good enough for the GL renderer."""
        for api in filter(_APIS.__contains__, apis_to_try(tuple(_APIS))):
            with ExitStack() as undo, without_chatter():
                self.sdl.GL_ResetAttributes()
                undo.callback(self.sdl.GL_ResetAttributes)  # or SDL's own renderer would ask for the same
                for attribute, value in (_APIS[api] | {_DEPTH_SIZE: 0}).items():
                    self.sdl.GL_SetAttribute(attribute, value)
                try:  # hidden until it is known to work, so that no other flashes by
                    window = self.new_window(title, size, flags | OPENGL | HIDDEN)
                    undo.callback(self.sdl.DestroyWindow, window)
                    context = SdlContext(self.sdl, window, api)
                except PlatformError:
                    continue
                if not flags & HIDDEN:
                    self.sdl.ShowWindow(window)
                undo.pop_all()
                return context
        return None


class SdlContext:
    def __init__(self, sdl: Sdl, window: Handle, api: str) -> None:
        self._sdl, self.window, self.api = sdl, window, api
        self._context = sdl.made(sdl.GL_CreateContext(window))
        self.gl = Gl(lambda name: sdl.GL_GetProcAddress(name.encode()).value or 0)
        if self.gl.api_given() != api:
            self.close()
            raise PlatformError("the driver is too old")

    def make_current(self) -> None:
        self._sdl.GL_MakeCurrent(self.window, self._context)

    def close(self) -> None:
        self._sdl.GL_DeleteContext(self._context)


@contextmanager
def video() -> Iterator[Video]:
    sdl = load()
    with sdl.started(VIDEO):
        if (started := Video(sdl)).driver in _UNSEEN_DRIVERS:
            raise NoWindowError(f"SDL finds no screen (only its {started.driver!r} driver)")
        yield started


def display_size() -> tuple[int, int]:
    with video() as started:
        return started.size


@cache
def _hidden_window() -> tuple[SdlContext, ExitStack]:
    """It lasts as long as the process, and all headless games share it: a display with no desktop has only one."""
    with ExitStack() as undo:
        started = undo.enter_context(video())
        if (context := started.new_gl_window("", started.size, HIDDEN)) is None:
            raise PlatformError("OpenGL is not available (SDL finds neither GLES 3.0 nor OpenGL 3.3)")
        return context, undo.pop_all()


def hidden_context() -> SdlContext:
    first = _hidden_window()[0]
    return SdlContext(load(), first.window, first.api)
