"""Lays out a branch, and joins it to its road."""

from bisect import bisect
from typing import NamedTuple

from pyengine.assets.drawing import Curves
from pyengine.core.base.arrays import Array, array_of, concatenate
from pyengine.core.base.vectors import Vec2
from pyengine.core.road.lines import through
from pyengine.core.road.ribbons import KINDS, Ribbon
from pyengine.core.road.road import Road
from pyengine.core.road.splines import Spline
from pyengine.racing.road.lines import level_spline
from pyengine.racing.road.plan import Plan

_LEAD = 2.0  # widths of road in which a branch peels off
_BUSY = KINDS["gap"] | KINDS["held"] | KINDS["carried"]


class ForkError(Exception):
    """Why a branch cannot be built."""


class Junctions(NamedTuple):
    """Where a branch starts, is clear of its road, meets it again and ends. All in metres."""

    own: tuple[float, ...]  # along it, seen from above
    main: tuple[float, ...]  # along the road; they rise, even past the end of a lap

    def progress(self, source: float) -> float:
        n = min(max(bisect(self.own, source), 1), 3)
        share = (source - self.own[n - 1]) / (self.own[n] - self.own[n - 1])
        return self.main[n - 1] + share * (self.main[n] - self.main[n - 1])


def led_in(main: Plan, curves: Curves) -> tuple[Spline, float, float]:
    """The line, turned to run with the road and bent to leave and meet it along it; and where, in the road's plan."""
    line, lap, lead = level_spline(curves, False), main.line, _LEAD * main.layout.design.width
    if line.length < 3 * lead:
        raise ForkError(f"it is under {3 * lead:.0f} m long")
    drawn = line.sample(max(round(8 * line.length / lead), 24))[:, ::2]
    ends = [main.find(*drawn[index]) for index in (0, -1)]
    for found, name in zip(ends, ("start", "end"), strict=True):
        if found.outside > 1:
            raise ForkError(f"its {name} is {found.outside:.0f} m outside the barriers")
    start, end = (each.metres for each in ends)
    along = _heading(line, 0, lead).dot(_heading(lap, start, 1))
    along += _heading(line, line.length - lead, lead).dot(_heading(lap, end, 1))
    if not lap.closed or abs(along) < 0.5:  # square to the road, it bypasses the shorter part
        along = lap.length / 2 - (end - start) % lap.length if lap.closed else end - start
    if along < 0:
        drawn, start, end = drawn[::-1], end, start
    start, end = start - lead, end + lead
    if not lap.closed and (start < 0 or end > lap.length):
        raise ForkError(f"it needs {lead:.0f} m of road before it and after it")
    middle = through(drawn[8:-8].packed())
    first, last = [Vec2(*point) for point in middle[0, :2]], [Vec2(*point) for point in middle[-1, 2:]]
    before = _joint(_spot(lap, start), _heading(lap, start, 1), first[0], (first[1] - first[0]).normalized())
    after = _joint(last[1], (last[1] - last[0]).normalized(), _spot(lap, end), _heading(lap, end - 1, 1))
    return level_spline(concatenate([before, middle, after]), False), start, end


def _spot(line: Spline, metres: float) -> Vec2:
    x, _, z = line.point(metres)
    return Vec2(x, z)


def _heading(line: Spline, metres: float, chord: float) -> Vec2:
    return (_spot(line, metres + chord) - _spot(line, metres)).normalized()


def _joint(start: Vec2, leaving: Vec2, end: Vec2, arriving: Vec2) -> Curves:
    handle = 0.4 * (end - start).length
    return array_of([[[*start], [*(start + leaving * handle)], [*(end - arriving * handle)], [*end]]], "float64")


def graft(ribbon: Ribbon, flat: Road, main: Road, start: float, end: float, rise: float) -> Junctions:
    """`ribbon` was made from `flat`. It leaves `main` and meets it at those metres along that."""
    if (clear := ribbon.graft(main, start, end, rise)) is None:
        raise ForkError("it never gets clear of the road")
    places = [start]
    for own, near in zip(clear, (start + clear[0], end - flat.length + clear[1]), strict=True):
        x, _, z = flat.at(own / flat.length)[0]
        t = near / main.length % 1 if main.closed else near / main.length
        places.append(main.length * main.locate((x, main.at(t)[0].y, z), t)[0])
    places.append(end)
    if main.closed:
        places = [start + (place - start) % main.length for place in places]
    if not places[0] < places[1] < places[2] < places[3]:
        raise ForkError("it meets the road again before it has left it")
    junctions, kinds = Junctions((0, *clear, flat.length), tuple(places)), main.kinds
    if kinds is not None and any(kinds[section] & _BUSY for section in _sections(main, junctions)):
        raise ForkError("one of its junctions is in a gap, a loop or a twist, or on a steep bank")
    return junctions


def mark_junctions(kinds: Array, main: Road, junctions: Junctions) -> None:
    for section in _sections(main, junctions):
        kinds[section] |= KINDS["fork"]
    if main.closed:
        kinds[-1] = kinds[0]


def _sections(main: Road, junctions: Junctions) -> list[int]:
    start, out, back, end = (round(place / main.length * main.steps) for place in junctions.main)
    margin = round(main.walls.max() / main.length * main.steps)
    found = [*range(start - 2, out + margin), *range(back - margin, end + 3)]
    return [n % main.steps for n in found] if main.closed else [n for n in found if 0 <= n <= main.steps]
