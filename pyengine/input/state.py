"""`game.input`."""

from pyengine.base import checks
from pyengine.core.base.vectors import Vec2, as_vec2
from pyengine.input.controls import Controls
from pyengine.input.keys import ALL_KEYS, CONTROLS, Key, key_bits
from pyengine.math.points import Point


class Input:
    """What is held now, and what was pressed and released since the tick before.

    A tap that begins and ends between two ticks still shows in `pressed` and `released`. A press that a HUD button
    takes shows nowhere: to the game, that key stays up.
    """

    __slots__ = ("_controls",)

    def __init__(self, controls: Controls) -> None:
        self._controls = controls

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
        self._controls.press(key_bits(keys))

    def release(self, keys: int = ALL_KEYS) -> None:
        """Lets go of these keys, or of all."""
        self._controls.release(key_bits(keys))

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
        """A copy of what each control presses."""
        return dict(self._controls.bindings)


def controls_of(player: Input) -> Controls:
    return player._controls
