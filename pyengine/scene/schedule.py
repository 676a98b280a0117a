"""The script's functions that run each tick, after a time, or on a key press."""

import heapq
from collections.abc import Callable
from itertools import count
from math import ceil
from typing import Protocol, TypeAlias

from pyengine.base import checks
from pyengine.base.cleanup import Cleanup
from pyengine.base.handles import Handle
from pyengine.errors import StateError

Update: TypeAlias = Callable[[float], object]
Action: TypeAlias = Callable[[], object]
Caller: TypeAlias = Callable[..., object]  # called as `call(callback, *arguments)`, to time it

_FEW_TIMERS = 16


class Owner(Protocol):
    """A callback that has one runs only while it exists."""

    @property
    def exists(self) -> bool: ...


class Timer(Handle):
    """Made by `game.after` and `game.every`. One that calls an object's method ends when that object is destroyed."""

    __slots__ = ("_action", "_cleanup", "_due", "_number", "_owner", "_period", "_writer")

    def __init__(self, action: Action, due: float, period: float | None, number: int, owner: Owner | None) -> None:
        self._action: Action | None = action
        self._due, self._period = due, period  # in ticks, with their fractions, so that a period never drifts
        self._owner, self._number = owner, number
        self._cleanup: Cleanup | None = None  # its owner's, which cancels it
        self._writer: Owner | None = None

    @property
    def active(self) -> bool:
        """Whether it has yet to run, or will run again."""
        return self._action is not None and (self._owner is None or self._owner.exists)

    def cancel(self) -> None:
        """Stops it for good."""
        if self._cleanup is not None:
            self._cleanup.discard((Timer.cancel, self))
        self._action = self._owner = self._cleanup = self._writer = None

    def __hash__(self) -> int:
        return self._number  # not its address, so that a set of timers has the same order in a replay


class Schedule:
    """What is added during a tick first runs in the next; what is removed does not run again."""

    __slots__ = (
        "_changed", "_dt", "_numbers", "_order", "_places", "_presses", "_sweep_at", "_tick", "_timers", "_updates",
        "autopilot",
    )  # fmt: skip

    def __init__(self, dt: float) -> None:
        self._dt, self._tick, self._numbers = dt, 0, count()
        self._timers: list[tuple[int, int, Timer]] = []  # a heap
        self._sweep_at = _FEW_TIMERS
        self._updates: dict[int, Update] = {}
        self._order: list[Update] = []  # as the tick began
        self._places: dict[int, int] = {}  # in that, by ticket
        self._changed = False
        self._presses: list[tuple[int, Action, Owner | None]] = []
        self.autopilot: Action | None = None

    def add_update(self, update: Update) -> int:
        ticket = next(self._numbers)
        self._updates[ticket], self._changed = checks.callback("an update", update, "dt"), True
        return ticket

    def remove_update(self, ticket: int) -> None:
        self._updates.pop(ticket, None)
        self._changed = True
        if ticket in self._places:
            self._order[self._places[ticket]] = _nothing

    def add_press(self, keys: int, action: Action, owner: Owner | None) -> None:
        self.remove_presses(None)
        self._presses.append((keys, action, owner))

    def remove_presses(self, gone: Owner | None) -> None:
        """Those of an owner that is going, and of any that has gone."""
        self._presses = [each for each in self._presses if each[2] is None or (each[2] is not gone and each[2].exists)]

    def add_timer(
        self, seconds: float, action: Action, owner: Owner | None, *, repeat: bool, writer: Owner | None = None
    ) -> Timer:
        """The action stops without an error where it first uses a `writer` that has been destroyed."""
        ticks = checks.number("seconds", seconds, 1e-3 if repeat else 0, 1e12) / self._dt
        timer = Timer(action, self._tick + ticks, ticks if repeat else None, next(self._numbers), owner)
        timer._writer = writer
        if len(self._timers) >= self._sweep_at:
            self._sweep()
        self._queue(timer, self._tick + 1)
        return timer

    @staticmethod
    def cancel_with(cleanup: Cleanup, timer: Timer) -> None:
        """So that a timer which is far off does not keep a destroyed object, and all that it holds."""
        timer._cleanup = cleanup
        cleanup.add(Timer.cancel, timer)

    def _sweep(self) -> None:
        """Cancelled timers would otherwise wait for their time, however far off."""
        self._timers[:] = sorted(entry for entry in self._timers if entry[2].active)  # which makes a heap
        self._sweep_at = 2 * len(self._timers) + _FEW_TIMERS

    def _queue(self, timer: Timer, earliest: int) -> None:
        heapq.heappush(self._timers, (max(ceil(timer._due - 1e-6), earliest), next(self._numbers), timer))

    @property
    def hears_presses(self) -> bool:
        return bool(self._presses)

    def run_presses(self, pressed: int, call: Caller) -> None:
        for keys, action, owner in tuple(self._presses):
            if keys & pressed and (owner is None or owner.exists):
                checks.finished(call(action))

    def run_tick(self, call: Caller | None = None) -> None:
        if self._changed:
            self._order, self._places = [*self._updates.values()], dict(zip(self._updates, count()))
            self._changed = False
        self._tick += 1
        while self._timers and self._timers[0][0] <= self._tick:
            timer = heapq.heappop(self._timers)[2]
            if (action := timer._action) is None or not timer.active:
                continue
            writer = timer._writer
            if timer._period is None:
                timer.cancel()
            else:
                timer._due += timer._period
                self._queue(timer, self._tick)
            try:
                if (result := action() if call is None else call(action)) is not None:
                    checks.finished(result)
            except StateError as error:
                if writer is None or writer.exists or not str(error).startswith(f"{writer!r} has been destroyed"):
                    raise
        dt = self._dt
        if call is None:
            for update in self._order:
                if (result := update(dt)) is not None:
                    checks.finished(result)
        else:
            for update in self._order:
                if update is not _nothing:
                    checks.finished(call(update, dt))

    def clear(self) -> None:
        for _, _, timer in self._timers:
            timer.cancel()
        self._timers.clear()
        self._updates.clear()
        self._presses.clear()
        self._order.clear()
        self._places.clear()
        self.autopilot = None


def _nothing(dt: float) -> None:
    """Takes the place of an update that is removed, since the tick may be part way through them."""
