"""One input state for every device: the buttons of a 3DS, an analogue stick and a touch point."""

from collections.abc import Callable
from typing import Any, NamedTuple

from pyengine.core.base.vectors import Vec2
from pyengine.input.extras import NO_EXTRAS, REST, Extras
from pyengine.input.keys import ALL_KEYS, DEFAULT_BINDINGS, ENTER, SHARED, Key

_TOUCH = Key.TOUCH.value
_STICK_SHIFT, _SECOND_SHIFT = 28, 24
_STICK_THRESHOLD = 41 / 156  # where the 3DS sets the stick's bits
_CENTRE = Vec2()


def _pushed(bits: int) -> Vec2:
    return Vec2((bits & 1) - (bits >> 1 & 1), (bits >> 2 & 1) - (bits >> 3))


class Snapshot(NamedTuple):
    """All that a tick starts with, before a menu takes any of it. `pressed` is within ALL_PRESSES."""

    buttons: int = 0
    pressed: int = 0
    released: int = 0
    stick: tuple[float, float] = (0.0, 0.0)
    touch: tuple[float, float] | None = None
    extras: Extras = NO_EXTRAS
    players: tuple["Snapshot", ...] = ()


class Controls:
    """Devices and scripts write it at any time, and each tick takes what has gathered. Keys are plain bits here."""

    __slots__ = (
        "_down", "_held_at_start", "_held_before", "_next_pressed", "_next_released", "_raw_analogue", "_raw_buttons",
        "_raw_hold", "_raw_touch", "_shared", "_stirred", "_taken", "analogue", "bindings", "buttons", "extras",
        "gathered", "hold", "pressed", "rebinding", "released", "second_stick", "touch", "triggers",
    )  # fmt: skip

    def __init__(self, bindings: dict[str, Key] = DEFAULT_BINDINGS) -> None:
        self.bindings = dict(bindings)
        self.rebinding: tuple[Key, Callable[[], object] | None] | None = None  # and what to call then
        self.gathered = self.extras = NO_EXTRAS  # for the next tick, and in this one
        self._stirred = False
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
        self.hold = self.buttons = self.pressed = self.released = 0
        self.analogue = self.second_stick = self.triggers = _CENTRE
        self.touch: Vec2 | None = None

    @property
    def scripted(self) -> int:
        """What is held, but by no control."""
        keys = self._raw_buttons
        for other in self._down.values():
            keys &= ~other
        return keys

    @property
    def stick(self) -> Vec2:
        bits = self.buttons >> _STICK_SHIFT
        return _pushed(bits) if bits else self.analogue

    def set_stick(self, x: float, y: float) -> None:
        self._raw_analogue = Vec2(min(max(x, -1.0), 1.0), min(max(y, -1.0), 1.0))
        self._update()

    def set_touch(self, at: Vec2 | None) -> None:
        self._raw_touch = at
        self._update()

    def gather(self, **changes: Any) -> None:
        self.gathered, self._stirred = self.gathered._replace(**changes), True
        self._show()

    def press(self, bits: int) -> None:
        self._raw_buttons |= bits
        self._next_pressed |= bits & self._taken  # to the game these are up
        self._update()

    def release(self, bits: int) -> None:
        self._raw_buttons &= ~bits
        self._update()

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
        self.hold, self.buttons = self._raw_hold & ~hidden, self._raw_buttons & ~hidden
        self.touch = None if hidden & _TOUCH else self._raw_touch
        self.analogue = stick = self._raw_analogue
        bits = self.buttons >> _SECOND_SHIFT & 15
        second, triggers = self.gathered[:2]
        self.second_stick = Vec2(*second) if second != REST else _pushed(bits) if bits else _CENTRE
        self.triggers = _CENTRE if triggers == REST else Vec2(*triggers)
        if ways := hidden >> _STICK_SHIFT:
            self.analogue = Vec2(0 if ways & 0b0011 else stick.x, 0 if ways & 0b1100 else stick.y)

    def feed(self, control: str, down: bool) -> bool:
        """From a window. A Key stays held while any control that pressed it is. Returns whether it is bound."""
        if down and self.rebinding is not None:
            self.gather(chosen=self.gathered.chosen or control)
            return True
        if down and control in self.bindings and control not in self._down:
            self.hold_for(control, keys := int(self.bindings[control]))
            if control == "enter" and keys & Key.START:
                self._next_pressed |= ENTER
        elif not down and control in self._down:
            self.hold_for(control, 0)
        return control in self.bindings

    def hold_for(self, source: str, keys: int) -> None:
        """One source now holds just these."""
        before = self._down.pop(source, 0)
        if keys:
            self._down[source] = keys
        if keys & ~before:
            self.press(keys & ~before)
        for other in self._down.values():
            before &= ~other
        if before:
            self.release(before)

    def let_go(self) -> None:
        self._down.clear()
        self.gather(second_stick=REST, triggers=REST)
        self.set_stick(0, 0)
        self.release(ALL_KEYS)

    def _take_extras(self) -> None:
        self.extras, self.gathered = self.gathered, self.gathered.lasting()
        self._stirred = self.extras != self.gathered
        if (control := self.extras.chosen) and self.rebinding is not None:
            (keys, on_end), self.rebinding = self.rebinding, None
            if control != "escape":
                pad = control.startswith("pad_")
                kept = (
                    (each, bound)
                    for each, bound in self.bindings.items()
                    if bound != keys or each.startswith("pad_") != pad
                )
                self.bindings = dict(kept) | {control: keys}
            if on_end is not None:
                on_end()

    def begin_tick(self) -> int:
        """Returns what was pressed, with ENTER, for the menus."""
        if self._stirred:
            self._take_extras()
        pressed, released = self._next_pressed, self._next_released
        if not (pressed or released):
            self.pressed = self.released = 0
            return 0
        self.pressed, self.released = pressed & ALL_KEYS, released & (self._held_at_start | pressed)
        self._taken &= self._raw_hold & ~pressed
        self._shared = pressed & SHARED != 0
        self._next_pressed = self._next_released = 0
        self._held_before, self._held_at_start = self._held_at_start, self.hold
        return pressed

    def take(self, keys: int) -> int:
        """Hides presses of this tick from the game, to their release. Returns those that are left."""
        if keys and not self._shared:
            keys = self._with_companions(keys) & self.pressed
            self._taken |= keys
            self.pressed &= ~keys
            self.released &= self._held_before | ~keys  # an earlier press may have just ended
            self._held_at_start &= ~keys
            self._show()
        return self.pressed

    def _with_companions(self, keys: int) -> int:
        """Adds what the same controls pressed: a click on a button must not also fire the gun."""
        if keys & ENTER:
            keys |= Key.START.value
        if keys & _TOUCH:
            keys |= int(self.bindings.get("mouse_left", 0))
        for bound in map(int, self.bindings.values()):
            if bound & keys and bound & self.pressed == bound:
                keys |= bound
        return keys

    def snapshot(self) -> Snapshot:
        touch = None if self._raw_touch is None else (self._raw_touch.x, self._raw_touch.y)
        stick = (self._raw_analogue.x, self._raw_analogue.y)
        return Snapshot(self._raw_buttons, self._next_pressed, self._next_released, stick, touch, self.gathered)

    def restore(self, snapshot: Snapshot) -> None:
        self._raw_buttons, self._raw_analogue = snapshot.buttons, Vec2(*snapshot.stick)
        self.gathered, self._stirred = snapshot.extras, self._stirred or snapshot.extras != self.gathered
        self.set_touch(None if snapshot.touch is None else Vec2(*snapshot.touch))
        self._next_pressed, self._next_released = snapshot.pressed, snapshot.released
        self._show()
