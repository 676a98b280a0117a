"""Shows either renderer's picture, scaled crisply, and reads the keyboard, the mouse and pads."""

from typing import Any

from pyglet.image import ImageData
from pyglet.window import key, mouse

from pyengine.core.base.arrays import Array
from pyengine.device.backends import Listener, Renderer

from ..gl.presenter import Presenter
from ..letterbox import fit, opening_size, pixel_at
from ..window.held_controls import Held
from .context import PygletContext
from .pads import Pads

# macOS and Windows tell of these apart from other keys.
_MODIFIERS = {
    key.LSHIFT: "left_shift", key.RSHIFT: "right_shift", key.LCTRL: "left_ctrl", key.RCTRL: "right_ctrl",
    key.LOPTION: "left_alt", key.ROPTION: "right_alt",
}  # fmt: skip
_MOUSE = {mouse.LEFT: "mouse_left", mouse.MIDDLE: "mouse_middle", mouse.RIGHT: "mouse_right"}


class PygletWindow:
    def __init__(self, context: PygletContext, size: tuple[int, int], listener: Listener) -> None:
        self.context = context  # which the GL renderer shares
        self._surface, self._size, self._listener = context.surface, size, listener
        self._held, self._presenter, self._pads = Held(listener), Presenter(context, size), Pads(listener)
        self.rumble, self._icon = self._pads.rumble, list[Any]()
        self._surface.push_handlers(self)

    def poll(self) -> None:
        if not self._surface.lost:
            self._surface.poll()
        if self._surface.lost:
            self._listener.close_requested()

    def present(self, picture: Renderer | Array) -> None:
        if not self._surface.lost:
            window = self._surface.get_framebuffer_size()
            self._presenter.show(picture, window, fit(self._size, window, fills=self._surface.fullscreen))
            self._surface.flip()

    def close(self) -> None:
        self._presenter.close()
        self._pads.close()
        self._surface.remove_handlers(self)
        self._surface.close()

    @property
    def fullscreen(self) -> bool:
        return bool(self._surface.fullscreen)

    def set_fullscreen(self, on: bool) -> None:
        if on == self.fullscreen or self._surface.lost:
            return
        self.on_deactivate()  # X11 gets a new window, which hears of no release
        if not on and self._surface._windowed_size is None:  # it began in full screen
            self._surface._windowed_size = opening_size(self._size, 2, self._surface.monitor_size())
        self._surface.set_fullscreen(on)
        self._surface.switch_to()
        self._surface.set_icon(*self._icon)

    def set_icon(self, pixels: Array) -> None:
        height, width, _ = pixels.shape
        self._icon = [ImageData(width, height, "RGBA", pixels.tobytes(), -4 * width)]
        if not self._surface.lost:
            self._surface.set_icon(*self._icon)

    def take_text(self, on: bool) -> None:
        self._surface.takes_text = on

    def capture_mouse(self, on: bool) -> None:
        if not self._surface.lost:
            self._surface.set_exclusive_mouse(on)

    def _pixel_at(self, x: float, y: float) -> tuple[int, int] | None:
        window = self._surface.get_framebuffer_size()
        ratio = window[0] / max(self._surface.width, 1)  # above 1 on a dense display
        place = fit(self._size, window, fills=self._surface.fullscreen)
        return pixel_at((x + 0.5) * ratio, window[1] - (y + 0.5) * ratio, self._size, place)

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
        self.on_mouse_motion(x, y, dx, dy)
        if buttons & mouse.LEFT:
            self._listener.pointer(self._pixel_at(x, y))

    def on_mouse_motion(self, x: float, y: float, dx: float, dy: float) -> None:
        self._listener.hover(self._pixel_at(x, y))
        self._listener.mouse_moved(dx, -dy)

    def on_mouse_enter(self, x: float, y: float) -> None:
        self._listener.hover(self._pixel_at(x, y))

    def on_mouse_leave(self, x: float, y: float) -> None:
        self._listener.hover(None)

    def on_mouse_scroll(self, x: float, y: float, across: float, up: float) -> None:
        self._listener.wheel(up)

    def on_text(self, text: str) -> None:
        self._listener.text("".join(filter(str.isprintable, text)))

    def on_hide(self) -> None:
        self._listener.shown(False)

    def on_show(self) -> None:
        self._listener.shown(True)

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
