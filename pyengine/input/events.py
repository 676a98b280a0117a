"""Turns a window's events into the game's controls. A new kind of device reports here, through its window."""

from collections.abc import Callable, Hashable
from math import hypot
from time import monotonic
from typing import TYPE_CHECKING

from pyengine.core.base.vectors import Vec2
from pyengine.input.controls import Controls
from pyengine.input.extras import REST, Pair
from pyengine.input.keys import TYPING_KEYS

if TYPE_CHECKING:
    from pyengine.input.players import Players

_ONLY_PAD = "pad"  # of a window that does not tell its pads apart
_AT_REST = (REST, REST, REST)
_SETTLING = 0.6  # seconds; a window that is made again for full screen hears the same keys once more


class WindowEvents:
    """The window's `Listener`. Unless a game binds them, the keys in `shortcuts` are the engine's."""

    def __init__(
        self, controls: Controls, touched: Callable[[float, float], Pair | None], stop: Callable[[], None]
    ) -> None:
        """`touched` gives the pixel of the touch screen that lies under a point of the window."""
        self.controls, self._touched, self.close_requested = controls, touched, stop
        self.shortcuts: dict[str, Callable[[], None]] = {"escape": stop}
        self.window: object = None
        self.players: Players | None = None  # until a script asks for one
        self.pads: dict[Hashable, str] = {}  # the model of each
        self.pixels_a_unit, self.click_is_unseen = 1, False
        self.is_typing = self.is_captured = self.is_minimised = False
        self.on_shown: Callable[[bool], None] = lambda shown: None
        self._pointer: Pair | None = None
        self._leaning: dict[Hashable, tuple[Pair, Pair, Pair]] = {}  # each pad's two sticks and its triggers
        self._buttons: dict[str, set[Hashable]] = {}  # the pads that hold each
        self._alts, self._toggled = set[str](), -_SETTLING

    def ask(self, request: str, *arguments: object) -> None:
        """Of the window, which may not have it, or not be there."""
        if (method := getattr(self.window, request, None)) is not None:
            method(*arguments)

    def set_typing(self, on: bool) -> None:
        if on != self.is_typing:
            self.is_typing = on
            self.ask("take_text", on)

    def set_captured(self, on: bool) -> None:
        if on != self.is_captured:
            self.is_captured = on
            self.ask("capture_mouse", on)
            self.controls.gather(mouse=None)

    # The keyboard

    def control(self, name: str, down: bool) -> None:
        if name.startswith("pad_"):
            self.pad_control(_ONLY_PAD, name, down)
            return
        if name.endswith("_alt"):
            (self._alts.add if down else self._alts.discard)(name)
        if down and name == "enter" and self._alts:
            self._toggle_full_screen()
        elif down and self.is_typing and name in TYPING_KEYS:
            self.text("\b" if name == "backspace" else "")
        else:
            seats = () if self.players is None else self.players.seats
            answers = down and any(seat.controls.rebinding for seat in seats)
            if self.players is not None and not (down and self.controls.rebinding):
                self.players.key(name, down)
            if not (answers or self.controls.feed(name, down)) and down and name in self.shortcuts:
                self.shortcuts[name]()

    def _toggle_full_screen(self) -> None:
        if monotonic() - self._toggled > _SETTLING:
            self.ask("set_fullscreen", not getattr(self.window, "fullscreen", False))
            self._toggled = monotonic()

    def text(self, letters: str) -> None:
        if self.is_typing:
            self.controls.gather(typed=self.controls.gathered.typed + letters)

    # Pads

    def pad_plugged(self, pad: Hashable, model: str) -> None:
        self.pads[pad] = model
        if self.players is not None:
            self.players.plug(pad, model)

    def pad_unplugged(self, pad: Hashable) -> None:
        for name in tuple(self._buttons):
            self.pad_control(pad, name, False)
        self.pad_axes(pad, *_AT_REST)
        self.pads.pop(pad, None)
        if self.players is not None:
            self.players.unplug(pad)

    def pad_control(self, pad: Hashable, name: str, down: bool) -> None:
        holders = self._buttons.setdefault(name, set())
        if down == (pad in holders):
            return
        (holders.add if down else holders.remove)(pad)
        seat = None if self.players is None else self.players.seat_of(pad)
        answers = down and seat is not None and seat.controls.rebinding is not None
        if self.players is not None and not (down and self.controls.rebinding):
            self.players.button(pad, self.pads.get(pad, ""), name, down)
        if len(holders) == down and not answers:
            self.controls.feed(name, down)

    def pad_axes(self, pad: Hashable, stick: Pair, second_stick: Pair, triggers: Pair) -> None:
        """Of all the pads, the one that leans furthest counts, so that one at rest does not undo another's steering."""
        before, self._leaning[pad] = self._leaning.get(pad, _AT_REST), (stick, second_stick, triggers)
        if self._leaning[pad] == before:
            return
        sticks, seconds, pulls = zip(*self._leaning.values(), strict=True)
        left, right = map(max, zip(*pulls, strict=True))
        self.controls.set_stick(*max(sticks, key=lambda each: hypot(*each)))
        self.controls.gather(second_stick=max(seconds, key=lambda each: hypot(*each)), triggers=(left, right))
        if self.players is not None and (seat := self.players.seat_of(pad)):
            seat.controls.set_stick(*stick)
            seat.controls.gather(second_stick=second_stick, triggers=triggers)

    def stick(self, x: float, y: float) -> None:
        self.pad_axes(_ONLY_PAD, (x, y), REST, REST)

    # The mouse

    def hover(self, at: Pair | None) -> None:
        at = None if at is None or self.is_captured else self._touched(*at)
        self.controls.gather(mouse=None if at is None else (at[0] / self.pixels_a_unit, at[1] / self.pixels_a_unit))

    def mouse_moved(self, across: float, down: float) -> None:
        x, y = self.controls.gathered.motion
        self.controls.gather(motion=(x + across, y + down))

    def wheel(self, notches: float) -> None:
        self.controls.gather(wheel=self.controls.gathered.wheel + notches)

    def pointer(self, at: Pair | None) -> None:
        self._touch(None if at is None or self.is_captured else self._touched(*at))

    def _touch(self, at: Pair | None) -> None:
        """A click that is over before any tick has seen it is held for one, so that it has a place."""
        self.click_is_unseen |= self._pointer is None and at is not None
        self._pointer = at
        if at is not None:
            self.controls.set_touch(Vec2(at[0] / self.pixels_a_unit, at[1] / self.pixels_a_unit))
        elif not self.click_is_unseen:
            self.controls.set_touch(None)

    def click_was_seen(self) -> None:
        self.click_is_unseen = False
        self._touch(self._pointer)

    # The window

    def shown(self, shown: bool) -> None:
        self.is_minimised = not shown
        self.on_shown(shown)
