"""Makes a road of a line of points in space."""

from itertools import groupby, pairwise

from pyengine.assets.drawing_names import folded, stem
from pyengine.base import checks, limits
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, array_of, full
from pyengine.core.base.vectors import Vec3
from pyengine.core.road.ribbons import carried_frames
from pyengine.core.road.road import Road
from pyengine.errors import AssetError, BadValueError
from pyengine.racing.road.ways import Way, ribbon_of, shaped

_CLOSING = 1e-3  # metres within which the last point is the first


def chosen_curve(path: FilePath, curves: list[tuple[str, Array]], wanted: str | None) -> Array:
    if not curves:
        raise AssetError(path, "has no curve; export one with no bevel, and for glTF turn on Loose Edges")
    named = [points for name, points in curves if folded(wanted or "road") in (folded(name), folded(stem(name)))]
    if wanted is not None and not named:
        raise AssetError(path, f"has no curve named {wanted!r}; {checks.suggestion(wanted, dict(curves))}")
    return max(named or (points for _, points in curves), key=len)


def way_through(points: Array, closed: bool, widths: Array, banks: Array, run_off: float, lanes: int) -> Way:
    """There is a width and a banking for each point. If the last point is the first, it is closed anyway."""
    rows = [next(same) for _, same in groupby(zip(points.tolist(), widths, banks, strict=True), lambda row: row[0])]
    if len(rows) > 1 and (Vec3(*rows[0][0]) - Vec3(*rows[-1][0])).length < _CLOSING:
        rows, closed = rows[:-1], True
    if len(rows) < 3:
        raise BadValueError("a road needs three different points or more")
    line, widths, banks = (array_of(column, "float64") for column in zip(*rows, *rows[:closed], strict=True))
    length = sum((Vec3(*a) - Vec3(*b)).length for a, b in pairwise(line))
    if not 1 <= length <= limits.ROAD_METRES:
        raise BadValueError(f"a road is from 1 to {limits.ROAD_METRES:,} m long, and this one is {length:g}")
    # Frames are carried along the smooth line, so it is found first. Its sources then say between which points it is.
    rough = _way(line, closed, widths, banks, run_off, lanes, length)
    smooth, sources = shaped(rough, ribbon_of(rough))
    places = [min(source / length * (len(line) - 1), len(line) - 1.000001) for source in sources]
    banks = array_of([banks[int(n)] + (banks[int(n) + 1] - banks[int(n)]) * (n % 1) for n in places])
    widths = array_of([2 * half for half in smooth.road.half_widths])
    way = _way(smooth.road.centres, closed, widths, banks, run_off, lanes, smooth.road.length)
    return shaped(way, ribbon_of(way))[0]


def _way(line: Array, closed: bool, widths: Array, banks: Array, run_off: float, lanes: int, length: float) -> Way:
    """It is a bridge without piers all the way, as the scenery is not the engine's."""
    everywhere, nowhere = (full(flag, "uint8", len(line)) for flag in (1, 0))
    halves = [width / 2 for width in widths]
    walls = [(half + run_off,) * 2 for half in halves]
    road = Road(length, closed, line, *carried_frames(line, closed, banks), halves, walls, everywhere, line)
    return Way(road, nowhere, everywhere, nowhere, 2 * sum(halves) / len(halves), lanes)


def folds(road: Road) -> list[str]:
    """Notes on the bends that are tighter than the road is wide, where its inner edge runs backwards."""
    step, turns = road.length / road.steps, zip(road.forwards[1:], road.rights, road.walls, strict=False)
    tight = [abs(Vec3(*ahead).dot(Vec3(*right))) * max(walls) > step for ahead, right, walls in turns]
    return [
        "the road folds at ({:.0f}, {:.0f}, {:.0f}), in a bend tighter than it is wide".format(*road.centres[section])
        for section, is_tight in enumerate(tight)
        if is_tight and not (section and tight[section - 1])
    ]
