"""Turns a pad's events into the engine's controls, and reads pads through pyglet."""

from typing import Any

from pyengine.device.backends import Listener

from .held import Held

_BUTTONS = {
    "a": "pad_a", "b": "pad_b", "x": "pad_x", "y": "pad_y", "start": "pad_start", "back": "pad_select",
    "leftshoulder": "pad_l", "rightshoulder": "pad_r", "lefttrigger": "pad_zl", "righttrigger": "pad_zr",
}  # fmt: skip
_DEAD_ZONE = 0.15
_PUSHED = 0.5


def _live_part(value: float) -> float:
    return max(abs(value) - _DEAD_ZONE, 0) / (1 - _DEAD_ZONE) * (1 if value > 0 else -1)


class PadEvents:
    """Named as pyglet's `Controller.push_handlers` needs."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self.held = Held(listener)

    def _set_directions(self, prefix: str, vector: Any) -> None:
        for name, amount in (("right", vector.x), ("left", -vector.x), ("up", vector.y), ("down", -vector.y)):
            self.held.set(prefix + name, amount > _PUSHED)

    def on_button_press(self, controller: Any, button: str) -> None:
        self.held.set(_BUTTONS.get(button), True)

    def on_button_release(self, controller: Any, button: str) -> None:
        self.held.set(_BUTTONS.get(button), False)

    def on_trigger_motion(self, controller: Any, trigger: str, amount: float) -> None:
        self.held.set(_BUTTONS.get(trigger), amount > _PUSHED)

    def on_dpad_motion(self, controller: Any, vector: Any) -> None:
        self._set_directions("pad_", vector)

    def on_stick_motion(self, controller: Any, stick: str, vector: Any) -> None:
        if stick == "leftstick":
            self._listener.stick(_live_part(vector.x), _live_part(vector.y))
        else:
            self._set_directions("pad_cstick_", vector)

    def let_go(self) -> None:
        self.held.let_go()
        self._listener.stick(0, 0)


class Pads:
    """Every controller that is plugged in, now or later."""

    def __init__(self, listener: Listener) -> None:
        import pyglet.input

        self._events = PadEvents(listener)
        self._open: list[Any] = []
        self._unopened = (OSError, pyglet.input.DeviceException)
        try:
            self._manager = pyglet.input.ControllerManager()
        except OSError:  # this machine has no /dev/input
            self._manager = None
            return
        self._manager.push_handlers(self)
        for controller in self._manager.get_controllers():
            self.on_connect(controller)

    def on_connect(self, controller: Any) -> None:
        try:
            controller.open()
        except self._unopened:
            return
        controller.push_handlers(self._events)
        self._open.append(controller)

    def on_disconnect(self, controller: Any) -> None:
        if controller in self._open:
            self._open.remove(controller)
            self._events.let_go()

    def close(self) -> None:
        for controller in self._open:
            controller.remove_handlers(self._events)
            controller.close()
        if self._manager is not None:
            self._manager.remove_handlers(self)
