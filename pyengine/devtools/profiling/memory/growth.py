"""Finds memory that climbs steadily, and when it would run out."""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from pyengine.devtools.profiling.memory.watch import History

_LEAST_TICKS = 120
_LEAST_BYTES = 2**14  # over the ticks that are looked at
_PARTS = 4


class Growth(NamedTuple):
    pool: str
    bytes_a_second: float
    seconds: float  # from the start of play until the pool is full
    origin: str  # the line whose share grew most


def find_growth(history: History, room: dict[str, int], dt: float) -> Growth | None:
    """Of the pool that fills first. A scene's first visit starts the search afresh; a later one does not."""
    first_visits = {visit[:2]: visit.tick for visit in reversed(history.scenes)}
    start, found = max(first_visits.values(), default=0), []
    for pool, used in history.used.items():
        for first in (start, (start + len(used)) // 2):  # the second is for a leak that begins late
            if slope := _steady_slope(used[first:]):
                ticks = len(used) + (room[pool] - used[-1]) / slope
                found.append(Growth(pool, slope / dt, max(ticks, 0) * dt, _grower(history, pool, first)))
                break
    return min(found, key=lambda growth: growth.seconds, default=None)


def _steady_slope(used: list[int]) -> float:
    """Bytes a tick, or 0. Both the floor and the ceiling must rise in each part of the time, and not level off.

    So a sawtooth, a single step and a cache that has filled are not growth.
    """
    if len(used) < _LEAST_TICKS:
        return 0.0
    length = len(used) // _PARTS
    parts = [used[len(used) - (back + 1) * length :][:length] for back in reversed(range(_PARTS))]
    for extreme in (max, min):
        rises = [later - earlier for earlier, later in pairwise(map(extreme, parts))]
        if min(rises) <= 0 or sum(rises) < _LEAST_BYTES or rises[-1] < 0.4 * sum(rises) / len(rises):
            return 0.0
    return sum(rises[1:]) / (length * (len(rises) - 1))


def _grower(history: History, pool: str, since: int) -> str:
    before = next((held for tick, held in reversed(history.holders) if tick <= since), Counter())
    grown = history.holders[-1][1] - before
    lines = [line for (where, line), _ in grown.most_common() if where == pool and ":" in line]
    return lines[0] if lines else history.scenes[-1].origin if history.scenes else ""
