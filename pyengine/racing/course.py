"""Finds the road in a drawing, and makes one line of it."""

import math

import numpy as np
from numpy.typing import NDArray

from pyengine import checks, limits
from pyengine.assets.files import check_limit, warn
from pyengine.assets.svg import Curves, Drawing, Shape, Tag, flattened
from pyengine.core.roads import crossings
from pyengine.core.splines import Spline
from pyengine.errors import AssetError

_NEAR = 0.005  # of the length: ends this close were meant to meet
_THIN = 0.008  # of the length round it: a filled shape that is thinner is a band, and not an infield
_NOT_ROADS = (
    "obstacles",
    "objects",
    *(graph + part for graph in ("height", "width", "banking") for part in ("", "-scale")),
)


def level_spline(curves: Curves, closed: bool) -> Spline:
    """An SVG's x is X and its y is Z."""
    return Spline(np.insert(curves, 1, 0.0, axis=2), closed)


def _length(pieces: list[Curves] | tuple[Curves, ...]) -> float:
    return level_spline(np.concatenate(pieces), False).length


def area(points: NDArray[np.float64]) -> float:
    """Of a polygon; positive if it runs clockwise on the page."""
    (x, y), (next_x, next_y) = points.T, np.roll(points, -1, axis=0).T
    return math.fsum((x * next_y - next_x * y).tolist()) / 2


def _is_outline(shape: Shape) -> bool:
    """Whether it is a filled band, such as a stroke that was converted to a path."""
    if shape.fill is None or not shape.is_path:
        return False
    length = _length(shape.pieces)
    if any(_gap(piece, piece) > _NEAR * length for piece in shape.pieces):
        return False
    *holes, outer = sorted(abs(area(flattened(piece, 4))) for piece in shape.pieces)
    inked = abs(outer - sum(holes))
    if not holes and _crosses_itself(shape.pieces[0]):  # the lobes of a figure of eight cancel
        return False
    return 2 * inked / length < _THIN * length


def _crosses_itself(curves: Curves) -> bool:
    line = level_spline(curves, True)
    return any(100 < second - first < 900 for first, second in crossings(line.sample(1000), True, 50))


def _choose(drawing: Drawing, path_id: str | None) -> Shape:
    shapes = drawing.shapes
    if path_id is None:
        shapes = [shape for shape in shapes if shape.tag.is_called("road") or not any(map(shape.is_in, _NOT_ROADS))]
    name = path_id or "road"
    if named := [shape for shape in shapes if shape.is_in(name)]:
        return max(named, key=lambda s: (s.tag.id == name, s.tag.is_called(name), s.visible, _length(s.pieces)))
    if path_id is not None:
        names = list(dict.fromkeys(name for shape in shapes for name in (shape.tag.id, shape.tag.label) if name))
        hint = checks.suggestion(path_id, names) if names else "no path in it has an id"
        raise AssetError(drawing.path, f"has no path with the id or label {path_id!r}; {hint}")
    visible = [shape for shape in shapes if shape.visible]
    lines = [shape for shape in visible if shape.stroke_width]
    # An outline is two laps long, and the strokes beside it are only arrows and the like.
    longest = max((_length(shape.pieces) for shape in lines if shape.is_path), default=0.0)
    lines += [s for s in visible if not s.stroke_width and _length(s.pieces) > 4 * longest and _is_outline(s)]
    if not lines:
        raise AssetError(drawing.path, "has no road: draw it as a visible path with a stroke, or label a path 'road'")
    # A frame around the page is a rectangle; it is the road only where no path is.
    return max(lines, key=lambda shape: (shape.is_path, round(_length(shape.pieces), 6), shape.fill is None))


def _warn_of_outline(drawing: Drawing, road: Shape) -> None:
    others = [shape for shape in drawing.shapes if shape is not road and shape.tag.name and shape.fill is None]
    names = [repr(shape.tag.name) for shape in sorted(others, key=lambda shape: -_length(shape.pieces))[:3]]
    warn(
        drawing.path,
        f"the road ({road.tag.name or 'the longest path'}) is drawn as a filled outline, so a lap runs along both of "
        "its edges. Draw its centre line as a stroke labelled 'road', or choose a path with path_id= (--path-id)"
        + (f"; the longest unfilled ones are {', '.join(names)}" if names else ""),
    )


def _weld(before: Curves, after: Curves) -> None:
    before[-1, 3] = after[0, 0] = (before[-1, 3] + after[0, 0]) / 2


def _gap(before: Curves, after: Curves) -> float:
    dx, dy = before[-1, 3] - after[0, 0]
    return math.sqrt(dx * dx + dy * dy)


def _join(pieces: list[Curves], near: float) -> tuple[Curves, bool, list[Curves]]:
    """Grows a chain from the longest piece, turning others round to fit. Also returns those left over."""
    left = sorted((piece.copy() for piece in pieces), key=lambda piece: _length([piece]))
    chain = [left.pop()]
    # Four ways for each piece: as drawn after the chain or before it, and turned round after it or before it.
    ends = np.array([(piece[0, 0], piece[-1, 3], piece[-1, 3], piece[0, 0]) for piece in left])
    while left:
        steps = ends - (chain[-1][-1, 3], chain[0][0, 0]) * 2
        gaps = np.sqrt(steps[..., 0] * steps[..., 0] + steps[..., 1] * steps[..., 1])
        index, way = divmod(int(gaps.argmin()), 4)
        if gaps[index, way] > near or _gap(chain[-1], chain[0]) < gaps[index, way]:
            break
        piece, ends = left.pop(index), np.delete(ends, index, axis=0)
        turned, at_end = piece[::-1, ::-1] if way > 1 else piece, way % 2 == 0
        _weld(*((chain[-1], turned) if at_end else (turned, chain[0])))
        chain.insert(len(chain) if at_end else 0, turned)
    closed = _gap(chain[-1], chain[0]) <= near
    if closed:
        _weld(chain[-1], chain[0])
    return np.concatenate(chain), closed, left


def read_course(drawing: Drawing, path_id: str | None) -> tuple[Curves, bool, Tag]:
    """The centre line in user units, whether it is closed, and its tag."""
    road = _choose(drawing, path_id)
    check_limit(drawing.path, "subpaths in its road", len(road.pieces), limits.SUBPATHS)
    if _is_outline(road):
        _warn_of_outline(drawing, road)
    curves, closed, left = _join(list(road.pieces), _NEAR * _length(road.pieces))
    if left:
        x, y = left[-1][0, 0]
        warn(drawing.path, f"left out {len(left)} piece(s) that do not meet the road; one starts at ({x:.1f}, {y:.1f})")
    return curves, closed, road.tag
