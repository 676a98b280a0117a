"""Turns a drawn line and its graphs into cross-sections that never fold or overlap."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyengine.base import limits
from pyengine.base.storage import FilePath
from pyengine.core.road import layout as roads
from pyengine.core.road.road import Road
from pyengine.core.road.splines import Spline
from pyengine.errors import AssetError
from pyengine.racing.road.bridges import Crossing, crossing_at, lifts
from pyengine.racing.road.graph import Graph
from pyengine.racing.road.kinks import REACH
from pyengine.racing.road.lines import area

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]

_STEPS_A_WIDTH = 12
_MOST_STEPS = 100_000
_HEADROOM = 4.5  # metres from road to road, for one to pass under the other
_LOWEST_BRIDGE = 1.0  # metres: a lower ramp stands on the ground
_STEEPEST_TWIST = 1.0  # degrees in a metre
_TAPER = 0.2  # metres of width lost in a metre
_FULL_BANK_RADIUS = 5  # widths: automatic banking is at its most in bends this tight
_PASSAGE = 3.5  # metres between the barriers that a car needs
_TINY_LOOP = 0.8  # widths: the radius of a round loop, or the thickness of a long one
_MOST_KINKS = 100  # that are cut out at once
_KERB_RADIUS = 12  # widths: tighter bends have kerbs


@dataclass(frozen=True)
class Design:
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


@dataclass(frozen=True)
class Layout:
    design: Design
    road: Road
    step: float
    kerbed: Flags
    overhead: Flags  # right over another stretch, where no pier may stand
    junction: Flags  # in a level crossing, where nothing may stand
    bridge_notes: list[str]
    flaw_notes: list[str]
    kinks: dict[int, str]  # the sections that no car could pass, and where each is


def lay_out(design: Design) -> Layout:
    line, closed = design.line, design.line.closed
    gauge = max(design.width, design.run_off / 4)  # searches take longer the more steps there are in a run-off
    steps = min(max(round(line.length * _STEPS_A_WIDTH / gauge), 16), _MOST_STEPS)
    step = line.length / steps
    across = min(max(round(design.width / step), 1), _STEPS_A_WIDTH)  # the steps in a width

    def along(graph: Graph | None, usual: float) -> Floats:
        if graph is None:
            return np.full(steps + 1, usual)
        return roads.blurred(graph.values(steps, closed), closed, across // 2)

    drawn = line.sample(steps)
    sweeps = int(min(0.6 * (design.width / step) * (design.width / step), 100))
    points = roads.round_corners(drawn, closed, 0.7 * design.width, sweeps)
    headings, curvatures = roads.headings(points, closed)
    wanted = along(design.width_graph, design.width) / 2
    reach = float(wanted.max()) + design.run_off

    _check_crowding(design, points, reach)
    crossings = _crossings(design, points, reach, step)
    lifted = design.height_graph is None and bool(crossings)
    drawn[:, 1] = points[:, 1] = lifts(crossings, steps, closed, step) if lifted else along(design.height_graph, 0.0)
    room, overhead = _room(points, headings, closed, crossings, reach, wanted, step)
    paved, walls = np.minimum(wanted[:, None], room), np.minimum(wanted[:, None] + design.run_off, room)

    bends = roads.blurred(curvatures, closed, across)
    banks = along(design.banking_graph, 0.0)
    if design.banking_graph is None and design.automatic_banking:
        allowed = np.clip(2 * room.min(axis=1) / wanted - 1, 0, 1) * ~_in_crossings(crossings, steps, closed)
        shares = np.clip(bends * _FULL_BANK_RADIUS * design.width, -1, 1)
        shares *= roads.tapered(allowed, closed, 0.3 / across, 0)
        banks = roads.blurred(shares, closed, 4 * across) * design.automatic_banking
    raised = points[:, 1] > _LOWEST_BRIDGE
    if design.height_graph is None and banks.any():  # keep the low side of a banked bend on the ground
        drawn[:, 1] -= roads.tapered(-np.abs(banks), closed, _STEEPEST_TWIST * step, across) * (math.pi / 180) * reach
        points[:, 1] = drawn[:, 1]
    forwards, rights = roads.frames(points, headings, closed, banks)

    # A crowded road gives way on the crowded side, so the middle of its paving leaves the drawn line.
    shift, half_widths = (paved[:, 1:] - paved[:, :1]) / 2, (paved[:, 0] + paved[:, 1]) / 2
    centres, walls = points + rights * shift, np.maximum(walls + shift * (1, -1), half_widths[:, None])
    bridged = _widened(overhead, closed, across) | (lifted & raised)
    road = Road(line.length, closed, centres, forwards, rights, half_widths, walls, bridged.view(np.uint8), drawn)

    kerbed = _widened(np.abs(bends) * _KERB_RADIUS * design.width > 1, closed, across // 2)
    bridge_notes, flaw_notes, junction = _crossing_notes(design, drawn, crossings)
    flaw_notes += _narrowing_notes(design, drawn, half_widths, wanted)
    kinked = _tiny_loops(design, points, crossings) or _cusps(headings) or _pinches(walls, wanted)
    kinks = {index: _place(design, drawn, index) for index in kinked[:_MOST_KINKS]}
    return Layout(design, road, step, kerbed, overhead, junction, bridge_notes, flaw_notes, kinks)


def _tiny_loops(design: Design, points: Floats, crossings: list[Crossing]) -> list[int]:
    """The middle of each."""
    steps, ends = len(points) - 1, [crossing.at for crossing in crossings]
    ends += [(second, first + steps) for first, second in ends if design.line.closed]
    loops = (np.arange(first, second + 1) % steps for first, second in ends if second - first < 2 * REACH * steps)
    most = _TINY_LOOP * design.width * design.line.length / steps
    return [int(loop[len(loop) // 2]) for loop in loops if 2 * abs(area(points[loop, ::2])) < most * len(loop)]


def _cusps(headings: Floats) -> list[int]:
    """Where the line turns back on itself from one section to the next, though its corners are rounded."""
    x, _, z = (headings[1:] * headings[:-1]).T
    return [int(index) for index in np.flatnonzero(x + z < -0.5)]


def _pinches(walls: Floats, wanted: Floats) -> list[int]:
    """The narrowest section of each stretch that a car could not pass."""
    between = walls[:, 0] + walls[:, 1]
    runs = _runs(between < np.minimum(1.5 * wanted, _PASSAGE))
    return [int(start + between[start:stop].argmin()) for start, stop in runs]


def _runs(flags: Flags) -> NDArray[np.intp]:
    """Rows of start and stop."""
    return np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2)


def _check_crowding(design: Design, points: Floats, reach: float) -> None:
    """Each point is later compared with all that are within its reach."""
    x, z = np.floor(points[:, ::2] / reach).T
    counts = np.diff(np.flatnonzero(np.diff(np.sort(x + 1j * z), prepend=np.nan, append=np.nan)))
    if (counts * counts).sum() > limits.ROAD_NEIGHBOURS:
        raise AssetError(design.path, "the road covers the same ground too often; lengthen it, or make it narrower")


def _crossings(design: Design, points: Floats, reach: float, step: float) -> list[Crossing]:
    pairs = roads.crossings(points, design.line.closed, limits.CROSSINGS + 1)
    if len(pairs) > limits.CROSSINGS:
        raise AssetError(design.path, f"the road crosses itself more than {limits.CROSSINGS} times")
    return [crossing_at(points, design.line.closed, pair, 2 * reach + step, step) for pair in pairs]


def _room(
    points: Floats, headings: Floats, closed: bool, crossings: list[Crossing], reach: float, wanted: Floats, step: float
) -> tuple[Floats, Flags]:
    """How far the road may reach to the left and the right, and where it is over another stretch."""
    pairs = [pair for crossing in crossings for pair in (crossing.runs, crossing.runs[::-1])]
    zones = np.array([(a.start, len(a), b.start, len(b)) for a, b in pairs], np.int32).reshape(-1, 4)
    free, overhead = roads.free_room(points, headings, closed, 1.15 * reach, _HEADROOM, zones)
    # Hemmed in on both sides, it is better to overlap a neighbour than to close.
    least = np.maximum(0.8 * wanted, np.minimum(2 * wanted, 1.1 * _PASSAGE))
    free += np.maximum(least - free[:, 0] - free[:, 1], 0)[:, None] / 2
    room = np.minimum(0.96 * free, 0.9 * roads.bend_room(points, headings, closed))
    sides = [roads.tapered(side.copy(), closed, _TAPER * step, 3) for side in room.T]
    return np.maximum(np.column_stack(sides), 1e-3 * step), overhead


def _in_crossings(crossings: list[Crossing], steps: int, closed: bool) -> Flags:
    period = steps + (not closed)
    inside = np.zeros(period, np.bool_)
    inside[[index % period for crossing in crossings for run in crossing.runs for index in run]] = True
    return np.resize(inside, steps + 1)


def _widened(flags: Flags, closed: bool, steps: int) -> Flags:
    return roads.blurred(flags.astype(np.float64), closed, steps) > 0


def _place(design: Design, drawn: Floats, index: int) -> str:
    x, _, y = drawn[index] / design.scale
    return f"({x:.0f}, {y:.0f}) in the drawing, t = {index / (len(drawn) - 1):.3f}"


def _crossing_notes(design: Design, drawn: Floats, crossings: list[Crossing]) -> tuple[list[str], list[str], Flags]:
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
    return bridges, levels, _in_crossings(junctions, len(drawn) - 1, design.line.closed)


def _narrowing_notes(design: Design, drawn: Floats, half_widths: Floats, wanted: Floats) -> list[str]:
    """The narrowest first."""
    shares = half_widths / wanted
    runs = _runs(shares < 0.99)
    worst = sorted((int(start + shares[start:stop].argmin()) for start, stop in runs), key=lambda index: shares[index])
    return [
        f"the road narrows from {2 * wanted[index]:.1f} to {2 * half_widths[index]:.1f} m at "
        + _place(design, drawn, index)
        for index in worst
        if shares[index] < 0.95
    ]
