"""Plugs SDL's virtual joysticks into a game with an SDL window. It needs a process of its own."""

import ctypes
import time

import pytest
from pyengine.platforms.sdl.library import load

import pyengine as pe

UNKNOWN, GAME_CONTROLLER = 0, 1
BUTTONS = {  # in SDL's order
    0: pe.Key.A, 1: pe.Key.B, 2: pe.Key.X, 3: pe.Key.Y, 4: pe.Key.SELECT, 6: pe.Key.START, 9: pe.Key.L, 10: pe.Key.R,
    11: pe.Key.UP, 12: pe.Key.DOWN, 13: pe.Key.LEFT, 14: pe.Key.RIGHT,
}  # fmt: skip
# What SDL guesses for an R36S. Its buttons 12 and 13 are BTN_TRIGGER_HAPPY1 and 2.
GUESSED = (
    "a:b0,b:b1,x:b2,y:b3,leftshoulder:b4,rightshoulder:b5,lefttrigger:b6,righttrigger:b7,"
    "dpup:b8,dpdown:b9,dpleft:b10,dpright:b11,leftx:a0,lefty:a1,"
)


class Guid(ctypes.Structure):
    _fields_ = (("data", ctypes.c_uint8 * 16),)


class Pad:
    def __init__(self, game, layout=None):
        self.game, self.sdl = game, load()
        self.index = self.sdl.JoystickAttachVirtual(UNKNOWN if layout else GAME_CONTROLLER, 6, 17 if layout else 15, 0)
        self.handle = self.sdl.JoystickOpen(self.index)
        if layout:
            self.sdl.JoystickGetGUID.restype = Guid
            guid = bytes(self.sdl.JoystickGetGUID(self.handle)).hex()
            guid = f"{guid[:4]}0000{guid[8:]}"  # without the checksum of its name
            assert self.sdl.GameControllerAddMapping(f"{guid},Pad,{layout}".encode()) >= 0
        game.step(2)

    def hold(self, *numbers):
        for number in numbers:
            self.sdl.JoystickSetVirtualButton(self.handle, number, 1)

    def button(self, number, down):
        assert self.sdl.JoystickSetVirtualButton(self.handle, number, down) == 0
        self.game.step()

    def axis(self, number, value):
        assert self.sdl.JoystickSetVirtualAxis(self.handle, number, value) == 0
        self.game.step()

    def unplug(self):
        assert self.sdl.JoystickDetachVirtual(self.index) == 0
        self.game.step()


with pe.Game("ps1") as game:
    first, controls = Pad(game), game.input
    assert controls.hold == 0
    for number, key in BUTTONS.items():
        first.button(number, 1)
        assert controls.hold == controls.pressed == key
        first.button(number, 0)
    first.axis(0, 2000)
    assert controls.stick == (0, 0)  # inside the dead zone
    for axis, value in enumerate((32767, -32768, -32768, 32767, 32767, 32767)):
        first.axis(axis, value)
    held = pe.Key.STICK_RIGHT | pe.Key.STICK_UP | pe.Key.CSTICK_LEFT | pe.Key.CSTICK_DOWN | pe.Key.ZL | pe.Key.ZR
    assert (controls.stick, controls.hold) == ((1, 1), held)
    first.button(0, 1)
    first.unplug()
    assert (controls.stick, controls.hold) == ((0, 0), 0)

    second = Pad(game)
    second.button(1, 1)
    assert controls.hold == pe.Key.B
    with pytest.raises(pe.PlatformError, match="one game at a time"):
        pe.Game("ps1")
    game.after(0.1, lambda: second.hold(4, 6))
    game.run(600)
    assert game.tick < 300  # Select and Start quit

with pe.Game("ps1") as game:
    players, (idle, second, first) = [*map(game.player, range(3))], (Pad(game) for _ in range(3))
    first.button(0, 1)
    second.button(1, 1)
    second.axis(2, 16384)
    second.axis(5, 0)  # SDL's virtual triggers run from the lowest value
    assert [player.hold for player in players[::2]] == [pe.Key.A, 0]
    assert players[1].hold & ~pe.Key.CSTICK_RIGHT == pe.Key.B
    assert game.input.second_stick == players[1].second_stick != players[0].second_stick
    assert (players[1].second_stick.x, players[1].triggers.y) == pytest.approx((0.41, 0.48), abs=0.01)
    players[1].rumble()
    first.unplug()
    assert [(each.joined, each.connected) for each in players] == [(True, False), (True, True), (False, False)]
    Pad(game).button(3, 1)
    assert (players[0].hold, players[0].connected, players[2].joined) == (pe.Key.Y, True, False)

with pe.Game("ps1") as game:
    Pad(game).button(3, 1)
    assert game.input.hold == pe.Key.Y

with pe.Game("ps1") as game:
    handheld = Pad(game, layout=GUESSED)
    for number, key in ((12, pe.Key.SELECT), (13, pe.Key.START), (8, pe.Key.UP), (14, 0)):
        handheld.button(number, 1)
        assert game.input.hold == key
        handheld.button(number, 0)
    game.after(0.1, lambda: handheld.hold(12, 13))
    game.run(600)
    assert game.tick < 100

with pe.Game("ps1") as game:  # two that mean nothing quit too, but not by a slip of the thumb
    handheld, started = Pad(game, layout=GUESSED), time.monotonic()
    handheld.hold(15, 16)
    game.run(6000)
    assert game.tick < 6000 and time.monotonic() - started > 2
print("all seen")
