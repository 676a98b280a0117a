"""Which control is at each place on a keyboard, by each system's number for that place."""

from .xlib import KEYCODE_OFFSET, Connection


def _row(first: int, controls: str) -> dict[int, str]:
    """Keys with consecutive numbers. A dash is one that the engine has no name for."""
    return {code: control for code, control in enumerate(controls.split(), first) if control != "-"}


_PC = (
    _row(1, "escape 1 2 3 4 5 6 7 8 9 0 - - backspace")
    | _row(15, "tab q w e r t y u i o p - - enter")
    | _row(29, "left_ctrl a s d f g h j k l")
    | _row(42, "left_shift - z x c v b n m - - - right_shift - left_alt space")
    | _row(59, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10")
    | _row(87, "f11 f12")
)
WINDOWS = _PC | {  # scan codes, the extended ones after 0xE0
    0xE01C: "enter", 0xE01D: "right_ctrl", 0xE038: "right_alt",
    0xE048: "up", 0xE04B: "left", 0xE04D: "right", 0xE050: "down",
}  # fmt: skip
MACOS = (  # virtual key codes, less the modifiers
    _row(0, "a s d f h g z x c v - b q w e r y t 1 2 3 4 6 5 - 9 7 - 8 0 - o u - i p enter l j - k - - - - n m")
    | _row(48, "tab space - backspace - escape")
    | _row(76, "enter")
    | _row(96, "f5 f6 f7 f3 f8 f9 - f11 - - - - - f10 - f12")
    | _row(118, "f4 - f2 - f1 left right down up")
)
USB = (  # usage ids, which are SDL's scan codes
    _row(4, "a b c d e f g h i j k l m n o p q r s t u v w x y z 1 2 3 4 5 6 7 8 9 0 enter escape backspace tab space")
    | _row(58, "f1 f2 f3 f4 f5 f6 f7 f8 f9 f10 f11 f12")
    | _row(79, "right left down up - - - - - enter")
    | _row(224, "left_ctrl left_shift left_alt - right_ctrl right_shift right_alt")
)

_LINUX = _PC | _row(96, "enter right_ctrl - - right_alt - - up - left right - down")
_X_CAPS_LOCK = 0xFFE5
_X_KEYSYMS = (
    _row(0xFF08, "backspace tab - - - enter")
    | _row(0xFF1B, "escape")
    | _row(0xFF51, "left up right down")
    | _row(0xFFE1, "left_shift right_shift left_ctrl right_ctrl - - - - left_alt right_alt")
)
_ACT_AT_ONCE = {"escape", "enter", "tab", *(f"f{number}" for number in range(1, 13))}


def x11_control(connection: Connection, keycode: int) -> str | None:
    """A key that types nothing goes by its meaning, since X is where players swap Caps Lock with Escape or Ctrl."""
    keysym = connection.keysym(keycode)
    return None if keysym == _X_CAPS_LOCK else _X_KEYSYMS.get(keysym) or _LINUX.get(keycode - KEYCODE_OFFSET)


def outlasts_focus(control: str | None) -> bool:
    """Whether a key that is down as the focus arrives counts. The others act at once, and were for another window."""
    return control is not None and control not in _ACT_AT_ONCE
