"""Reads pads through SDL."""

import warnings

import pygame
from pygame._sdl2 import controller

from pyengine.core.base.vectors import Vec2
from pyengine.device.backends import Listener
from pyengine.errors import AssetWarning

from .pads import PadEvents

_BUTTONS = {
    pygame.CONTROLLER_BUTTON_A: "pad_a", pygame.CONTROLLER_BUTTON_B: "pad_b",
    pygame.CONTROLLER_BUTTON_X: "pad_x", pygame.CONTROLLER_BUTTON_Y: "pad_y",
    pygame.CONTROLLER_BUTTON_START: "pad_start", pygame.CONTROLLER_BUTTON_BACK: "pad_select",
    pygame.CONTROLLER_BUTTON_LEFTSHOULDER: "pad_l", pygame.CONTROLLER_BUTTON_RIGHTSHOULDER: "pad_r",
    pygame.CONTROLLER_BUTTON_DPAD_UP: "pad_up", pygame.CONTROLLER_BUTTON_DPAD_DOWN: "pad_down",
    pygame.CONTROLLER_BUTTON_DPAD_LEFT: "pad_left", pygame.CONTROLLER_BUTTON_DPAD_RIGHT: "pad_right",
}  # fmt: skip
_TRIGGERS = {pygame.CONTROLLER_AXIS_TRIGGERLEFT: "lefttrigger", pygame.CONTROLLER_AXIS_TRIGGERRIGHT: "righttrigger"}
_STICKS = {
    "leftstick": (pygame.CONTROLLER_AXIS_LEFTX, pygame.CONTROLLER_AXIS_LEFTY),
    "rightstick": (pygame.CONTROLLER_AXIS_RIGHTX, pygame.CONTROLLER_AXIS_RIGHTY),
}
_FULL = 32767
_QUIT = {"pad_start", "pad_select"}  # a handheld has no Escape key and no close button


class SdlPads:
    """Every pad that is plugged in, now or later: SDL announces both kinds."""

    def __init__(self, listener: Listener) -> None:
        self._listener, self._events = listener, PadEvents(listener)
        self._open: dict[int, controller.Controller] = {}  # by SDL's instance id
        pygame.joystick.init()
        controller.init()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.JOYDEVICEADDED:
            self._connect(event.device_index)
        elif (number := getattr(event, "instance_id", -1)) in self._open:
            if event.type == pygame.JOYDEVICEREMOVED:
                self._events.let_go(number)
                self._open.pop(number).quit()
            elif event.type == pygame.CONTROLLERAXISMOTION:
                self._move(number, event.axis, event.value)
            elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                self._events.set(number, _BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN)
                if all(self._events.holds(number, control) for control in _QUIT):
                    self._listener.close_requested()

    def _move(self, number: int, axis: int, value: int) -> None:
        if axis in _TRIGGERS:
            self._events.on_trigger_motion(number, _TRIGGERS[axis], value / _FULL)
        for stick, axes in _STICKS.items():
            if axis in axes:
                across, down = ((value if each == axis else self._open[number].get_axis(each)) / _FULL for each in axes)
                self._events.on_stick_motion(number, stick, Vec2(across, -down))

    def _connect(self, index: int) -> None:
        try:
            joystick = pygame.Joystick(index)
            if controller.is_controller(index):
                self._open[joystick.get_instance_id()] = controller.Controller(index)
            else:
                pad = f"{joystick.get_name()!r} ({joystick.get_guid()})"
                advice = "describe them in SDL_GAMECONTROLLERCONFIG"
                warnings.warn(f"SDL does not know the buttons of the pad {pad}; {advice}", AssetWarning, stacklevel=1)
        except pygame.error:
            pass  # it has been unplugged already

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1].quit()
        controller.quit()
        pygame.joystick.quit()
