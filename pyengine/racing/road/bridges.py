"""Finds the stretches where a road crosses itself, and lifts one over the other."""

from itertools import count
from typing import NamedTuple

from pyengine.core.base.arrays import Array, zeros
from pyengine.core.road.layout import lift, overlap

CLEARANCE = 7.0  # metres from road to road, for each storey
_RAMP, _SHORTEST_RAMP = 110.0, 28.0  # metres for each storey
_LONGEST_RUN = 1000  # sections each way from a crossing


class Crossing(NamedTuple):
    """Two runs of sections that overlap. Round the start of a lap, they go below 0 or past the end."""

    at: tuple[int, int]
    runs: tuple[range, range]


def crossing_at(points: Array, closed: bool, at: tuple[int, int], reach: float, step: float) -> Crossing:
    """The runs go on until the two centre lines are `reach` apart."""
    steps, apart = len(points) - 1, at[1] - at[0]
    most = min(int(12 * reach / step), _LONGEST_RUN, apart // 2, (steps - apart) // 2 if closed else steps)
    runs = []
    for middle, other in (at, at[::-1]):
        before, after = overlap(points, closed, middle, other, most, reach)
        start, stop = middle - before, middle + after + 1
        runs.append(range(start, stop) if closed else range(max(start, 0), min(stop, steps + 1)))
    return Crossing(at, (runs[0], runs[1]))


def in_crossings(crossings: list[Crossing], steps: int, closed: bool) -> Array:
    """Whether each section is."""
    inside = zeros("uint8", steps + 1)
    for run in (run for crossing in crossings for run in crossing.runs):
        for lap in (-steps, 0, steps) if closed else (0,):
            inside[max(run.start + lap, 0) : max(run.stop + lap, 0)] = 1
    return inside


def lifts(crossings: list[Crossing], steps: int, closed: bool, step: float) -> Array:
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

    heights = zeros("float64", steps + 1)
    for span, storey in zip(spans, storeys, strict=True):
        if storey:
            lower = [other for other, its in zip(spans, storeys, strict=True) if its < storey]
            up = min(storey * _RAMP / step, *((span.start - other.stop) % period for other in lower))
            down = min(storey * _RAMP / step, *((other.start - span.stop) % period for other in lower))
            lift(heights, span.start, span.stop, period, up, down, storey * CLEARANCE)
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
