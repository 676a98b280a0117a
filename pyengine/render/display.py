"""A game's window and renderer, and what the player does in that window."""

from collections.abc import Callable

from pyengine.device.backends import Listener, Window, open_renderer
from pyengine.input.controls import Input
from pyengine.render.screen_layout import Layout


class Display:
    """The window's listener. Unless a game binds them, the keys in `shortcuts` are the engine's."""

    def __init__(
        self,
        layout: Layout,
        renderer: str,
        *,
        or_software: bool,
        title: str | None,
        window_scale: int,
        controls: Input,
        quit_game: Callable[[], None],
        open_window: Callable[[str, tuple[int, int], int, Listener], Window],
    ) -> None:
        """With no title there is no window."""
        self._input, self.close_requested = controls, quit_game
        self.shortcuts: dict[str, Callable[[], None]] = {"escape": quit_game}
        self.layout, self.pixels_a_unit, self.closed = layout, 1, False
        self._pointer: tuple[float, float] | None = None
        self._pointer_is_new = False
        self.window: Window | None = None if title is None else open_window(title, layout.whole, window_scale, self)
        try:
            self.renderer = open_renderer(renderer, layout.sizes, self.window, or_software=or_software)
        except BaseException:
            if self.window is not None:
                self.window.close()
            raise

    def present(self) -> None:
        if self.window is not None:
            alone = len(self.layout.sizes) == 1
            self.window.present(self.renderer if alone else self.layout.whole_picture(self.renderer.read))

    def control(self, name: str, down: bool) -> None:
        if not self._input._feed(name, down) and down and name in self.shortcuts:
            self.shortcuts[name]()

    def stick(self, x: float, y: float) -> None:
        self._input.stick = (x, y)

    def pointer(self, at: tuple[float, float] | None) -> None:
        self._touch(None if at is None else self.layout.touched(*at))

    def _touch(self, at: tuple[float, float] | None) -> None:
        """A click that is over before any tick has seen it is held for one, so that it has a place."""
        self._pointer_is_new |= self._pointer is None and at is not None
        self._pointer = at
        if at is not None:
            self._input.touch = (at[0] / self.pixels_a_unit, at[1] / self.pixels_a_unit)
        elif not self._pointer_is_new:
            self._input.touch = None

    def after_tick(self) -> None:
        if self._pointer_is_new:
            self._pointer_is_new = False
            self._touch(self._pointer)

    def close(self) -> None:
        self.closed = True
        try:
            self.renderer.close()
        finally:
            if self.window is not None:
                self.window.close()
