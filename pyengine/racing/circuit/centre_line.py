"""Finds the road in a drawing, and makes one line of it."""

from itertools import dropwhile

from pyengine.assets.drawing import Curves, Drawing, Shape, start_of
from pyengine.base import checks, limits
from pyengine.base.files import check_limit, warn
from pyengine.core.road.lines import area, flattened
from pyengine.errors import AssetError
from pyengine.racing.circuit.attributes import check_attributes
from pyengine.racing.circuit.bands import is_band, middle_of
from pyengine.racing.circuit.branches import is_branch
from pyengine.racing.circuit.features import FEATURES
from pyengine.racing.circuit.pieces import Piece, chain_from, open_pieces
from pyengine.racing.road.lines import NEAR, join, length_of

_SETTINGS = ("length", "lanes", "width", "run-off", "banking")
_NOT_ROADS = (
    "obstacles",
    "objects",
    *(graph + part for graph in ("height", "width", "banking") for part in ("", "-scale")),
)
_RIVALS = 8  # the longest unnamed strokes, each of which may be a part of a longer road


def read_course(drawing: Drawing, path_id: str | None) -> tuple[Curves, bool, dict[str, str]]:
    """The centre line in user units, whether it is closed, and its data-* attributes."""
    name = path_id or "road"
    named = _named(drawing, path_id)
    order = {shape: number for number, shape in enumerate(drawing.shapes)}
    road, others = (named[0], named[1:]) if named else _longest_stroke(drawing, order)
    check_limit(drawing.path, "subpaths in its road", len(road.pieces), limits.SUBPATHS)
    curves, closed, left = _line_of(drawing, road, bool(named))
    parts = [road]
    if not closed and (others := [shape for shape in others if shape.visible == road.visible]):
        spare = [Piece.of(piece, road) for piece in left] + open_pieces(others)
        curves, closed, parts, unused = chain_from(Piece.of(curves, road), spare, order)
        left = [piece.curves for piece in unused if piece.shape is road or (named and not closed)]
    if left:
        x, y = start_of(left[-1])
        warn(drawing.path, f"left out {len(left)} piece(s) that do not meet the road; one starts at ({x:.1f}, {y:.1f})")
    for part in parts:
        own = list(dropwhile(lambda tag: not tag.is_called(name), part.tags)) or part.tags[-1:]
        check_attributes(drawing, "the road", own, _SETTINGS)
    return curves, closed, {key: text for part in reversed(parts) for key, text in part.data.items()}


def _plan(drawing: Drawing) -> list[Shape]:
    shapes = [shape for shape in drawing.shapes if shape.tag.is_just("road") or not any(map(shape.is_in, _NOT_ROADS))]
    return [shape for shape in shapes if shape.tag.is_just("road") or not _is_addition(shape)] or shapes


def _is_addition(shape: Shape) -> bool:
    return is_branch(shape) or (shape.is_in("features") and any(map(shape.is_in, FEATURES)))


def _named(drawing: Drawing, path_id: str | None) -> list[Shape]:
    """The likeliest first."""
    name, shapes = path_id or "road", _plan(drawing) if path_id is None else drawing.shapes

    def rank(shape: Shape) -> tuple[bool | float, ...]:
        tag, asked = shape.tag, path_id is not None and any(tag.is_just(name) for tag in shape.tags)
        is_own, is_line = tag.is_called(name), shape.is_path or shape.stroke_width > 0
        exactly = not any(tag.is_clone for tag in shape.tags), tag.id == name, tag.is_just(name)
        return asked and tag.id == name, asked, is_own, shape.visible, *exactly, is_line, length_of(shape.pieces)

    named = sorted((shape for shape in shapes if shape.is_in(name)), key=rank, reverse=True)
    if not named and path_id is not None:
        names = list(dict.fromkeys(name for shape in shapes for name in (shape.tag.id, shape.tag.name) if name))
        hint = checks.suggestion(path_id, names) if names else "no path in it has an id"
        raise AssetError(drawing.path, f"has no path with the id or label {path_id!r}; {hint}")
    return named


def _longest_stroke(drawing: Drawing, order: dict[Shape, int]) -> tuple[Shape, list[Shape]]:
    """And those that may carry it on."""
    visible = [shape for shape in _plan(drawing) if shape.visible]
    lines = [shape for shape in visible if shape.stroke_width]
    # An outline is two laps long, and the strokes beside it are only arrows and the like.
    longest = max((length_of(shape.pieces) for shape in lines if shape.is_path), default=0.0)
    bands = [s for s in visible if not s.stroke_width and length_of(s.pieces) > 4 * longest and is_band(s)]
    if not lines and not bands:
        raise AssetError(drawing.path, "has no road: draw it as a visible path with a stroke, or label a path 'road'")
    # A circle or a polygon may be a lake, or the road as Illustrator writes it. A rectangle frames the page.
    others = [shape for shape in lines if not shape.is_path and not _is_frame(shape)]
    paths = {s for s in lines + bands if s.is_path} | {s for s in others if length_of(s.pieces) > 4 * longest > 0}
    ranks = {s: (s in paths, round(length_of(s.pieces), 6), s.fill is None) for s in lines + bands}
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)[: limits.SUBPATHS]

    pieces, road, best, tried = open_pieces(ranked), ranked[0], ranks[ranked[0]][:2], set[Shape]()
    for first in pieces[:_RIVALS]:
        if first.shape not in tried:
            spare = [piece for piece in pieces if piece is not first and _is_alike(piece.shape, first.shape)]
            chain = chain_from(first, spare, order)
            tried.update(chain.shapes)
            rank = not paths.isdisjoint(chain.shapes), length_of([chain.curves]) * (1 - NEAR)
            if chain.closed and rank > best:  # only a whole lap wins by the pieces that it is in
                road, best = first.shape, rank
    if any(shape not in tried and length_of(shape.pieces) > best[1] * (1 + NEAR) for shape in others):
        warn(drawing.path, "the longest path is taken for the road, though another shape is longer; name one 'road'")
    return road, [shape for shape in ranked if shape is not road and _is_alike(shape, road)]


def _is_frame(shape: Shape) -> bool:
    width, height = shape.box.size
    return abs(area(flattened(shape.pieces[0], 4))) > 0.999 * width * height > 0


def _is_alike(one: Shape, other: Shape) -> bool:
    return other.stroke_width / 2 <= one.stroke_width <= 2 * other.stroke_width


def _line_of(drawing: Drawing, road: Shape, is_named: bool) -> tuple[Curves, bool, list[Curves]]:
    """With whether it is closed, and the subpaths that are left over."""
    if is_band(road):
        if (middle := middle_of(road)) is not None:
            curves, closed, _ = join([middle], NEAR * length_of([middle]))
            if closed or not road.stroke_width:  # else it may as well be a thin lap with its infield filled
                if not is_named:
                    _warn_of_outline(drawing, road, "the line down its middle is taken")
                return curves, closed, []
        _warn_of_outline(drawing, road, "a lap runs along its edge")
    pieces = sorted(road.pieces, key=lambda piece: length_of([piece]))
    curves, closed, taken = join(pieces, NEAR * length_of(road.pieces))
    return curves, closed, [pieces[n] for n in sorted(set(range(len(pieces))) - set(taken))]


def _warn_of_outline(drawing: Drawing, road: Shape, outcome: str) -> None:
    others = [shape for shape in drawing.shapes if shape is not road and shape.tag.name and shape.fill is None]
    names = [repr(shape.tag.name) for shape in sorted(others, key=lambda shape: -length_of(shape.pieces))[:3]]
    warn(
        drawing.path,
        f"the road ({road.tag.name or 'the longest path'}) is drawn as a filled outline, so {outcome}. "
        "Draw its centre line as a stroke labelled 'road', or choose a path with path_id= (--path-id)"
        + (f"; the longest unfilled ones are {', '.join(names)}" if names else ""),
    )
