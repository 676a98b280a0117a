"""Loads SDL 2 at run time. A handheld's firmware has its own, patched for its display, and no other would do."""

import ctypes
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from pyengine.errors import NoWindowError

from ..library_output import without_chatter

AUDIO, VIDEO, PADS = 0x10, 0x20, 0x2000

_OLDEST = (2, 0, 14)
_SYSTEMS = {"win32": "SDL2.dll", "darwin": "libSDL2-2.0.0.dylib"}.get(sys.platform, "libSDL2-2.0.so.0")
_EXTRAS = {"win32": "SDL2.dll", "darwin": "SDL2.framework/SDL2"}.get(sys.platform, "libSDL2-2.0.so")
_HINTS = {"SDL_NO_SIGNAL_HANDLERS": "1", "SDL_JOYSTICK_ALLOW_BACKGROUND_EVENTS": "1"}


class Handle(ctypes.c_void_p):
    """ctypes would turn a plain pointer into an int, and then pass only 32 bits of it."""


_RESULTS = {  # the rest give an int, or nothing
    Handle: "CreateRenderer CreateRGBSurfaceWithFormatFrom CreateTexture CreateWindow "
    "GameControllerMappingForDeviceIndex GameControllerOpen GL_CreateContext GL_GetCurrentContext "
    "GL_GetProcAddress JoystickOpen",
    ctypes.c_char_p: "GetCurrentVideoDriver GetError JoystickName",
    ctypes.c_int16: "GameControllerGetAxis",
}


class Sdl:
    """`sdl.Init(...)` calls SDL_Init."""

    def __init__(self, path: str) -> None:
        self._library, version = ctypes.CDLL(path), (ctypes.c_uint8 * 3)()
        self.GetVersion(version)
        self.version = tuple(version)

    def __getattr__(self, name: str) -> Any:
        function = vars(self)[name] = getattr(self._library, f"SDL_{name}")
        function.restype = next((kind for kind, names in _RESULTS.items() if name in names.split()), ctypes.c_int)
        return function

    def failure(self) -> NoWindowError:
        return NoWindowError(f"SDL failed ({self.GetError().decode(errors='replace')})")

    def made(self, handle: Handle) -> Handle:
        if not handle:
            raise self.failure()
        return handle

    @contextmanager
    def started(self, subsystem: int) -> Iterator[None]:
        """SDL counts how often each is started."""
        with without_chatter():
            if self.InitSubSystem(subsystem):
                raise self.failure()
        try:
            yield
        finally:
            self.QuitSubSystem(subsystem)


@cache
def load() -> Sdl:
    """The system's, or else that of the `sdl` extra."""
    extra = find_spec("sdl2dll")
    for path in [_SYSTEMS, *([f"{Path(extra.origin).parent}/dll/{_EXTRAS}"] if extra and extra.origin else [])]:
        with suppress(OSError):
            if (sdl := Sdl(path)).version >= _OLDEST:
                for name, value in _HINTS.items():
                    sdl.SetHint(name.encode(), value.encode())
                return sdl
    raise NoWindowError("SDL 2.0.14 or later is not installed (pip install 'pyengine-handheld[sdl]')")
