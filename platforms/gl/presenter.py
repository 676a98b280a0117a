"""Copies either renderer's picture to a window that has a GL context."""

from pyengine.core.base.arrays import Array
from pyengine.device.backends import Renderer

from . import api
from .api import Context


class Presenter:
    def __init__(self, context: Context, size: tuple[int, int]) -> None:
        self._context, self._gl, self._size = context, context.gl, size
        self._upload: tuple[int, int] | None = None  # a framebuffer and a texture, for pixels from memory

    def show(self, picture: Renderer | Array, window: tuple[int, int], place: tuple[int, int, int, int]) -> None:
        """`place` is as `letterbox.fit` gives it. The window still has to swap its buffers."""
        self._context.make_current()
        gl, (left, top, width, height) = self._gl, place
        source = getattr(picture, "framebuffer", None) or self._uploaded(picture)
        gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, 0)
        gl.BindFramebuffer(api.READ_FRAMEBUFFER, source)
        if (width, height) != tuple(window):
            gl.ClearColor(0, 0, 0, 1)
            gl.Clear(api.COLOR_BUFFER_BIT)
        top = window[1] - top  # the source's first row is the top one
        sampling = api.LINEAR if width % self._size[0] else api.NEAREST
        gl.BlitFramebuffer(0, 0, *self._size, left, top, left + width, top - height, api.COLOR_BUFFER_BIT, sampling)

    def _uploaded(self, picture: Renderer | Array) -> int:
        gl = self._gl
        self._upload = self._upload or gl.new_screen(self._size)
        pixels = picture if isinstance(picture, Array) else picture.read()
        gl.BindTexture(api.TEXTURE_2D, self._upload[1])
        gl.PixelStorei(api.UNPACK_ROW_LENGTH, pixels.strides[0] // 4)
        gl.TexSubImage2D(api.TEXTURE_2D, 0, 0, 0, *self._size, api.RGBA, api.UNSIGNED_BYTE, pixels.address)
        gl.PixelStorei(api.UNPACK_ROW_LENGTH, 0)
        return self._upload[0]

    def close(self) -> None:
        self._context.make_current()
        if self._upload is not None:
            self._gl.delete("Framebuffer", self._upload[0])
            self._gl.delete("Texture", self._upload[1])
