"""Finds the road in a drawing, and makes one line of it."""

from collections.abc import Sequence
from itertools import dropwhile, islice

import numpy as np

from pyengine import checks, limits
from pyengine.assets.files import check_limit, warn
from pyengine.assets.svg import Curves, Drawing, Shape
from pyengine.errors import AssetError
from pyengine.racing.attributes import check_attributes
from pyengine.racing.bands import is_band, middle_of
from pyengine.racing.lines import NEAR, gap, join, length_of, norms, sampled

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
    road, others = (named[0], named[1:]) if named else _longest_stroke(drawing)
    check_limit(drawing.path, "subpaths in its road", len(road.pieces), limits.SUBPATHS)
    curves, closed = _line_of(drawing, road, bool(named))
    parts = [road]
    if not closed:
        others = [shape for shape in others if shape.visible == road.visible]
        curves, closed, parts = _extended(drawing, road, curves, others, bool(named))
    for part in parts:
        own = list(dropwhile(lambda tag: not tag.is_called(name), part.tags)) or part.tags[-1:]
        check_attributes(drawing, "the road", own, _SETTINGS)
    return curves, closed, {key: text for part in reversed(parts) for key, text in part.data.items()}


def _plan(drawing: Drawing) -> list[Shape]:
    return [shape for shape in drawing.shapes if shape.tag.is_just("road") or not any(map(shape.is_in, _NOT_ROADS))]


def _named(drawing: Drawing, path_id: str | None) -> list[Shape]:
    """The likeliest first."""
    name, shapes = path_id or "road", _plan(drawing) if path_id is None else drawing.shapes

    def rank(shape: Shape) -> tuple[bool | float, ...]:
        tag, asked = shape.tag, path_id is not None and any(tag.is_just(name) for tag in shape.tags)
        is_own, is_line = tag.is_called(name), shape.is_path or shape.stroke_width > 0
        exactly = tag.id == name, tag.is_just(name)
        return asked and tag.id == name, asked, is_own, shape.visible, *exactly, is_line, length_of(shape.pieces)

    named = sorted((shape for shape in shapes if shape.is_in(name)), key=rank, reverse=True)
    if not named and path_id is not None:
        names = list(dict.fromkeys(name for shape in shapes for name in (shape.tag.id, shape.tag.name) if name))
        hint = checks.suggestion(path_id, names) if names else "no path in it has an id"
        raise AssetError(drawing.path, f"has no path with the id or label {path_id!r}; {hint}")
    return named


def _longest_stroke(drawing: Drawing) -> tuple[Shape, list[Shape]]:
    """And those that may carry it on."""
    visible = [shape for shape in _plan(drawing) if shape.visible]
    lines = [shape for shape in visible if shape.stroke_width]
    # An outline is two laps long, and the strokes beside it are only arrows and the like.
    longest = max((length_of(shape.pieces) for shape in lines if shape.is_path), default=0.0)
    bands = [s for s in visible if not s.stroke_width and length_of(s.pieces) > 4 * longest and is_band(s)]
    if not lines and not bands:
        raise AssetError(drawing.path, "has no road: draw it as a visible path with a stroke, or label a path 'road'")
    # A frame around the page is a rectangle; it is the road only where no path is.
    ranks = {s: (s.is_path, round(length_of(s.pieces), 6), s.fill is None) for s in lines + bands}
    ranked = sorted(ranks, key=ranks.__getitem__, reverse=True)[: limits.SUBPATHS]

    def alike(one: Shape) -> list[Shape]:
        return [s for s in ranked if s is not one and one.stroke_width / 2 <= s.stroke_width <= 2 * one.stroke_width]

    def whole_length(one: Shape) -> tuple[bool, float]:
        """Only a whole lap wins by the pieces that it is in."""
        is_path, length, _ = ranks[one]
        if len(one.pieces) == 1 and gap(one.pieces[0], one.pieces[0]) > NEAR * length:
            curves, closed, parts = _extended(drawing, one, one.pieces[0], alike(one), False)
            if closed:
                return any(part.is_path for part in parts), round(length_of([curves]), 6) * (1 - NEAR)
        return is_path, length

    road = max(ranked[:_RIVALS], key=whole_length)
    return road, alike(road)


def _line_of(drawing: Drawing, road: Shape, is_named: bool) -> tuple[Curves, bool]:
    if is_band(road):
        if (middle := middle_of(road)) is not None:
            curves, closed, _ = join([middle], NEAR * length_of([middle]))
            if closed or not road.stroke_width:  # else it may as well be a thin lap with its infield filled
                if not is_named:
                    _warn_of_outline(drawing, road, "the line down its middle is taken")
                return curves, closed
        _warn_of_outline(drawing, road, "a lap runs along its edge")
    pieces = sorted(road.pieces, key=lambda piece: length_of([piece]))
    curves, closed, taken = join(pieces, NEAR * length_of(road.pieces))
    _warn_of_pieces(drawing, [pieces[n] for n in sorted(set(range(len(pieces))) - set(taken))])
    return curves, closed


def _extended(
    drawing: Drawing, road: Shape, curves: Curves, others: Sequence[Shape], is_named: bool
) -> tuple[Curves, bool, list[Shape]]:
    """With the other shapes that carry it on. The first of them in the file gives the start and the direction."""
    pairs = islice(((piece, shape) for shape in others for piece in shape.pieces), limits.SUBPATHS)
    spare = [(piece, shape) for piece, shape in pairs if gap(piece, piece) > NEAR * length_of([piece])]
    spare.sort(key=lambda pair: -length_of(pair[:1]))
    found = _without_overlays([(curves, road), *spare])
    found.append(found.pop(0))
    pieces = [piece for piece, _ in found]
    # How near is near depends on the length, which depends on what is joined.
    line, closed, taken = join(pieces, NEAR * length_of(pieces))
    line, closed, taken = join(pieces, NEAR * length_of([line]))
    if is_named and not closed:
        _warn_of_pieces(drawing, [pieces[n] for n in sorted(set(range(len(pieces))) - set(taken), reverse=True)])
    order = {shape: number for number, shape in enumerate(drawing.shapes)}
    taken.sort(key=lambda n: order[found[n][1]])
    parts = list(dict.fromkeys(found[n][1] for n in taken))
    return (curves, False, [road]) if len(taken) == 1 else (_led_by(pieces[taken[0]], line, closed), closed, parts)


def _without_overlays(pieces: list[tuple[Curves, Shape]]) -> list[tuple[Curves, Shape]]:
    """A casing, a centre stripe or a coloured sector lies on an earlier piece, and would lead back along it."""
    kept, covered = [], np.empty((0, 2))
    step = length_of([piece for piece, _ in pieces]) / 4000
    for piece, shape in pieces:
        probes, length = sampled(piece, 4)[1:-1], length_of([piece])
        if not kept or norms(covered[:, None] - probes).min(axis=0).max() > min(step, length / 5):
            kept.append((piece, shape))
            covered = np.concatenate([covered, sampled(piece, int(length / step) + 1)])
    return kept


def _led_by(first: Curves, line: Curves, closed: bool) -> Curves:
    """The first curve's handles are where they were drawn, since only ends are welded."""
    for way in (line, line[::-1, ::-1]):
        if len(found := np.flatnonzero((way[:, 1:3] == first[0, 1:3]).all(axis=(1, 2)))):
            return np.roll(way, -found[0] * closed, axis=0)
    return line


def _warn_of_pieces(drawing: Drawing, left: Sequence[Curves]) -> None:
    if left:
        x, y = left[-1][0, 0]
        warn(drawing.path, f"left out {len(left)} piece(s) that do not meet the road; one starts at ({x:.1f}, {y:.1f})")


def _warn_of_outline(drawing: Drawing, road: Shape, outcome: str) -> None:
    others = [shape for shape in drawing.shapes if shape is not road and shape.tag.name and shape.fill is None]
    names = [repr(shape.tag.name) for shape in sorted(others, key=lambda shape: -length_of(shape.pieces))[:3]]
    warn(
        drawing.path,
        f"the road ({road.tag.name or 'the longest path'}) is drawn as a filled outline, so {outcome}. "
        "Draw its centre line as a stroke labelled 'road', or choose a path with path_id= (--path-id)"
        + (f"; the longest unfilled ones are {', '.join(names)}" if names else ""),
    )
