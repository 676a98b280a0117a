"""Turns a window's events into the game's controls. A new kind of device reports here, through its window."""

from collections.abc import Callable

from pyengine.core.base.vectors import Vec2
from pyengine.input.controls import Controls

Pixel = tuple[float, float]


class WindowEvents:
    """The window's `Listener`. Unless a game binds them, the keys in `shortcuts` are the engine's."""

    def __init__(
        self, controls: Controls, touched: Callable[[float, float], Pixel | None], stop: Callable[[], None]
    ) -> None:
        """`touched` gives the pixel of the touch screen that lies under a point of the window."""
        self._controls, self._touched, self.close_requested = controls, touched, stop
        self.shortcuts: dict[str, Callable[[], None]] = {"escape": stop}
        self.pixels_a_unit, self.click_is_unseen = 1, False
        self._pointer: Pixel | None = None

    def control(self, name: str, down: bool) -> None:
        if not self._controls.feed(name, down) and down and name in self.shortcuts:
            self.shortcuts[name]()

    def stick(self, x: float, y: float) -> None:
        self._controls.set_stick(x, y)

    def pointer(self, at: Pixel | None) -> None:
        self._touch(None if at is None else self._touched(*at))

    def _touch(self, at: Pixel | None) -> None:
        """A click that is over before any tick has seen it is held for one, so that it has a place."""
        self.click_is_unseen |= self._pointer is None and at is not None
        self._pointer = at
        if at is not None:
            self._controls.set_touch(Vec2(at[0] / self.pixels_a_unit, at[1] / self.pixels_a_unit))
        elif not self.click_is_unseen:
            self._controls.set_touch(None)

    def click_was_seen(self) -> None:
        self.click_is_unseen = False
        self._touch(self._pointer)
