"""The buttons that a game sees, the controls that a device has, and which presses which."""

from enum import IntFlag

from pyengine.base import checks
from pyengine.errors import BadValueError


class Key(IntFlag):
    """A gamepad's buttons, which `|` combines. Keyboard keys are bound to these: `Key.A` is not the letter A."""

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
PAD_BINDINGS = {control: key for control, key in DEFAULT_BINDINGS.items() if control.startswith("pad_")}
KEYBOARD_HALVES = {  # each serves one player
    "keyboard left": {
        "w": Key.STICK_UP, "s": Key.STICK_DOWN, "a": Key.STICK_LEFT, "d": Key.STICK_RIGHT,
        "space": Key.A, "z": Key.A, "x": Key.B, "left_shift": Key.B, "c": Key.X, "v": Key.Y,
        "q": Key.L, "e": Key.R, "tab": Key.START,
    },
    "keyboard right": {
        "up": Key.STICK_UP, "down": Key.STICK_DOWN, "left": Key.STICK_LEFT, "right": Key.STICK_RIGHT,
        "enter": Key.A, "right_shift": Key.B, "k": Key.X, "right_ctrl": Key.X, "l": Key.Y,
        "n": Key.L, "m": Key.R, "p": Key.START, "backspace": Key.SELECT,
    },
}  # fmt: skip
TYPING_KEYS = frozenset((*"abcdefghijklmnopqrstuvwxyz0123456789", "space", "backspace", "left_shift", "right_shift"))
CONTROLS = frozenset(
    (*DEFAULT_BINDINGS, *"abcdefghijklmnopqrstuvwxyz0123456789", *(f"f{number}" for number in range(1, 13)),
     "escape", "tab", "right_shift", "left_ctrl", "right_ctrl", "left_alt", "right_alt",
     "mouse_left", "mouse_middle", "mouse_right")
)  # fmt: skip


def key_bits(keys: int) -> int:
    if isinstance(keys, str):
        bound = DEFAULT_BINDINGS.get(keys.lower())
        way = f"it is bound to pe.Key.{bound.name}" if bound else "give it one with game.input.bind"
        raise TypeError(f"key must be a pe.Key, which is a pad's button, got {keys!r}; {way}")
    bits = checks.integer("key", keys)
    if bits & ~ALL_KEYS and not isinstance(keys, Key):  # ~Key.A also sets the bits between the keys
        raise BadValueError(f"{keys} is not a Key, or several joined with |")
    return bits & ALL_KEYS
