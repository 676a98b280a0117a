"""Shows either renderer's picture, scaled crisply, and reads the keyboard, the mouse and pads."""

from typing import Any

import numpy as np
import pyglet
from numpy.typing import NDArray
from pyglet import gl
from pyglet.window import key, mouse

from pyengine.device.backends import Listener, Renderer
from pyengine.device.input import CONTROLS

from ..context import make_current
from ..fitting import fit, pixel_at
from ..gl.objects import delete_name, new_screen
from .held import Held
from .pads import Pads


def _symbol(control: str) -> int | None:
    """pyglet calls "left_shift" LSHIFT and "1" _1."""
    name = control.replace("left_", "l").replace("right_", "r").upper()
    symbol: int | None = getattr(key, f"_{name}" if name.isdigit() else name, None)
    return symbol


_KEYS = {symbol: control for control in CONTROLS if (symbol := _symbol(control)) is not None}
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
        self._surface.dispatch_events()
        for _ in range(2):  # pads are served here, and one call may serve only the window
            pyglet.app.platform_event_loop.step(0)

    def present(self, picture: Renderer | NDArray[np.uint8]) -> None:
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

    def _uploaded(self, picture: Renderer | NDArray[np.uint8]) -> int:
        self._upload = self._upload or new_screen(self._size)
        pixels = picture if isinstance(picture, np.ndarray) else picture.read()
        gl.glBindTexture(gl.GL_TEXTURE_2D, self._upload[1])
        gl.glPixelStorei(gl.GL_UNPACK_ROW_LENGTH, pixels.strides[0] // 4)
        gl.glTexSubImage2D(gl.GL_TEXTURE_2D, 0, 0, 0, *self._size, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.ctypes.data)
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
        ratio = window[0] / self._surface.width  # above 1 on a dense display
        self._listener.pointer(pixel_at((x + 0.5) * ratio, window[1] - (y + 0.5) * ratio, self._size, window))

    # pyglet's events. Returning True keeps its own handlers, which close the window, from running.

    def on_key_press(self, symbol: int, modifiers: int) -> bool:
        self._held.set(_KEYS.get(symbol), True)
        return True

    def on_key_release(self, symbol: int, modifiers: int) -> None:
        self._held.set(_KEYS.get(symbol), False)

    def on_mouse_press(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._held.set(_MOUSE.get(button), True)
        self.on_mouse_drag(x, y, 0, 0, button, modifiers)

    def on_mouse_drag(self, x: float, y: float, dx: float, dy: float, buttons: int, modifiers: int) -> None:
        if buttons & mouse.LEFT:
            self._point_at(x, y)

    def on_mouse_release(self, x: float, y: float, button: int, modifiers: int) -> None:
        self._held.set(_MOUSE.get(button), False)
        if button == mouse.LEFT:
            self._listener.pointer(None)

    def on_deactivate(self) -> None:
        """The releases would go to another window."""
        self._held.let_go()
        self._listener.pointer(None)

    def on_close(self) -> bool:
        self._listener.close_requested()
        return True
