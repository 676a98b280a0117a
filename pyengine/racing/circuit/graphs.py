"""Reads the curves that are graphs over one lap: height, width and banking."""

import re

from pyengine.assets.drawing import Box, Drawing, Shape, end_of, start_of
from pyengine.assets.drawing_names import folded
from pyengine.core.base.arrays import concatenate
from pyengine.core.road.lines import backtrack, extent, flattened, plotted
from pyengine.errors import AssetError
from pyengine.racing.road.layout import Graph

_QUANTITY = re.compile(
    r"([-+]?(?:\d+(?:\.\d*|,\d\d?)?|\.\d+)(?:e[-+]?\d+)?)\s*(?:m|metres?|meters?|°|º|deg|degrees?)?", re.IGNORECASE
)


def quantity(drawing: Drawing, what: str, text: str, low: float, high: float) -> float:
    """A number that the designer typed, such as "30 m"."""
    found = _QUANTITY.fullmatch(text.strip().replace("\N{MINUS SIGN}", "-"))
    if not found or not low <= (value := float(found[1].replace(",", "."))) <= high:
        cause = f"{what} must be a number from {low:,g} to {high:,.0f}, but says {text.strip()!r:.60}"
        hint = "; a comma may mark decimals or thousands, so write it without" if not found and "," in text else ""
        raise AssetError(drawing.path, cause + hint)
    return value


def read_graph(drawing: Drawing, name: str, usual: float, per_unit: float, low: float, high: float) -> Graph | None:
    """With no box, the curve spans the lap, its lowest point is `usual`, and each unit up adds `per_unit`.

    A graph that may be negative, like banking, has `usual` at its start instead.
    """
    shapes = [shape for shape in drawing.shapes if not (shape.is_in("objects") or shape.is_in("obstacles"))]
    box = _widest([shape for shape in shapes if shape.is_in(f"{name}-scale")], f"{name}-scale")
    curve = _curve([shape for shape in shapes if shape is not box], name)
    if curve is None:
        return None
    runs = [flattened(piece, 64) for piece in curve.pieces]
    runs = sorted((run if run[0, 0] <= run[-1, 0] else run[::-1] for run in runs), key=lambda run: run[0, 0])
    points = concatenate(runs)
    left, _, right, bottom = extent(points)
    if backtrack(points) >= 0.05 * (right - left):
        raise AssetError(drawing.path, f"the {name} curve must run from left to right, without turning back")
    if box is None:
        graph = plotted(points, left, right, points[0, 1] if name == "banking" else bottom, 1, usual, per_unit)
    else:
        left, top, right, bottom = extent(concatenate(flattened(piece, 4) for piece in box.pieces))
        if left == right or top == bottom:
            raise AssetError(drawing.path, f"{name}-scale must be a box, and is a line")
        most, least = (_scale_end(drawing, f"{name}-{end}") for end in ("top", "bottom"))
        graph = plotted(points, left, right, bottom, bottom - top, least, most - least)
    values = graph[:, 1]
    if values.min() < low or values.max() > high:
        cause = f"the {name} curve goes from {values.min():.3g} to {values.max():.3g}, outside {low:,g} to {high:,g}"
        raise AssetError(drawing.path, f"{cause}; move it, or set its scale with a box labelled '{name}-scale'")
    return graph


def _curve(shapes: list[Shape], name: str) -> Shape | None:
    """The shape with that name, or else the widest line in a group with that name."""
    grouped = [shape for shape in shapes if shape.is_in(name)]
    lines = [s for s in grouped if s.is_path or start_of(s.pieces[0]) != end_of(s.pieces[-1])]
    return _widest([shape for shape in grouped if shape.tag.is_called(name)] or lines, name)


def _widest(shapes: list[Shape], name: str) -> Shape | None:
    def rank(shape: Shape) -> tuple[bool, bool, bool, float]:
        width, _ = Box(*extent(concatenate(shape.pieces).reshape(-1, 2))).size
        return shape.tag.is_called(name), shape.visible, shape.tag.is_just(name), width

    return max(shapes, key=rank, default=None)


def _scale_end(drawing: Drawing, label: str) -> float:
    if folded(label) not in drawing.captions:
        cause = f"a graph's box needs a text labelled '{label}' that gives the value there"
        raise AssetError(drawing.path, f"{cause}; export it as text, and not as outlines")
    return quantity(drawing, f"the text '{label}'", drawing.captions[folded(label)], -10_000, 10_000)
