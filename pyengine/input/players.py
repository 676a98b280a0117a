"""Shares the pads and the keyboard among up to four players. A device takes a seat at its first press."""

from collections.abc import Hashable

from pyengine.input.controls import Controls
from pyengine.input.extras import AWAY, JOINED, UNPLUGGED
from pyengine.input.keys import KEYBOARD_HALVES, PAD_BINDINGS

MOST_PLAYERS = 4


class Seat:
    __slots__ = ("controls", "device", "model", "number")

    def __init__(self, number: int) -> None:
        self.number, self.controls = number, Controls(PAD_BINDINGS)
        self.device: Hashable = None  # a pad, or the name of a half of the keyboard
        self.model = ""  # of the pad, by which it is known again

    @property
    def state(self) -> int:
        return self.controls.gathered.seat

    def join(self, device: Hashable = None, model: str = "") -> None:
        self.device, self.model = device, model
        bindings = self.controls.bindings
        if isinstance(device, str) and device in KEYBOARD_HALVES:
            self.controls.bindings = KEYBOARD_HALVES[device] | bindings
        self.controls.gather(seat=JOINED)

    def leave(self) -> None:
        self.device, self.model = None, ""
        self.controls.bindings = {
            name: keys for name, keys in self.controls.bindings.items() if name.startswith("pad_")
        }
        self.controls.let_go()
        self.controls.gather(seat=AWAY)


class Players:
    def __init__(self) -> None:
        self.seats = [Seat(number) for number in range(MOST_PLAYERS)]

    def seat_of(self, device: Hashable) -> Seat | None:
        return next((seat for seat in self.seats if seat.device == device), None)

    def _seat(self, device: Hashable, model: str = "") -> Seat | None:
        """Its own, or the lowest that is free."""
        seat = self.seat_of(device)
        if seat is None and (seat := next((each for each in self.seats if each.state == AWAY), None)):
            seat.join(device, model)
        return seat

    def key(self, control: str, down: bool) -> None:
        """It is for whoever has it bound, and else brings in a player on its half of the keyboard."""
        waiting = [seat for seat in self.seats if down and seat.controls.rebinding is not None]
        seats = waiting or [seat for seat in self.seats if not down or control in seat.controls.bindings]
        for half, bindings in KEYBOARD_HALVES.items():
            if not seats and control in bindings and self.seat_of(half) is None and (seat := self._seat(half)):
                seats = [seat]
        for seat in seats:
            if down and seat.state == AWAY:
                seat.join()
            seat.controls.feed(control, down)

    def button(self, pad: Hashable, model: str, control: str, down: bool) -> None:
        joins = down and not control.startswith("pad_cstick")
        if seat := self._seat(pad, model) if joins else self.seat_of(pad):
            seat.controls.feed(control, down)

    def plug(self, pad: Hashable, model: str) -> None:
        """It takes the seat that a pad has left: one of its own model first."""
        vacant = sorted((seat for seat in self.seats if seat.state == UNPLUGGED), key=lambda seat: seat.model != model)
        if vacant and self.seat_of(pad) is None:
            vacant[0].join(pad, model)

    def unplug(self, pad: Hashable) -> None:
        if seat := self.seat_of(pad):
            seat.device = None
            seat.controls.let_go()
            seat.controls.gather(seat=UNPLUGGED)
