"""Plugs SDL's virtual joysticks into a game with an SDL window. It needs a process of its own."""

import ctypes
import sys

import pytest

import pyengine as pe

GAME_CONTROLLER = 1
BUTTONS = {  # in SDL's order
    0: pe.Key.A, 1: pe.Key.B, 2: pe.Key.X, 3: pe.Key.Y, 4: pe.Key.SELECT, 6: pe.Key.START, 9: pe.Key.L, 10: pe.Key.R,
    11: pe.Key.UP, 12: pe.Key.DOWN, 13: pe.Key.LEFT, 14: pe.Key.RIGHT,
}  # fmt: skip


class Pad:
    def __init__(self, game):
        self.game, self.sdl = game, ctypes.CDLL(sys.modules["pygame.base"].__file__)  # and the SDL that it links
        self.sdl.SDL_JoystickOpen.restype = ctypes.c_void_p
        self.index = self.sdl.SDL_JoystickAttachVirtual(GAME_CONTROLLER, 6, 15, 0)
        self.handle = ctypes.c_void_p(self.sdl.SDL_JoystickOpen(self.index))
        game.step(2)

    def button(self, number, down):
        assert self.sdl.SDL_JoystickSetVirtualButton(self.handle, number, down) == 0
        self.game.step()

    def axis(self, number, value):
        assert self.sdl.SDL_JoystickSetVirtualAxis(self.handle, number, value) == 0
        self.game.step()

    def unplug(self):
        assert self.sdl.SDL_JoystickDetachVirtual(self.index) == 0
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
    game.after(0.1, lambda: [second.sdl.SDL_JoystickSetVirtualButton(second.handle, number, 1) for number in (4, 6)])
    game.run(600)
    assert game.tick < 300  # Select and Start quit

with pe.Game("ps1") as game:
    Pad(game).button(3, 1)
    assert game.input.hold == pe.Key.Y
print("all seen")
