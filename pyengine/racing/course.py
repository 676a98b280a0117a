"""Finds the road in a drawing, and makes one line of it."""

import math
from typing import TYPE_CHECKING

import numpy as np

from pyengine import checks
from pyengine.assets.files import warn
from pyengine.core.splines import Spline
from pyengine.errors import AssetError
from pyengine.storage import FilePath

if TYPE_CHECKING:
    from pyengine.assets.svg import Curves, Shape

_NEAR = 0.005  # of the length: ends this close were meant to meet


def level_spline(curves: "Curves", closed: bool) -> Spline:
    """An SVG's x is X and its y is Z."""
    return Spline(np.insert(curves, 1, 0.0, axis=2), closed)


def _length(pieces: "list[Curves] | tuple[Curves, ...]") -> float:
    return level_spline(np.concatenate(pieces), False).length


def _choose(path: FilePath, shapes: "list[Shape]", path_id: str | None) -> "Shape":
    named = [shape for shape in shapes if shape.is_called(path_id or "road")]
    if named:
        return max(named, key=lambda shape: (shape.id == path_id, shape.visible, _length(shape.pieces)))
    if path_id is not None:
        names = list(dict.fromkeys(name for shape in shapes for name in (shape.id, shape.label) if name))
        hint = checks.suggestion(path_id, names) if names else "no path in it has an id"
        raise AssetError(path, f"has no path with the id or label {path_id!r}; {hint}")
    stroked = [shape for shape in shapes if shape.visible and shape.stroked]
    if not stroked:
        raise AssetError(path, "has no road: draw it as a visible path with a stroke, or label a path 'road'")
    # A frame around the page is a rectangle; it is the road only where no path is.
    return max(stroked, key=lambda shape: (shape.is_path, round(_length(shape.pieces), 6)))


def _weld(before: "Curves", after: "Curves") -> None:
    before[-1, 3] = after[0, 0] = (before[-1, 3] + after[0, 0]) / 2


def _gap(before: "Curves", after: "Curves") -> float:
    dx, dy = before[-1, 3] - after[0, 0]
    return math.sqrt(dx * dx + dy * dy)


def _join(pieces: "list[Curves]", near: float) -> "tuple[Curves, bool, list[Curves]]":
    """Grows a chain from the longest piece, turning others round to fit. Also returns those left over."""
    left = sorted((piece.copy() for piece in pieces), key=lambda piece: _length([piece]))
    chain = [left.pop()]
    while left:
        options = [
            (_gap(chain[-1], turned) if at_end else _gap(turned, chain[0]), index, at_end, turned)
            for index, piece in enumerate(left)
            for turned in (piece, piece[::-1, ::-1])
            for at_end in (True, False)
        ]
        gap, index, at_end, turned = min(options, key=lambda option: option[0])
        if gap > near or _gap(chain[-1], chain[0]) < gap:
            break
        del left[index]
        _weld(*((chain[-1], turned) if at_end else (turned, chain[0])))
        chain.insert(len(chain) if at_end else 0, turned)
    closed = _gap(chain[-1], chain[0]) <= near
    if closed:
        _weld(chain[-1], chain[0])
    return np.concatenate(chain), closed, left


def read_course(path: FilePath, path_id: str | None) -> "tuple[Curves, bool]":
    """The centre line in user units, and whether it is closed."""
    from pyengine.assets.svg import read_shapes

    road = _choose(path, read_shapes(path), path_id)
    curves, closed, left = _join(list(road.pieces), _NEAR * _length(road.pieces))
    if left:
        x, y = left[-1][0, 0]
        warn(path, f"left out {len(left)} piece(s) that do not meet the road; one starts at ({x:.1f}, {y:.1f})")
    return curves, closed
