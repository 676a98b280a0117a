"""Turns a drawn line and its graphs into cross-sections that never fold or overlap."""

import math
from typing import NamedTuple, TypeAlias

from pyengine.base import limits
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, array_of, concatenate, full
from pyengine.core.road import layout as roads
from pyengine.core.road.lines import area
from pyengine.core.road.road import Road
from pyengine.core.road.splines import Spline
from pyengine.errors import AssetError
from pyengine.racing.road.bridges import Crossing, crossing_at, in_crossings, lifts

Graph: TypeAlias = Array  # rows of (t, value), from left to right

FOLD_REACH = 0.04  # of the lap: how far a fold is followed on each side of a kink
_STEPS_A_WIDTH = 12
_MOST_STEPS = 100_000
_HEADROOM = 4.5  # metres from road to road, for one to pass under the other
_LOWEST_BRIDGE = 1.0  # metres: a lower ramp stands on the ground
_TINY_LOOP = 0.8  # widths: the radius of a round loop, or the thickness of a long one
_MOST_KINKS = 100  # that are cut out at once


class Design(NamedTuple):
    """What was drawn and asked for, in metres."""

    path: FilePath
    scale: float  # metres in a user unit
    line: Spline
    lanes: int
    width: float  # the usual one
    run_off: float
    automatic_banking: float
    height_graph: Graph | None
    width_graph: Graph | None
    banking_graph: Graph | None


class Layout(NamedTuple):
    design: Design
    road: Road
    step: float
    kerbed: Array
    overhead: Array  # right over another stretch, where no pier may stand
    junction: Array  # in a level crossing, where nothing may stand
    bridge_notes: list[str]
    flaw_notes: list[str]
    kinks: dict[int, str]  # the sections that no car could pass, and where each is


def lay_out(design: Design) -> Layout:
    line, closed = design.line, design.line.closed
    gauge = max(design.width, design.run_off / 4)  # searches take longer the more steps there are in a run-off
    steps = min(max(round(line.length * _STEPS_A_WIDTH / gauge), 16), _MOST_STEPS)
    step = line.length / steps
    across = min(max(round(design.width / step), 1), _STEPS_A_WIDTH)  # the steps in a width

    def along(graph: Graph | None, usual: float) -> Array:
        if graph is None:
            return full(usual, "float64", steps + 1)
        return roads.blurred(roads.graph_values(graph, steps, closed), closed, across // 2)

    drawn = line.sample(steps)
    sweeps = int(min(0.6 * (design.width / step) * (design.width / step), 100))
    points = roads.round_corners(drawn, closed, 0.7 * design.width, sweeps)
    headings, curvatures = roads.headings(points, closed)
    widths = along(design.width_graph, design.width)
    reach = widths.max() / 2 + design.run_off

    if roads.neighbours(points, reach) > limits.ROAD_NEIGHBOURS:  # each is later compared with all within its reach
        raise AssetError(design.path, "the road covers the same ground too often; lengthen it, or make it narrower")
    crossings = _crossings(design, points, reach, step)
    lifted = design.height_graph is None and bool(crossings)
    heights = lifts(crossings, steps, closed, step) if lifted else along(design.height_graph, 0.0)
    drawn[:, 1] = points[:, 1] = heights
    free, overhead = roads.free_room(points, headings, closed, 1.15 * reach, _HEADROOM, _zones(crossings))
    room = roads.usable_room(free, roads.bend_room(points, headings, closed), widths, closed, step)
    bridged = roads.bridged(overhead, heights, closed, across, _LOWEST_BRIDGE if lifted else math.inf)

    bends = roads.blurred(curvatures, closed, across)
    banks = along(design.banking_graph, 0.0)
    if design.banking_graph is None and (steepest := design.automatic_banking):
        crossed = in_crossings(crossings, steps, closed)
        banks = roads.automatic_banks(bends, room, widths, crossed, closed, design.width, across, steepest)
    if design.height_graph is None and (banks.min() or banks.max()):
        drawn[:, 1] = points[:, 1] = roads.raised_for_banks(heights, banks, closed, step, across, reach)
    forwards, rights = roads.frames(points, headings, closed, banks)
    centres, half_widths, walls = roads.cross_sections(points, rights, room, widths, design.run_off)
    road = Road(line.length, closed, centres, forwards, rights, half_widths, walls, bridged, drawn)

    kerbed = roads.kerbed(bends, closed, design.width, across // 2)
    bridge_notes, flaw_notes, junction = _crossing_notes(design, drawn, crossings)
    flaw_notes += _narrowing_notes(design, drawn, half_widths, widths)
    kinked = _tiny_loops(design, points, crossings) or roads.cusps(headings) or roads.pinches(walls, widths)
    kinks = {index: _place(design, drawn, index) for index in kinked[:_MOST_KINKS]}
    return Layout(design, road, step, kerbed, overhead, junction, bridge_notes, flaw_notes, kinks)


def _tiny_loops(design: Design, points: Array, crossings: list[Crossing]) -> list[int]:
    """The middle of each."""
    steps, ends = len(points) - 1, [crossing.at for crossing in crossings]
    ends += [(second, first + steps) for first, second in ends if design.line.closed]
    ring, most = points[:-1, ::2], _TINY_LOOP * design.width * design.line.length / steps
    loops = (
        (first, concatenate([ring[first : second + 1], ring[: max(second + 1 - steps, 0)]]))
        for first, second in ends
        if second - first < 2 * FOLD_REACH * steps
    )
    return [(first + len(loop) // 2) % steps for first, loop in loops if 2 * abs(area(loop)) < most * len(loop)]


def _crossings(design: Design, points: Array, reach: float, step: float) -> list[Crossing]:
    pairs = roads.crossings(points, design.line.closed, limits.CROSSINGS + 1)
    if len(pairs) > limits.CROSSINGS:
        raise AssetError(design.path, f"the road crosses itself more than {limits.CROSSINGS} times")
    return [crossing_at(points, design.line.closed, pair, 2 * reach + step, step) for pair in pairs]


def _zones(crossings: list[Crossing]) -> Array:
    """The pairs of runs that may overlap, as `free_room` takes them."""
    pairs = [pair for crossing in crossings for pair in (crossing.runs, crossing.runs[::-1])]
    return array_of([(a.start, len(a), b.start, len(b)) for a, b in pairs], "int32").reshape(-1, 4)


def _place(design: Design, drawn: Array, index: int) -> str:
    x, y = drawn[index, 0] / design.scale, drawn[index, 2] / design.scale
    return f"({x:.0f}, {y:.0f}) in the drawing, t = {index / (len(drawn) - 1):.3f}"


def _crossing_notes(design: Design, drawn: Array, crossings: list[Crossing]) -> tuple[list[str], list[str], Array]:
    bridges, levels, junctions = [], [], []
    for crossing in crossings:
        under, over = sorted(crossing.at, key=lambda index: drawn[index, 1])
        rise, place = drawn[over, 1] - drawn[under, 1], _place(design, drawn, over)
        if rise >= _HEADROOM:
            bridges.append(f"a bridge {rise:.1f} m high crosses the road at {place}")
            continue
        cure = "there is no room for ramps" if design.height_graph is None else f"a bridge needs {_HEADROOM} m"
        levels.append(f"the road crosses itself with {rise:.1f} m between the levels at {place}: {cure}")
        junctions.append(crossing)
    return bridges, levels, in_crossings(junctions, len(drawn) - 1, design.line.closed)


def _narrowing_notes(design: Design, drawn: Array, half_widths: Array, widths: Array) -> list[str]:
    """The narrowest first."""
    return [
        f"the road narrows from {widths[index]:.1f} to {2 * half_widths[index]:.1f} m at "
        + _place(design, drawn, index)
        for share, index in sorted(roads.narrowings(half_widths, widths))
        if share < 0.95
    ]
