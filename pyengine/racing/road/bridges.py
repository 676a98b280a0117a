"""Finds the stretches where a road crosses itself, and lifts one over the other."""

from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray

from pyengine.racing.road.graph import eased

CLEARANCE = 7.0  # metres from road to road, for each storey
_RAMP, _SHORTEST_RAMP = 110.0, 28.0  # metres for each storey
_LONGEST_RUN = 1000  # sections each way from a crossing
_ROWS_AT_ONCE = 32


@dataclass(frozen=True)
class Crossing:
    """Two runs of sections that overlap. Round the start of a lap, they go below 0 or past the end."""

    at: tuple[int, int]
    runs: tuple[range, range]


def crossing_at(points: NDArray[np.float64], closed: bool, at: tuple[int, int], reach: float, step: float) -> Crossing:
    """The runs go on until the two centre lines are `reach` apart."""
    steps, apart = len(points) - 1, at[1] - at[0]
    most = min(int(12 * reach / step), _LONGEST_RUN, apart // 2, (steps - apart) // 2 if closed else steps)
    places = [np.arange(middle - most, middle + most + 1) for middle in at]
    a, b = (points[place % steps if closed else place.clip(0, steps)] for place in places)
    near = np.empty((len(a), len(b)), np.bool_)
    for first in range(0, len(a), _ROWS_AT_ONCE):  # all the pairs at once would take megabytes
        rows = slice(first, first + _ROWS_AT_ONCE)
        dx, dz = (a[rows, None, axis] - b[:, axis] for axis in (0, 2))
        near[rows] = dx * dx + dz * dz < reach * reach
    runs = []
    for middle, overlaps in zip(at, map(np.asarray, (near.any(axis=1), near.any(axis=0))), strict=True):
        before, after = (int(np.append(half, False).argmin()) for half in (overlaps[most::-1], overlaps[most:]))
        start, stop = middle - before, middle + after + 1
        runs.append(range(start, stop) if closed else range(max(start, 0), min(stop, steps + 1)))
    return Crossing(at, (runs[0], runs[1]))


def lifts(crossings: list[Crossing], steps: int, closed: bool, step: float) -> NDArray[np.float64]:
    """Heights that part the roads at each crossing with room for ramps. The later stretch goes over."""
    period = steps if closed else 4 * steps  # an open road is a lap whose ends are far apart
    spans = _merged([run for crossing in crossings for run in crossing.runs], period, _SHORTEST_RAMP / step)
    pairs = [
        {next(n for n, span in enumerate(spans) if (place - span.start) % period < len(span)) for place in crossing.at}
        for crossing in crossings
    ]
    storeys: list[int] = []
    for number in range(len(spans)):
        taken = {storeys[other] for pair in pairs if number in pair for other in pair if other < number}
        storeys.append(next(storey for storey in count() if storey not in taken))

    places, heights = np.arange(steps + 1), np.zeros(steps + 1)
    for span, storey in zip(spans, storeys, strict=True):
        if storey:
            lower = [other for other, its in zip(spans, storeys, strict=True) if its < storey]
            up = min(storey * _RAMP / step, *((span.start - other.stop) % period for other in lower))
            down = min(storey * _RAMP / step, *((other.start - span.stop) % period for other in lower))
            shares = np.maximum(1 - (span.start - places) % period / up, 1 - (places - span.stop) % period / down)
            shares[(places - span.start) % period < len(span)] = 1
            heights = np.maximum(heights, storey * CLEARANCE * eased(shares))
    return heights


def _merged(runs: list[range], period: int, least_gap: float) -> list[range]:
    """Runs with no room for a ramp between them must be on one storey."""
    spans: list[range] = []
    for start, length in sorted((run.start % period, len(run)) for run in runs):
        if spans and start - spans[-1].stop < least_gap:
            spans[-1] = range(spans[-1].start, max(spans[-1].stop, start + length))
        else:
            spans.append(range(start, start + length))
    while len(spans) > 1 and spans[0].start + period - spans[-1].stop < least_gap:
        last = spans.pop()
        spans[0] = range(last.start - period, max(spans[0].stop, last.stop - period))
    return spans
