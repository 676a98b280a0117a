"""`game.input.mouse`."""

from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.base.vectors import Vec2, as_vec2
from pyengine.input.events import WindowEvents
from pyengine.math.points import Point


class Mouse(Handle):
    """Its buttons are controls, which `bind` gives to keys. The left one is also the touch point."""

    __slots__ = ("_events",)

    def __init__(self, events: WindowEvents) -> None:
        self._events = events

    @property
    def position(self) -> Vec2 | None:
        """In HUD units, as `touch` is, but with no button down too. None while it is elsewhere, or captured."""
        at = self._events.controls.gathered.mouse
        return None if at is None else Vec2(*at)

    @position.setter
    def position(self, point: Point | None) -> None:
        self._events.controls.gather(mouse=None if point is None else tuple(as_vec2(point, "position")))

    @property
    def motion(self) -> Vec2:
        """How far it has moved since the last tick, right and down, in pixels of the window."""
        return Vec2(*self._events.controls.extras.motion)

    @property
    def wheel(self) -> float:
        """The notches that its wheel has turned since the last tick; away from the player is positive."""
        return self._events.controls.extras.wheel

    @property
    def captured(self) -> bool:
        """While it is true the pointer is hidden, and `motion` has no edge. A change of scene sets it free."""
        return self._events.is_captured

    @captured.setter
    def captured(self, value: bool) -> None:
        self._events.set_captured(bool(value))

    def move(self, offset: Point) -> None:
        """Adds to the next tick's `motion`, from a script."""
        self._events.mouse_moved(*(checks.number("offset", each, -1e9, 1e9) for each in as_vec2(offset, "offset")))

    def scroll(self, notches: float) -> None:
        """Adds to the next tick's `wheel`, from a script."""
        self._events.wheel(checks.number("notches", notches, -1e9, 1e9))
