"""Turns a pad's events into the engine's controls."""

from collections.abc import Hashable
from typing import Any

from pyengine.device.backends import Listener

_BUTTONS = {
    "a": "pad_a", "b": "pad_b", "x": "pad_x", "y": "pad_y", "start": "pad_start", "back": "pad_select",
    "leftshoulder": "pad_l", "rightshoulder": "pad_r", "lefttrigger": "pad_zl", "righttrigger": "pad_zr",
}  # fmt: skip
_AXES = {"leftstick": 0, "rightstick": 2, "lefttrigger": 4, "righttrigger": 5}
_DEAD_ZONE, _TRIGGER_DEAD_ZONE = 0.15, 0.04
_PUSHED = 0.5


def _live_part(value: float, dead_zone: float = _DEAD_ZONE) -> float:
    return min(max(abs(value) - dead_zone, 0) / (1 - dead_zone), 1) * (-1 if value < -dead_zone else 1)


class PadEvents:
    """Named as pyglet's `Controller.push_handlers` needs."""

    def __init__(self, listener: Listener) -> None:
        self._listener = listener
        self._axes: dict[Hashable, list[float]] = {}

    def set(self, pad: Hashable, control: str | None, down: bool) -> None:
        if control is not None:
            self._listener.pad_control(pad, control, down)

    def _set_directions(self, pad: Hashable, prefix: str, vector: Any) -> None:
        for name, amount in (("right", vector.x), ("left", -vector.x), ("up", vector.y), ("down", -vector.y)):
            self.set(pad, prefix + name, amount > _PUSHED)

    def _set_axes(self, pad: Hashable, part: str, *values: float) -> None:
        axes = self._axes.setdefault(pad, [0.0] * 6)
        axes[_AXES[part] : _AXES[part] + len(values)] = values
        self._listener.pad_axes(pad, (axes[0], axes[1]), (axes[2], axes[3]), (axes[4], axes[5]))

    def on_button_press(self, pad: Hashable, button: str) -> None:
        self.set(pad, _BUTTONS.get(button), True)

    def on_button_release(self, pad: Hashable, button: str) -> None:
        self.set(pad, _BUTTONS.get(button), False)

    def on_trigger_motion(self, pad: Hashable, trigger: str, amount: float) -> None:
        self.set(pad, _BUTTONS.get(trigger), amount > _PUSHED)
        self._set_axes(pad, trigger, max(_live_part(amount, _TRIGGER_DEAD_ZONE), 0.0))

    def on_dpad_motion(self, pad: Hashable, vector: Any) -> None:
        self._set_directions(pad, "pad_", vector)

    def on_stick_motion(self, pad: Hashable, stick: str, vector: Any) -> None:
        self._set_axes(pad, stick, _live_part(vector.x), _live_part(vector.y))
        if stick == "rightstick":
            self._set_directions(pad, "pad_cstick_", vector)

    def let_go(self, pad: Hashable = None) -> None:
        """It has been unplugged."""
        self._axes.pop(pad, None)
        self._listener.pad_unplugged(pad)
