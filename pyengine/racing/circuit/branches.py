"""Reads the paths named `branch`, and lays each out from above."""

from typing import NamedTuple

from pyengine.assets.color import rgba
from pyengine.assets.drawing import Drawing, Paint, Shape
from pyengine.base.files import check_limit
from pyengine.base.frozen import replace
from pyengine.base.limits import SUBPATHS
from pyengine.core.race.simulation import MOST_BRANCHES
from pyengine.errors import AssetError
from pyengine.racing.circuit.attributes import check_attributes
from pyengine.racing.circuit.features import grip_and_drag, place_in
from pyengine.racing.circuit.graphs import quantity
from pyengine.racing.road.forks import ForkError, led_in
from pyengine.racing.road.layout import lay_out
from pyengine.racing.road.lines import NEAR, in_metres, join, length_of
from pyengine.racing.road.plan import Plan

_SETTINGS = ("width", "lanes", "run-off", "height", "surface", "grip", "drag")


class Branch(NamedTuple):
    plan: Plan
    start: float  # metres along the road's line
    end: float
    rise: float | None  # None leaves it to the engine
    grip: float
    drag: float
    place: str


def is_branch(shape: Shape) -> bool:
    return shape.is_in("branch") and not any(map(shape.is_in, ("objects", "obstacles")))


def read_branches(drawing: Drawing, main: Plan, flaws: list[str]) -> list[Branch]:
    shapes, branches = [shape for shape in drawing.shapes if is_branch(shape)], list[Branch]()
    for shape in [shape for shape in shapes if shape.visible] or shapes:
        check_limit(drawing.path, "branches", len(branches) + 1, MOST_BRANCHES)
        try:
            branches.append(_branch(drawing, shape, main))
        except ForkError as error:
            flaws.append(f"left out the branch at {place_in(shape.box)}: {error}")
    return branches


def _branch(drawing: Drawing, shape: Shape, main: Plan) -> Branch:
    usual, data, what = main.layout.design, shape.data, f"the branch at {place_in(shape.box)}"

    def setting(key: str, default: float, low: float, high: float) -> float:
        return quantity(drawing, f"data-{key} of {what}", data[key], low, high) if key in data else default

    check_limit(drawing.path, "subpaths in one branch", len(shape.pieces), SUBPATHS)
    pieces = sorted(shape.pieces, key=lambda piece: length_of([piece]))
    curves, closed, _ = join(pieces, NEAR * length_of(pieces))
    if closed:
        raise ForkError("it is a closed shape; draw a line from the road to the road")
    line, start, end = led_in(main, in_metres(curves, usual.scale))
    check_attributes(drawing, "a branch", [shape.tag], _SETTINGS)
    lane = usual.width / usual.lanes
    width = setting("width", lane * round(setting("lanes", usual.lanes, 1, 16)), 3, 1000)
    lanes = round(setting("lanes", min(max(width / lane, 1), 16), 1, 16))
    run_off, graphs = setting("run-off", usual.run_off, 0, 1000), ("height_graph", "width_graph", "banking_graph")
    design = replace(usual, line=line, width=width, lanes=lanes, run_off=run_off, **dict.fromkeys(graphs))
    layout = lay_out(replace(design, automatic_banking=0))
    if layout.kinks:
        raise ForkError(f"it bends too tightly at {next(iter(layout.kinks.values())).partition(', t =')[0]}")
    plan, rise = Plan(layout), setting("height", 0, -1000, 1000) if "height" in data else None
    plan.way = replace(plan.way, surface=_color(drawing, what, data.get("surface")))
    return Branch(plan, start, end, rise, *grip_and_drag(drawing, what, data), place_in(shape.box))


def _color(drawing: Drawing, what: str, text: str | None) -> Paint:
    try:
        return None if text is None else rgba(text.strip())[:3]
    except ValueError:
        raise AssetError(drawing.path, f"data-surface of {what} must be a colour, but says {text!r:.60}") from None
