"""Reads pads through SDL. A handheld has no Escape key and no close button, so every pad has a way to quit."""

import ctypes
import re
import struct
import time
import warnings

from pyengine.core.base.vectors import Vec2
from pyengine.device.backends import Listener
from pyengine.errors import AssetWarning

from ..window.pads import PadEvents
from .library import Sdl

_RAW_DOWN, _RAW_UP, _ADDED, _REMOVED, _AXIS, _DOWN, _UP = 0x603, 0x604, 0x605, 0x606, 0x650, 0x651, 0x652
_EVENT = struct.Struct("=I4xiB3xh")  # its type, the pad, a button or an axis, and the axis's value
_BUTTONS = {
    0: "pad_a", 1: "pad_b", 2: "pad_x", 3: "pad_y", 4: "pad_select", 6: "pad_start", 9: "pad_l", 10: "pad_r",
    11: "pad_up", 12: "pad_down", 13: "pad_left", 14: "pad_right",
}  # fmt: skip
_TRIGGERS = {4: "lefttrigger", 5: "righttrigger"}
_STICKS = {"leftstick": (0, 1), "rightstick": (2, 3)}
_FULL = 32767
_QUIT = {"back": "pad_select", "start": "pad_start"}  # by their names in a layout
_QUIT_SECONDS = 2  # for which two buttons that mean nothing are held


class _Pad:
    def __init__(self, sdl: Sdl, index: int) -> None:
        self.joystick = sdl.JoystickOpen(index)
        self.controller = sdl.GameControllerOpen(index) if sdl.IsGameController(index) else None
        text = sdl.GameControllerMappingForDeviceIndex(index) if self.controller else None
        layout = ctypes.string_at(text).decode(errors="replace") if text else ""
        sdl.free(text)
        named = {int(number) for number in re.findall(r":b(\d+)", layout)}
        spare = [button for button in range(sdl.JoystickNumButtons(self.joystick)) if button not in named]
        lacking = [control for name, control in _QUIT.items() if not re.search(f",{name}:[^,]", layout)]
        # An R36S sends BTN_TRIGGER_HAPPY1 and 2 for Select and Start: the first two that a guessed layout leaves over.
        self.stand_ins = dict(zip(spare, lacking, strict=False)) if layout else {}
        self.held: set[str | None] = set()
        self.model = (sdl.JoystickName(self.joystick) or b"").decode(errors="replace")
        self.last_resort = dict.fromkeys(spare if lacking else (), 0.0)  # since when each is held


class SdlPads:
    """Every pad that is plugged in, now or later: SDL announces both kinds."""

    def __init__(self, sdl: Sdl, listener: Listener) -> None:
        self._sdl, self._listener, self._events = sdl, listener, PadEvents(listener)
        self._open: dict[int, _Pad] = {}  # by SDL's instance id

    def handle(self, event: bytes) -> None:
        kind, number, part, value = _EVENT.unpack_from(event)
        if kind == _ADDED:
            self._connect(number)
        elif (pad := self._open.get(number)) is None:
            return
        elif kind == _REMOVED:
            self._events.let_go(number)
            self._disconnect(number)
        elif kind == _AXIS:
            self._move(number, part, value)
        elif kind in (_DOWN, _UP):
            self._set(number, _BUTTONS.get(part), kind == _DOWN)
        elif kind in (_RAW_DOWN, _RAW_UP) and part in pad.last_resort:
            pad.last_resort[part] = time.monotonic() if kind == _RAW_DOWN else 0
            self._set(number, pad.stand_ins.get(part), kind == _RAW_DOWN)

    def poll(self) -> None:
        for pad in self._open.values():
            held = sorted(filter(None, pad.last_resort.values()))
            if len(held) > 1 and time.monotonic() - held[1] > _QUIT_SECONDS:
                self._listener.close_requested()

    def rumble(self, number: int, strength: float, seconds: float) -> None:
        level = round(0xFFFF * strength)
        self._sdl.JoystickRumble(self._open[number].joystick, level, level, max(round(1000 * seconds), 1))

    def _set(self, number: int, control: str | None, down: bool) -> None:
        self._events.set(number, control, down)
        held = self._open[number].held
        (held.add if down else held.discard)(control)
        if held.issuperset(_QUIT.values()):
            self._listener.close_requested()

    def _move(self, number: int, axis: int, value: int) -> None:
        if axis in _TRIGGERS:
            self._events.on_trigger_motion(number, _TRIGGERS[axis], value / _FULL)
        for stick, axes in _STICKS.items():
            if axis in axes:
                pad = self._open[number].controller
                across, down = (value if each == axis else self._sdl.GameControllerGetAxis(pad, each) for each in axes)
                self._events.on_stick_motion(number, stick, Vec2(across / _FULL, -down / _FULL))

    def _connect(self, index: int) -> None:
        number = self._sdl.JoystickGetDeviceInstanceID(index)
        if number < 0 or number in self._open:  # it has been unplugged already, or was announced twice
            return
        pad = self._open[number] = _Pad(self._sdl, index)
        self._listener.pad_plugged(number, pad.model)
        if not pad.controller:
            advice = "describe them in SDL_GAMECONTROLLERCONFIG. To quit, hold any two of them"
            warnings.warn(
                f"SDL does not know the buttons of the pad {pad.model!r}; {advice}", AssetWarning, stacklevel=1
            )

    def _disconnect(self, number: int) -> None:
        pad = self._open.pop(number)
        self._sdl.GameControllerClose(pad.controller)
        self._sdl.JoystickClose(pad.joystick)

    def close(self) -> None:
        for number in tuple(self._open):
            self._disconnect(number)
