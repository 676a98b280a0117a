"""Turns a pad's events into the engine's controls."""

from collections.abc import Hashable
from math import hypot
from typing import Any

from pyengine.device.backends import Listener

from .held_controls import Held

_BUTTONS = {
    "a": "pad_a", "b": "pad_b", "x": "pad_x", "y": "pad_y", "start": "pad_start", "back": "pad_select",
    "leftshoulder": "pad_l", "rightshoulder": "pad_r", "lefttrigger": "pad_zl", "righttrigger": "pad_zr",
}  # fmt: skip
_DEAD_ZONE = 0.15
_PUSHED = 0.5


def _live_part(value: float) -> float:
    return max(abs(value) - _DEAD_ZONE, 0) / (1 - _DEAD_ZONE) * (1 if value > 0 else -1)


class PadEvents:
    """Of all the pads together. Named as pyglet's `Controller.push_handlers` needs."""

    def __init__(self, listener: Listener) -> None:
        self._listener, self._held = listener, Held(listener)
        self._sticks: dict[Hashable, tuple[float, float]] = {}

    def set(self, pad: Hashable, control: str | None, down: bool) -> None:
        self._held.set((pad, control), control, down)

    def holds(self, pad: Hashable, control: str) -> bool:
        return (pad, control) in self._held.controls

    def _set_directions(self, pad: Hashable, prefix: str, vector: Any) -> None:
        for name, amount in (("right", vector.x), ("left", -vector.x), ("up", vector.y), ("down", -vector.y)):
            self.set(pad, prefix + name, amount > _PUSHED)

    def _send_stick(self) -> None:
        """The one that leans furthest, so that a pad at rest does not undo another's steering."""
        self._listener.stick(*max(self._sticks.values(), key=lambda stick: hypot(*stick), default=(0, 0)))

    def on_button_press(self, pad: Hashable, button: str) -> None:
        self.set(pad, _BUTTONS.get(button), True)

    def on_button_release(self, pad: Hashable, button: str) -> None:
        self.set(pad, _BUTTONS.get(button), False)

    def on_trigger_motion(self, pad: Hashable, trigger: str, amount: float) -> None:
        self.set(pad, _BUTTONS.get(trigger), amount > _PUSHED)

    def on_dpad_motion(self, pad: Hashable, vector: Any) -> None:
        self._set_directions(pad, "pad_", vector)

    def on_stick_motion(self, pad: Hashable, stick: str, vector: Any) -> None:
        if stick == "leftstick":
            self._sticks[pad] = _live_part(vector.x), _live_part(vector.y)
            self._send_stick()
        else:
            self._set_directions(pad, "pad_cstick_", vector)

    def let_go(self, pad: Hashable = None) -> None:
        """It has been unplugged."""
        for control in tuple(self._held.controls.values()):
            self.set(pad, control, False)
        self._sticks.pop(pad, None)
        self._send_stick()
