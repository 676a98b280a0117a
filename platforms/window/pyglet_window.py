"""Shows either renderer's picture, scaled crisply, and reads the keyboard, the mouse and pads."""

from typing import Any

from pyglet import gl
from pyglet.window import key, mouse

from pyengine.core.base.arrays import Array
from pyengine.device.backends import Listener, Renderer

from ..context import make_current
from ..gl.objects import delete_name, new_screen
from ..letterbox import fit, pixel_at
from .held_controls import Held
from .pads import Pads

# macOS and Windows tell of these apart from other keys.
_MODIFIERS = {
    key.LSHIFT: "left_shift", key.RSHIFT: "right_shift", key.LCTRL: "left_ctrl", key.RCTRL: "right_ctrl",
    key.LOPTION: "left_alt", key.ROPTION: "right_alt",
}  # fmt: skip
_MOUSE = {mouse.LEFT: "mouse_left", mouse.MIDDLE: "mouse_middle", mouse.RIGHT: "mouse_right"}


class PygletWindow:
    def __init__(self, surface: Any, api: str, size: tuple[int, int], listener: Listener) -> None:
        self.context = surface, api  # which the GL renderer shares
        self._surface, self._size, self._listener = surface, size, listener
        self._held = Held(listener)
        self._upload: tuple[int, int] | None = None  # a framebuffer and a texture, for pixels from memory
        self._pads = Pads(listener)
        surface.push_handlers(self)

    def poll(self) -> None:
        if not self._surface.lost:
            self._surface.poll()
        if self._surface.lost:
            self._listener.close_requested()

    def present(self, picture: Renderer | Array) -> None:
        if self._surface.lost:
            return
        make_current(self._surface)
        source = getattr(picture, "framebuffer", None) or self._uploaded(picture)
        window = self._surface.get_framebuffer_size()
        left, top, width, height = fit(self._size, window)
        gl.glBindFramebuffer(gl.GL_DRAW_FRAMEBUFFER, 0)
        gl.glBindFramebuffer(gl.GL_READ_FRAMEBUFFER, source)
        if (width, height) != tuple(window):
            gl.glClearColor(0, 0, 0, 1)
            gl.glClear(gl.GL_COLOR_BUFFER_BIT)
        top = window[1] - top  # the source's first row is the top one
        sampling = gl.GL_NEAREST if width >= self._size[0] else gl.GL_LINEAR
        gl.glBlitFramebuffer(0, 0, *self._size, left, top, left + width, top - height, gl.GL_COLOR_BUFFER_BIT, sampling)
        self._surface.flip()

    def _uploaded(self, picture: Renderer | Array) -> int:
        self._upload = self._upload or new_screen(self._size)
        pixels = picture if isinstance(picture, Array) else picture.read()
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._upload[1])
        gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, pixels.strides[0] // 4)
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.address)
        gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, 0)
        return self._upload[0]

    def close(self) -> None:
        make_current(self._surface)
        if self._upload is not None:
            delete_name(gl.glDeleteFramebuffers, self._upload[0])
            delete_name(gl.glDeleteTextures, self._upload[1])
        self._pads.close()
        self._surface.remove_handlers(self)
        self._surface.close()

    def _point_at(self, x: float, y: float) -> None:
        window = self._surface.get_framebuffer_size()
        ratio = window[0] / max(self._surface.width, 1)  # above 1 on a dense display
        self._listener.pointer(pixel_at((x + 0.5) * ratio, window[1] - (y + 0.5) * ratio, self._size, window))

    # pyglet's events. Returning True keeps its own handlers, which close the window, from running.

    def on_key(self, code: int, control: str | None, down: bool) -> None:
        self._held.set(code, control, down)

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._held.press(_MODIFIERS.get(symbol), _MODIFIERS.get(symbol))
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.release(_MODIFIERS.get(symbol))

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._held.press(_MOUSE.get(button), _MOUSE.get(button))
        self.on_mouse_drag(x, y, 0, 0, button, modifiers)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        if buttons & mouse.LEFT:
            self._point_at(x, y)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._held.release(_MOUSE.get(button))
        if button == mouse.LEFT:
            self._listener.pointer(None)

    def on_deactivate(self) -> None:
        """The releases would go to another window."""
        self._held.let_go()
        self._listener.pointer(None)

    def on_close(self) -> bool:
        self._listener.close_requested()
        return True
