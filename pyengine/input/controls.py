"""One input state for every device: the buttons of a 3DS, an analogue stick and a touch point."""

from enum import IntFlag
from string import ascii_lowercase, digits
from typing import NamedTuple

from pyengine.base import checks
from pyengine.core.base.vectors import Vec2, as_vec2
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
# Two more bits of a snapshot's `pressed`, which no script sees.
ENTER = 1 << 12  # the keyboard's Enter went down: it is START, unless there is a button for it to click
SHARED = 1 << 13  # the game also sees what a menu takes of these presses, as in a recording of format 1
ALL_PRESSES = ALL_KEYS | ENTER | SHARED
_TOUCH = Key.TOUCH.value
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
    """All that a tick starts with, before a menu takes any of it. `pressed` is within ALL_PRESSES."""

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

    A tap that begins and ends between two ticks still shows in `pressed` and `released`. A press that a HUD button
    takes shows nowhere: to the game, that key stays up.
    """

    __slots__ = (
        "_analogue", "_bindings", "_buttons", "_down", "_held_at_start", "_held_before", "_hold", "_next_pressed",
        "_next_released", "_pressed", "_raw_analogue", "_raw_buttons", "_raw_hold", "_raw_touch", "_released",
        "_shared", "_taken", "_touch",
    )  # fmt: skip

    def __init__(self) -> None:
        self._reset()

    def _reset(self) -> None:
        """As new: the default bindings, and nothing held."""
        self._bindings = dict(DEFAULT_BINDINGS)
        self._down: dict[str, int] = {}  # the controls that are down, and what each pressed
        # What the devices do, which is what a recording keeps.
        self._raw_hold = self._raw_buttons = self._next_pressed = self._next_released = 0
        self._raw_analogue = _CENTRE
        self._raw_touch: Vec2 | None = None
        # What a menu has taken. Only a tick changes these, so they follow from the snapshots.
        self._taken = 0
        self._held_at_start = self._held_before = 0  # as the game saw it, in this tick and the one before
        self._shared = False
        # What is left for the game.
        self._hold = self._buttons = self._pressed = self._released = 0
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
        self._raw_analogue = Vec2(min(max(x, -1.0), 1.0), min(max(y, -1.0), 1.0))
        self._update()

    @property
    def touch(self) -> Vec2 | None:
        """In HUD units from the top left; None while nothing touches."""
        return self._touch

    @touch.setter
    def touch(self, value: Point | None) -> None:
        self._raw_touch = None if value is None else as_vec2(value, "touch")
        self._update()

    def tap(self, keys: int) -> None:
        """The next tick sees them pressed and released, even if they were held."""
        self.release(keys)
        self.press(keys)
        self.release(keys)

    def press(self, keys: int) -> None:
        """They stay held until `release`, through changes of scene too."""
        bits = key_bits(keys)
        self._raw_buttons |= bits
        self._next_pressed |= bits & self._taken  # to the game these are up
        self._update()

    def release(self, keys: int = ALL_KEYS) -> None:
        self._raw_buttons &= ~key_bits(keys)
        self._update()

    def bind(self, control: str, keys: int | None) -> None:
        """Makes a key, mouse button or pad button press `keys`, or with None, nothing.

        A letter or digit names the key that has it on a US keyboard, whatever the player's layout.
        """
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
        x, y, far = self._raw_analogue.x, self._raw_analogue.y, _STICK_THRESHOLD
        pushed = (x >= far) | (x <= -far) << 1 | (y >= far) << 2 | (y <= -far) << 3
        hold = self._raw_buttons | pushed << _STICK_SHIFT | (0 if self._raw_touch is None else _TOUCH)
        self._next_pressed |= hold & ~self._raw_hold
        self._next_released |= self._raw_hold & ~hold
        self._raw_hold = hold
        self._show()

    def _show(self) -> None:
        """Gives the game all that no menu has taken."""
        hidden = self._taken & self._raw_hold & ~self._next_pressed
        self._hold, self._buttons = self._raw_hold & ~hidden, self._raw_buttons & ~hidden
        self._touch = None if hidden & _TOUCH else self._raw_touch
        self._analogue = stick = self._raw_analogue
        if ways := hidden >> _STICK_SHIFT:
            self._analogue = Vec2(0 if ways & 0b0011 else stick.x, 0 if ways & 0b1100 else stick.y)

    def _feed(self, control: str, down: bool) -> bool:
        """From a window. A Key stays held while any control that pressed it is. Returns whether it is bound."""
        if down and control in self._bindings and control not in self._down:
            keys = self._down[control] = int(self._bindings[control])
            self.press(keys)
            if control == "enter" and keys & Key.START:
                self._next_pressed |= ENTER
        elif not down and control in self._down:
            keys = self._down.pop(control)
            for other in self._down.values():
                keys &= ~other
            self.release(keys)
        return control in self._bindings

    def _begin_tick(self) -> int:
        """Returns what was pressed, with ENTER, for the menus."""
        pressed, released = self._next_pressed, self._next_released
        if not (pressed or released):
            self._pressed = self._released = 0
            return 0
        self._pressed, self._released = pressed & ALL_KEYS, released & (self._held_at_start | pressed)
        self._taken &= self._raw_hold & ~pressed
        self._shared = pressed & SHARED != 0
        self._next_pressed = self._next_released = 0
        self._held_before, self._held_at_start = self._held_at_start, self._hold
        return pressed

    def _take(self, keys: int) -> int:
        """Hides presses of this tick from the game, to their release. Returns those that are left."""
        if keys and not self._shared:
            keys = self._with_companions(keys) & self._pressed
            self._taken |= keys
            self._pressed &= ~keys
            self._released &= self._held_before | ~keys  # an earlier press may have just ended
            self._held_at_start &= ~keys
            self._show()
        return self._pressed

    def _with_companions(self, keys: int) -> int:
        """Adds what the same controls pressed: a click on a button must not also fire the gun."""
        if keys & ENTER:
            keys |= Key.START.value
        if keys & _TOUCH:
            keys |= int(self._bindings.get("mouse_left", 0))
        for bound in map(int, self._bindings.values()):
            if bound & keys and bound & self._pressed == bound:
                keys |= bound
        return keys

    def _snapshot(self) -> Snapshot:
        touch = None if self._raw_touch is None else (self._raw_touch.x, self._raw_touch.y)
        stick = (self._raw_analogue.x, self._raw_analogue.y)
        return Snapshot(self._raw_buttons, self._next_pressed, self._next_released, stick, touch)

    def _restore(self, snapshot: Snapshot) -> None:
        self._raw_buttons, self._raw_analogue = snapshot.buttons, Vec2(*snapshot.stick)
        self.touch = snapshot.touch
        self._next_pressed, self._next_released = snapshot.pressed, snapshot.released
        self._show()
