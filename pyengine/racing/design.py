"""Gathers what a drawing and the arguments say about a road."""

from pyengine import checks, limits
from pyengine.assets.svg import Drawing
from pyengine.errors import AssetError
from pyengine.racing.course import level_spline, read_course
from pyengine.racing.graphs import Graph, quantity, read_graph
from pyengine.racing.layout import Design

_SHORTEST, _LONGEST = 1e-3, limits.ROAD_METRES
_LANES, _MOST_LANES, _LANE_WIDTH, _RUN_OFF = 3, 16, 4.0, 3.0
_STEEPEST_BANK = 60.0


def read_design(
    drawing: Drawing, path_id: str | None, length: float | None, width: float | None, lanes: int | None,
    banking: float | None, run_off: float | None,
) -> Design:  # fmt: skip
    curves, closed, road = read_course(drawing, path_id)

    def setting(name: str, given: float | None, usual: float, low: float, high: float) -> float:
        if given is not None:
            return checks.number(name, given, low, high)
        key = name.replace("_", "-")
        return quantity(drawing, f"data-{key} of the road", road.data[key], low, high) if key in road.data else usual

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
        widths = Graph(widths.points * (1, count))
        width = float(widths.values(1000, closed).mean())
    return Design(
        path=drawing.path,
        scale=scale,
        line=level_spline(curves * scale, closed),
        lanes=int(count),
        width=width,
        run_off=setting("run_off", run_off, _RUN_OFF, 0, 1000),
        automatic_banking=setting("banking", banking, 0, 0, _STEEPEST_BANK),
        height_graph=read_graph(drawing, "height", 0, scale, -10_000, 10_000),
        width_graph=widths,
        banking_graph=None
        if banking is not None
        else read_graph(drawing, "banking", 0, scale, -_STEEPEST_BANK, _STEEPEST_BANK),
    )
