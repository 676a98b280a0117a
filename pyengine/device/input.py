"""One input state for every device: the buttons of a 3DS, an analogue stick and a touch point."""

from enum import IntFlag
from string import ascii_lowercase, digits
from typing import NamedTuple

from pyengine import checks
from pyengine.core.vectors import Vec2, as_vec2
from pyengine.errors import BadValueError
from pyengine.math.points import Point


class Key(IntFlag):
    """The pad's buttons, with the 3DS's bits."""

    A = 1 << 0
    B = 1 << 1
    SELECT = 1 << 2
    START = 1 << 3
    RIGHT = 1 << 4
    LEFT = 1 << 5
    UP = 1 << 6
    DOWN = 1 << 7
    R = 1 << 8
    L = 1 << 9
    X = 1 << 10
    Y = 1 << 11
    ZL = 1 << 14
    ZR = 1 << 15
    TOUCH = 1 << 20
    CSTICK_RIGHT = 1 << 24
    CSTICK_LEFT = 1 << 25
    CSTICK_UP = 1 << 26
    CSTICK_DOWN = 1 << 27
    STICK_RIGHT = 1 << 28
    STICK_LEFT = 1 << 29
    STICK_UP = 1 << 30
    STICK_DOWN = 1 << 31


ALL_KEYS = sum(Key)
_STICK_SHIFT = 28
_STICK_THRESHOLD = 41 / 156  # where the 3DS sets the stick's bits
_CENTRE = Vec2()

DEFAULT_BINDINGS = {
    "up": Key.UP, "down": Key.DOWN, "left": Key.LEFT, "right": Key.RIGHT,
    "w": Key.STICK_UP, "s": Key.STICK_DOWN, "a": Key.STICK_LEFT, "d": Key.STICK_RIGHT,
    "space": Key.A, "z": Key.A, "x": Key.B, "left_shift": Key.B, "c": Key.X, "v": Key.Y,
    "q": Key.L, "e": Key.R, "enter": Key.START, "p": Key.START, "backspace": Key.SELECT,
    "pad_a": Key.A, "pad_b": Key.B, "pad_x": Key.X, "pad_y": Key.Y,
    "pad_up": Key.UP, "pad_down": Key.DOWN, "pad_left": Key.LEFT, "pad_right": Key.RIGHT,
    "pad_l": Key.L, "pad_r": Key.R, "pad_zl": Key.ZL, "pad_zr": Key.ZR,
    "pad_start": Key.START, "pad_select": Key.SELECT,
    "pad_cstick_up": Key.CSTICK_UP, "pad_cstick_down": Key.CSTICK_DOWN,
    "pad_cstick_left": Key.CSTICK_LEFT, "pad_cstick_right": Key.CSTICK_RIGHT,
}  # fmt: skip
CONTROLS = frozenset(
    (*DEFAULT_BINDINGS, *ascii_lowercase, *digits, *(f"f{number}" for number in range(1, 13)),
     "escape", "tab", "right_shift", "left_ctrl", "right_ctrl", "left_alt", "right_alt",
     "mouse_left", "mouse_middle", "mouse_right")
)  # fmt: skip


class Snapshot(NamedTuple):
    """All that a tick starts with."""

    buttons: int = 0
    pressed: int = 0
    released: int = 0
    stick: tuple[float, float] = (0.0, 0.0)
    touch: tuple[float, float] | None = None


def key_bits(keys: int) -> int:
    if isinstance(keys, str):
        bound = DEFAULT_BINDINGS.get(keys.lower())
        way = f"it is bound to pe.Key.{bound.name}" if bound else "give it one with game.input.bind"
        raise TypeError(f"key must be a pe.Key, which is a pad's button, got {keys!r}; {way}")
    bits = checks.integer("key", keys)
    if bits & ~ALL_KEYS and not isinstance(keys, Key):  # ~Key.A also sets the bits between the keys
        raise BadValueError(f"{keys} is not a Key, or several joined with |")
    return bits & ALL_KEYS


class Input:
    """What is held now, and what was pressed and released since the tick before.

    A tap that begins and ends between two ticks still shows in `pressed` and `released`.
    """

    __slots__ = (
        "_analogue", "_bindings", "_buttons", "_down", "_hold", "_next_pressed", "_next_released", "_pressed",
        "_released", "_touch",
    )  # fmt: skip

    def __init__(self) -> None:
        self._bindings = dict(DEFAULT_BINDINGS)
        self._down: dict[str, int] = {}  # the controls that are down, and what each pressed
        self._hold = self._buttons = self._pressed = self._released = self._next_pressed = self._next_released = 0
        self._analogue = _CENTRE
        self._touch: Vec2 | None = None

    @property
    def hold(self) -> Key:
        return Key(self._hold)

    @property
    def pressed(self) -> Key:
        return Key(self._pressed)

    @property
    def released(self) -> Key:
        return Key(self._released)

    @property
    def stick(self) -> Vec2:
        """Right and up are positive, and each axis is from -1 to 1. Keys bound to the stick push it fully."""
        bits = self._buttons >> _STICK_SHIFT
        return Vec2((bits & 1) - (bits >> 1 & 1), (bits >> 2 & 1) - (bits >> 3)) if bits else self._analogue

    @stick.setter
    def stick(self, value: Point) -> None:
        x, y = as_vec2(value, "stick")
        self._analogue = Vec2(min(max(x, -1.0), 1.0), min(max(y, -1.0), 1.0))
        self._update()

    @property
    def touch(self) -> Vec2 | None:
        """In HUD units from the top left; None while nothing touches."""
        return self._touch

    @touch.setter
    def touch(self, value: Point | None) -> None:
        self._touch = None if value is None else as_vec2(value, "touch")
        self._update()

    def tap(self, keys: int) -> None:
        """The next tick sees them pressed and released, even if they were held."""
        self.release(keys)
        self.press(keys)
        self.release(keys)

    def press(self, keys: int) -> None:
        """They stay held until `release`, through changes of scene too."""
        self._buttons |= key_bits(keys)
        self._update()

    def release(self, keys: int = ALL_KEYS) -> None:
        self._buttons &= ~key_bits(keys)
        self._update()

    def bind(self, control: str, keys: int | None) -> None:
        """Makes a key, mouse button or pad button press `keys`, or with None, nothing."""
        checks.choice("control", control, CONTROLS)
        if keys is None:
            self._bindings.pop(control, None)
        else:
            self._bindings[control] = Key(key_bits(keys))

    @property
    def bindings(self) -> dict[str, Key]:
        """A copy."""
        return dict(self._bindings)

    def _update(self) -> None:
        x, y, far = self._analogue.x, self._analogue.y, _STICK_THRESHOLD
        pushed = (x >= far) | (x <= -far) << 1 | (y >= far) << 2 | (y <= -far) << 3
        hold = self._buttons | pushed << _STICK_SHIFT | (0 if self._touch is None else Key.TOUCH.value)
        self._next_pressed |= hold & ~self._hold
        self._next_released |= self._hold & ~hold
        self._hold = hold

    def _feed(self, control: str, down: bool) -> bool:
        """From a window. A Key stays held while any control that pressed it is. Returns whether it is bound."""
        if down and control in self._bindings:
            self._down[control] = self._bindings[control]
            self.press(self._down[control])
        elif not down and control in self._down:
            keys = self._down.pop(control)
            for other in self._down.values():
                keys &= ~int(other)
            self.release(keys)
        return control in self._bindings

    def _begin_tick(self) -> int:
        """Returns what was pressed."""
        self._pressed, self._released = self._next_pressed, self._next_released
        self._next_pressed = self._next_released = 0
        return self._pressed

    def _snapshot(self) -> Snapshot:
        touch = None if self._touch is None else (self._touch.x, self._touch.y)
        stick = (self._analogue.x, self._analogue.y)
        return Snapshot(self._buttons, self._next_pressed, self._next_released, stick, touch)

    def _restore(self, snapshot: Snapshot) -> None:
        self._buttons, self._analogue = snapshot.buttons, Vec2(*snapshot.stick)
        self.touch = snapshot.touch
        self._next_pressed, self._next_released = snapshot.pressed, snapshot.released
