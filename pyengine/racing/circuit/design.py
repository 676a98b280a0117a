"""Gathers what a drawing and the arguments say about a road."""

from pyengine.assets.drawing import Curves, Drawing
from pyengine.base import checks, limits
from pyengine.base.frozen import replace
from pyengine.core.base.arrays import array_of
from pyengine.core.road.layout import graph_values, mean
from pyengine.core.road.lines import stretched, through, without_kinks
from pyengine.errors import AssetError
from pyengine.racing.circuit.centre_line import read_course
from pyengine.racing.circuit.graphs import quantity, read_graph
from pyengine.racing.road.layout import FOLD_REACH, Design, Layout, lay_out
from pyengine.racing.road.lines import in_metres, length_of, level_spline

_SHORTEST, _LONGEST = 1e-3, limits.ROAD_METRES
_LANES, _MOST_LANES, _LANE_WIDTH, _RUN_OFF = 3, 16, 4.0, 3.0
_STEEPEST_BANK = 60.0
_MOST_MENDINGS = 16


def design_road(
    drawing: Drawing, path_id: str | None, length: float | None, width: float | None, lanes: int | None,
    banking: float | None, run_off: float | None,
) -> Layout:  # fmt: skip
    """Lays the road out again, with its kinks cut out, until nothing pinches it shut."""
    curves, closed, data = read_course(drawing, path_id)
    notes: list[str] = []
    shortest = length_of([curves]) / 3  # a line that is mostly kinks is a scribble, and is left so
    for mendings in range(_MOST_MENDINGS + 1):
        design = _design(drawing, curves, closed, data, length, width, lanes, banking, run_off)
        layout = lay_out(design)
        if not layout.kinks or mendings == _MOST_MENDINGS:
            break
        notes = notes or [f"a kink that is too tight for the road is cut out at {at}" for at in layout.kinks.values()]
        curves = _mended(layout, 3 + 2 * mendings)
        if length_of([curves]) < shortest:
            break
    return replace(layout, flaw_notes=notes + layout.flaw_notes)


def _mended(layout: Layout, margin: int) -> Curves:
    design, steps, kinks = layout.design, layout.road.steps, array_of(list(layout.kinks), "int32")
    points = design.line.sample(steps)[:, ::2]
    return through(without_kinks(points, design.scale, design.line.closed, kinks, int(FOLD_REACH * steps), margin))


def _design(
    drawing: Drawing, curves: Curves, closed: bool, data: dict[str, str], length: float | None, width: float | None,
    lanes: int | None, banking: float | None, run_off: float | None,
) -> Design:  # fmt: skip
    def setting(name: str, given: float | None, usual: float, low: float, high: float) -> float:
        if given is not None:
            return checks.number(name, given, low, high)
        key = name.replace("_", "-")
        return quantity(drawing, f"data-{key} of the road", data[key], low, high) if key in data else usual

    drawn_length = level_spline(curves, closed).length
    length = setting("length", length, drawn_length, _SHORTEST, _LONGEST)
    if not _SHORTEST <= length <= _LONGEST:
        raise AssetError(drawing.path, f"the road is {length:g} units long; rescale it with length=")
    scale = length / drawn_length
    count = setting("lanes", None if lanes is None else checks.integer("lanes", lanes), _LANES, 1, _MOST_LANES)
    if count % 1:
        raise AssetError(drawing.path, f"data-lanes of the road must be a whole number, but says {count}")

    widths = None if width is not None else read_graph(drawing, "width", _LANE_WIDTH, 0.1 * scale, 0.25, 1000)
    if widths is None:
        width = setting("width", width, count * _LANE_WIDTH, _SHORTEST, _LONGEST)
    else:
        widths = stretched(widths, 1, count)
        width = mean(graph_values(widths, 1000, closed))
    return Design(
        path=drawing.path,
        scale=scale,
        line=level_spline(in_metres(curves, scale), closed),
        lanes=int(count),
        width=width,
        run_off=setting("run_off", run_off, _RUN_OFF, 0, 1000),
        automatic_banking=setting("banking", banking, 0, 0, _STEEPEST_BANK),
        height_graph=read_graph(drawing, "height", 0, scale, -10_000, 10_000),
        width_graph=widths,
        banking_graph=None if banking is not None else read_graph(drawing, "banking", 0, scale, -180, 180),
    )
