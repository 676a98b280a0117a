"""The host that plays a game against the clock."""

from collections.abc import Callable
from time import perf_counter, sleep

from pyengine.runtime.interrupts import stopping_gently
from pyengine.runtime.runtime import Runtime

_SHORTEST_FRAME = 1 / 240
_MINIMISED_FRAME = 0.1


def full_speed(frame_started: float) -> None:
    """Where nothing waits for the monitor, it still keeps a core from spinning."""
    sleep(max(frame_started + _SHORTEST_FRAME - perf_counter(), 0))


def play(runtime: Runtime, ticks: int | None = None, wait: Callable[[float], None] = full_speed) -> None:
    """Until the game quits or `ticks` have passed. `wait` is given the time when the frame began."""
    runtime.start(ticks)
    with stopping_gently(runtime.stop):
        while runtime.playing:
            runtime.frame(started := perf_counter())
            if runtime.events.is_minimised:
                sleep(_MINIMISED_FRAME)
            elif runtime.state != "close":
                wait(started)
