"""Shows the software renderer's picture through SDL's own renderer, where there is no GL context."""

from ctypes import c_int, c_void_p

from pyengine.core.base.arrays import Array
from pyengine.device.backends import Renderer

from .library import Handle, Sdl

_SOFTWARE, _VSYNC, _STREAMING = 0x1, 0x4, 1
_RGBX_BYTES = 0x16561804  # SDL_PIXELFORMAT_XBGR8888, on a little-endian machine


class Canvas:
    def __init__(self, sdl: Sdl, window: Handle, size: tuple[int, int], *, accelerated: bool) -> None:
        self._sdl, self._size = sdl, size
        self._renderer = sdl.made(sdl.CreateRenderer(window, -1, _VSYNC if accelerated else _SOFTWARE))
        self._texture = sdl.CreateTexture(self._renderer, _RGBX_BYTES, _STREAMING, *size)
        if not self._texture:
            failure = sdl.failure()
            self.close()
            raise failure

    def show(self, picture: Renderer | Array, window: tuple[int, int], place: tuple[int, int, int, int]) -> None:
        sdl, pixels = self._sdl, picture if isinstance(picture, Array) else picture.read()
        sdl.SetTextureScaleMode(self._texture, bool(place[2] % self._size[0]))  # smooth, unless it is a whole multiple
        sdl.UpdateTexture(self._texture, None, c_void_p(pixels.address), pixels.strides[0])
        sdl.RenderClear(self._renderer)
        sdl.RenderCopy(self._renderer, self._texture, None, (c_int * 4)(*place))
        sdl.RenderPresent(self._renderer)

    def close(self) -> None:
        self._sdl.DestroyRenderer(self._renderer)  # and its textures
