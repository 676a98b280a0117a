"""Reads pads through pyglet."""

from contextlib import suppress
from typing import Any

from pyengine.device.backends import Listener

from ..window.pads import PadEvents


class Pads:
    """Every controller that is plugged in, now or later."""

    def __init__(self, listener: Listener) -> None:
        self._listener, self._events = listener, PadEvents(listener)
        self._open: list[Any] = []
        try:
            import pyglet.input

            self._manager = pyglet.input.ControllerManager()
        except (OSError, AttributeError):  # there is no /dev/input, or XInput lacks a function, as in Wine 8
            self._manager = None
            return
        self._unopened = (OSError, pyglet.input.DeviceException)
        self._manager.push_handlers(self)
        for controller in self._manager.get_controllers():
            self.on_connect(controller)

    def on_connect(self, controller: Any) -> None:
        if controller not in self._open:  # Windows gives back the same one when a pad is plugged in again
            try:
                controller.open()
            except self._unopened:
                return
            controller.push_handlers(self._events)
            self._open.append(controller)
        self._listener.pad_plugged(controller, controller.name)

    def rumble(self, controller: Any, strength: float, seconds: float) -> None:
        with suppress(OSError):  # it has no motors
            controller.rumble_play_strong(strength, max(seconds, 1e-3))  # evdev takes 0 for ever
            controller.rumble_play_weak(strength, max(seconds, 1e-3))

    def on_disconnect(self, controller: Any) -> None:
        self._events.let_go(controller)

    def close(self) -> None:
        for controller in self._open:
            controller.remove_handlers(self._events)
            if controller.device.is_open:
                controller.close()
        if self._manager is not None:
            self._manager.remove_handlers(self)
