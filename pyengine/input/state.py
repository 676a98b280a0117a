"""`game.input`, and each `game.player`."""

from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING

from pyengine.base import checks
from pyengine.core.base.vectors import Vec2, as_vec2
from pyengine.errors import StateError
from pyengine.input.controls import Controls
from pyengine.input.events import WindowEvents
from pyengine.input.extras import AWAY, JOINED, REST
from pyengine.input.keys import ALL_KEYS, CONTROLS, Key, key_bits
from pyengine.math.points import Point

if TYPE_CHECKING:
    from pyengine.input.mouse import Mouse
    from pyengine.input.players import Seat


class Input:
    """What is held now, and what was pressed and released since the tick before.

    A tap that begins and ends between two ticks still shows in `pressed` and `released`. A press that a HUD button
    takes shows nowhere: to the game, that key stays up.
    """

    __slots__ = ("_controls", "_events", "_seat")

    def __init__(self, events: WindowEvents, seat: "Seat | None" = None) -> None:
        self._events, self._seat, self._controls = events, seat, events.controls if seat is None else seat.controls

    @property
    def hold(self) -> Key:
        """The keys that are down."""
        return Key(self._controls.hold)

    @property
    def pressed(self) -> Key:
        """The keys that went down since the last tick."""
        return Key(self._controls.pressed)

    @property
    def released(self) -> Key:
        """The keys that came up since the last tick."""
        return Key(self._controls.released)

    @property
    def stick(self) -> Vec2:
        """Right and up are positive, and each axis is from -1 to 1. Keys bound to the stick push it fully."""
        return self._controls.stick

    @stick.setter
    def stick(self, value: Point) -> None:
        self._controls.set_stick(*as_vec2(value, "stick"))
        self._merge()

    @property
    def second_stick(self) -> Vec2:
        """The right-hand one, as `stick`."""
        return self._controls.second_stick

    @second_stick.setter
    def second_stick(self, value: Point) -> None:
        self._controls.gather(second_stick=tuple(min(max(each, -1.0), 1.0) for each in as_vec2(value, "second_stick")))
        self._merge()

    @property
    def triggers(self) -> Vec2:
        """How far the left one and the right one are pulled, from 0 to 1. Keys bound to ZL and ZR pull them fully."""
        (left, right), hold = self._controls.triggers, self.hold
        return Vec2(left or bool(hold & Key.ZL), right or bool(hold & Key.ZR))

    @triggers.setter
    def triggers(self, value: Point) -> None:
        self._controls.gather(triggers=tuple(min(max(each, 0.0), 1.0) for each in as_vec2(value, "triggers")))
        self._merge()

    @property
    def touch(self) -> Vec2 | None:
        """In HUD units from the top left; None while nothing touches."""
        return self._controls.touch

    @touch.setter
    def touch(self, value: Point | None) -> None:
        self._controls.set_touch(None if value is None else as_vec2(value, "touch"))

    def tap(self, keys: int) -> None:
        """Taps keys from a script: the next tick sees them pressed and released, even if they were held."""
        self.release(keys)
        self.press(keys)
        self.release(keys)

    def press(self, keys: int) -> None:
        """Holds keys down until `release`, through changes of scene too."""
        self._controls.press(bits := key_bits(keys))
        if bits and self._seat is not None and not self.joined:
            self._seat.join()
        self._merge()

    def release(self, keys: int = ALL_KEYS) -> None:
        """Lets go of these keys, or of all."""
        self._controls.release(key_bits(keys))
        self._merge()

    def _merge(self) -> None:
        """What a script does for a player shows in `game.input` too."""
        if (seat := self._seat) is not None:
            own = seat.controls
            self._events.controls.hold_for(f"player {seat.number}", own.scripted)
            if seat.device is None:
                self._events.pad_axes(seat, (own.analogue.x, own.analogue.y), *own.gathered[:2])

    def rumble(self, strength: float = 1, seconds: float = 0.2) -> None:
        """Shakes the player's pad, or for `game.input` every pad, in place of any earlier rumble. 0 stops it."""
        strength, seconds = checks.number("strength", strength, 0, 1), checks.number("seconds", seconds, 0, 60)
        for pad in self._events.pads:
            if self._seat is None or pad == self._seat.device:
                self._events.ask("rumble", pad, strength, seconds)

    # Players

    @property
    def joined(self) -> bool:
        """Whether a player has taken this place, by pressing a button. It is always true of `game.input`."""
        return self._seat is None or self._seat.state != AWAY

    @property
    def connected(self) -> bool:
        """Whether the player has joined, and the pad has not been pulled out since."""
        return self._seat is None or self._seat.state == JOINED

    def leave(self) -> None:
        """Frees a player's place and device, and forgets the keyboard's bindings for it."""
        if self._seat is None:
            raise StateError("game.input is every player together; only a game.player(n) can leave")
        self._seat.leave()
        self._events.pad_axes(self._seat, REST, REST, REST)
        self._merge()

    # The mouse and typing, which all the players share

    @property
    def mouse(self) -> "Mouse":
        from pyengine.input.mouse import Mouse

        return Mouse(self._events)

    @property
    def typing(self) -> bool:
        """While it is true, the keys that write fill `typed` and press nothing. A change of scene ends it."""
        return self._events.is_typing

    @typing.setter
    def typing(self, value: bool) -> None:
        self._events.set_typing(bool(value))

    @property
    def typed(self) -> str:
        r"""What was typed since the last tick, in the player's own layout. Backspace is "\b"."""
        return self._events.controls.extras.typed

    def type(self, text: str) -> None:
        """Types from a script."""
        self._events.text(checks.instance("text", text, str))

    def edit(self, text: str, longest: int = 16) -> str:
        """`text` after this tick's typing."""
        text, longest = checks.instance("text", text, str), checks.integer("longest", longest, 0)
        for letter in self.typed:
            text = text[:-1] if letter == "\b" else text + letter * (len(text) < longest)
        return text

    # Bindings

    def bind(self, control: str, keys: int | None) -> None:
        """Makes a key, mouse button or pad button press `keys`, or with None, nothing.

        A letter or digit names the key that has it on a US keyboard, whatever the player's layout.
        """
        checks.choice("control", control, CONTROLS)
        if keys is None:
            self._controls.bindings.pop(control, None)
        else:
            self._controls.bindings[control] = Key(key_bits(keys))

    @property
    def bindings(self) -> dict[str, Key]:
        """A copy of what each control presses. It can go in a save, and be set again from there."""
        return dict(self._controls.bindings)

    @bindings.setter
    def bindings(self, bindings: Mapping[str, int]) -> None:
        pairs = checks.instance("bindings", bindings, Mapping).items()
        self._controls.bindings = {
            checks.choice("control", name, CONTROLS): Key(key_bits(keys)) for name, keys in pairs
        }

    def rebind(self, keys: int, on_end: Callable[[], object] | None = None) -> None:
        """Gives `keys` to the next control that is pressed, in place of that device's others, and calls `on_end()`.

        The game does not see that press. Escape changes nothing, and so does a change of scene.
        """
        self._controls.rebinding = Key(key_bits(keys)), None if on_end is None else checks.callback("on_end", on_end)

    @property
    def rebinding(self) -> Key | None:
        """The keys that wait for a control."""
        return None if self._controls.rebinding is None else self._controls.rebinding[0]


def controls_of(player: Input) -> Controls:
    return player._controls
