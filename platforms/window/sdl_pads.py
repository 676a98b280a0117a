"""Reads pads through SDL."""

import warnings

import pygame
from pygame._sdl2 import controller

from pyengine.core.vectors import Vec2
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
        self._listener = listener
        self._open: dict[int, tuple[controller.Controller, PadEvents]] = {}  # by SDL's instance id
        pygame.joystick.init()
        controller.init()

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.JOYDEVICEADDED:
            self._connect(event.device_index)
        elif (known := self._open.get(getattr(event, "instance_id", -1))) is not None:
            pad, events = known
            if event.type == pygame.JOYDEVICEREMOVED:
                del self._open[event.instance_id]
                events.let_go()
                pad.quit()
            elif event.type == pygame.CONTROLLERAXISMOTION:
                _move(pad, events, event.axis, event.value)
            elif event.type in (pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP):
                events.held.set(_BUTTONS.get(event.button), event.type == pygame.CONTROLLERBUTTONDOWN)
                if events.held.controls >= _QUIT:
                    self._listener.close_requested()

    def _connect(self, index: int) -> None:
        try:
            joystick = pygame.Joystick(index)
            if controller.is_controller(index):
                self._open[joystick.get_instance_id()] = controller.Controller(index), PadEvents(self._listener)
            else:
                pad = f"{joystick.get_name()!r} ({joystick.get_guid()})"
                advice = "describe them in SDL_GAMECONTROLLERCONFIG"
                warnings.warn(f"SDL does not know the buttons of the pad {pad}; {advice}", AssetWarning, stacklevel=1)
        except pygame.error:
            pass  # it has been unplugged already

    def close(self) -> None:
        while self._open:
            self._open.popitem()[1][0].quit()
        controller.quit()
        pygame.joystick.quit()


def _move(pad: controller.Controller, events: PadEvents, axis: int, value: int) -> None:
    if axis in _TRIGGERS:
        events.on_trigger_motion(pad, _TRIGGERS[axis], value / _FULL)
    for stick, (across, down) in _STICKS.items():
        if axis in (across, down):
            events.on_stick_motion(pad, stick, Vec2(pad.get_axis(across) / _FULL, -pad.get_axis(down) / _FULL))
