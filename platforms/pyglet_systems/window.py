"""Shows either renderer's picture, scaled crisply, and reads the keyboard, the mouse and pads."""

from pyglet.window import key, mouse

from pyengine.core.base.arrays import Array
from pyengine.device.backends import Listener, Renderer

from ..gl.presenter import Presenter
from ..letterbox import fit, pixel_at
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

    def _point_at(self, x: float, y: float) -> None:
        window = self._surface.get_framebuffer_size()
        ratio = window[0] / max(self._surface.width, 1)  # above 1 on a dense display
        place = fit(self._size, window, fills=self._surface.fullscreen)
        self._listener.pointer(pixel_at((x + 0.5) * ratio, window[1] - (y + 0.5) * ratio, self._size, place))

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
