"""Leads from places in a drawing to places on a road that has since been shaped."""

from bisect import bisect_left
from collections.abc import Sequence
from typing import NamedTuple

from pyengine.core.base.vectors import Vec3
from pyengine.racing.road.layout import Layout
from pyengine.racing.road.ways import Way


class Found(NamedTuple):
    metres: float  # along the line as drawn
    offset: float  # to the right of the middle of the paving
    outside: float  # metres beyond a barrier or an end; negative within
    off_paving: float  # likewise


class Plan:
    """A way, and the layout that it was made from."""

    def __init__(self, layout: Layout) -> None:
        design, self.layout, self.line = layout.design, layout, layout.design.line
        self.way = Way(layout.road, layout.kerbed, layout.overhead, layout.junction, design.width, design.lanes)
        self.sources: Sequence[float] = ()  # once it is shaped: the metres along the line, for each section

    def find(self, x: float, z: float, near: float | None = None) -> Found:
        """From `near`, which is in metres too, it keeps to that stretch."""
        road, line = self.layout.road, self.line
        t = road.nearest((x, 0, z), road.nearest_in_plan(x, z) if near is None else near / line.length, 4)
        metres = line.nearest((x, 0, z), t * line.length, self.layout.step)
        section = round(metres / line.length * road.steps)
        centre, forward = road.at(metres / line.length)[0], Vec3(*road.forwards[section])
        ahead, to = Vec3(forward.x, 0, forward.z).normalized(), Vec3(x - centre.x, 0, z - centre.z)
        offset, beyond = to.z * ahead.x - to.x * ahead.z, max(abs(to.dot(ahead)) - self.layout.step, 0)
        reaches = road.walls[section, int(offset > 0)], road.half_widths[section]
        return Found(metres, offset, *(max(abs(offset) - reach, beyond or -reach) for reach in reaches))

    def along_way(self, metres: float) -> float:
        """Where a place on the line has got to, in metres along the shaped road."""
        road, sources = self.way.road, self.sources
        metres = metres % self.line.length if road.closed else metres
        n = min(max(bisect_left(sources, metres), 1), road.steps)
        share = (metres - sources[n - 1]) / max(sources[n] - sources[n - 1], 1e-9)
        return (n - 1 + min(max(share, 0), 1)) * road.length / road.steps


def find_way(plans: Sequence[Plan], x: float, z: float) -> tuple[int, Found]:
    """The first whose paving a place is on, or else the nearest."""
    return min(enumerate(plan.find(x, z) for plan in plans), key=lambda pair: max(pair[1].off_paving, 0))
