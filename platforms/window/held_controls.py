"""The controls that a window's keys, or its pads, hold down."""

from collections.abc import Hashable

from pyengine.device.backends import Listener


class Held:
    """Tells the listener of changes only: a key that repeats is pressed once, and so is a control with two keys."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.controls: dict[Hashable, str] = {}  # by the key or button that holds each

    def press(self, source: Hashable, control: str | None) -> None:
        """None is a key or button that the engine has no name for."""
        if control is not None and source not in self.controls:
            is_new = control not in self.controls.values()
            self.controls[source] = control
            if is_new:
                self._listener.control(control, True)

    def release(self, source: Hashable) -> None:
        """Whatever it pressed, even if the layout has changed since."""
        control = self.controls.pop(source, None)
        if control is not None and control not in self.controls.values():
            self._listener.control(control, False)

    def set(self, source: Hashable, control: str | None, down: bool) -> None:
        if down:
            self.press(source, control)
        else:
            self.release(source)

    def let_go(self) -> None:
        for source in tuple(self.controls):
            self.release(source)
