"""The controls that one device holds down."""

from pyengine.device.backends import Listener


class Held:
    """Tells the listener of changes only, so a key that repeats is pressed once."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.controls: set[str] = set()

    def set(self, control: str | None, down: bool) -> None:
        """None is a key or button that the engine has no name for."""
        if control is not None and down != (control in self.controls):
            self.controls ^= {control}
            self._listener.control(control, down)

    def let_go(self) -> None:
        for control in tuple(self.controls):
            self.set(control, False)
