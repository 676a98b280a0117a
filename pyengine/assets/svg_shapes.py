"""Reads the shapes of an SVG drawing as cubic Béziers in user units, through svgelements."""

import io
import math
import re
from collections.abc import Iterable, Iterator
from functools import cache
from typing import Any

import numpy as np
import svgelements

from pyengine.assets.svg import Curves, Drawing, Shape, Tag
from pyengine.assets.svg_document import INKSCAPE, LABEL, captions, read_root, tidied
from pyengine.errors import AssetError
from pyengine.storage import FilePath

_LONGEST_ARC = math.pi / 8  # one cubic is then within 1e-7 of the radius


def parse_drawing(path: FilePath) -> Drawing:
    try:
        root = read_root(path)
        texts, text = captions(root), io.StringIO(tidied(path, root))
        drawing = svgelements.SVG.parse(text, reify=False, on_error="raise", parse_display_none=True)
        shapes = [shape for child in drawing for shape in _shapes(child, (), True)]
    except RecursionError:
        raise AssetError(path, "nests too deeply, or a <use> refers to itself") from None
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError) as error:
        detail = f" ({error})" if str(error) else ""
        raise AssetError(path, f"has path data or an attribute that cannot be read{detail}") from None
    return Drawing(path, [shape for shape in shapes if shape.pieces], texts)


def _shapes(element: Any, around: tuple[Tag, ...], shown: bool) -> Iterator[Shape]:
    if not isinstance(element, (svgelements.Shape, svgelements.Group, svgelements.Use)):
        return
    values, tags = element.values, (*around, _tag(element))
    shown = shown and values.get("display", "").lower() != "none" and not _is_zero(values.get("opacity"))
    if isinstance(element, svgelements.Shape):
        yield _shape(element, tags, shown and values.get("visibility") not in ("hidden", "collapse"))
    else:
        for child in element:
            yield from _shapes(child, tags, shown)


def _tag(element: Any) -> Tag:
    own, matrix = element.values.get("attributes", {}), element.transform
    return Tag(
        id=own.get("id"),
        label=own.get(LABEL),
        is_layer=own.get(f"{{{INKSCAPE}}}groupmode") == "layer",
        is_clone=isinstance(element, svgelements.Use),
        data={key[5:].casefold(): value for key, value in own.items() if key.casefold().startswith("data-")},
        up=(-round(matrix.c, 9), -round(matrix.d, 9)),
    )


def _is_zero(value: object) -> bool:
    return re.fullmatch(r"0*\.?0+%?", str(value).strip()) is not None


def _is_painted(paint: Any) -> bool:
    return paint is not None and paint.value is not None and paint.alpha > 0


def _shape(element: Any, tags: tuple[Tag, ...], visible: bool) -> Shape:
    # Arcs are wrong if svgelements skews them, so it gives untransformed segments.
    matrix = element.transform
    pieces = []
    for piece in _own_pieces(element):
        with np.errstate(all="ignore"):
            x, y = piece[..., 0], piece[..., 1]
            moved = np.dstack([matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f])
        if not np.abs(moved).max() < 1e15:
            raise ValueError("a coordinate is not a finite number under 1e15")
        if np.ptp(moved, axis=(0, 1)).any():
            pieces.append(_snapped(moved))
    fill, magnified = element.fill, math.sqrt(abs(matrix.determinant))
    return Shape(
        tags=tags,
        is_path=isinstance(element, svgelements.Path),
        visible=visible,
        stroke_width=round(element.stroke_width * magnified, 9) if _is_painted(element.stroke) else 0.0,
        fill=(fill.red, fill.green, fill.blue) if _is_painted(fill) else None,
        pieces=tuple(pieces),
    )


def _snapped(curves: Curves) -> Curves:
    """To 28 bits. The last few bits of arcs and rotations come from the C library, and differ by CPU."""
    step = math.ldexp(1.0, math.frexp(np.abs(curves).max())[1] - 28)
    return np.round(curves / step) * step if step else curves


def _own_pieces(element: Any) -> Iterable[Curves]:
    if isinstance(element, (svgelements.Circle, svgelements.Ellipse)):  # markers come in hundreds, and arcs are slow
        radii, centre = np.array([(element.rx, element.ry), (element.cx, element.cy)], np.float64)
        with np.errstate(all="ignore"):
            return [] if (radii <= 0).any() else [_unit_circle() * radii + centre]
    return _pieces(element.segments(transformed=False))


@cache
def _unit_circle() -> Curves:
    return next(_pieces(svgelements.Circle(r=1).segments()))


def _pieces(segments: Any) -> Iterator[Curves]:
    curves: list[list[complex]] = []
    for segment in segments:
        if not isinstance(segment, svgelements.Move):
            curves.extend(curve for curve in _cubics(segment) if len(set(curve)) > 1)
        if curves and isinstance(segment, (svgelements.Move, svgelements.Close)):
            yield np.array(curves).view(np.float64).reshape(-1, 4, 2)
            curves = []
    if curves:
        yield np.array(curves).view(np.float64).reshape(-1, 4, 2)


def _cubics(segment: Any) -> list[list[complex]]:
    start, end = complex(segment.start), complex(segment.end)
    if isinstance(segment, svgelements.CubicBezier):
        return [[start, complex(segment.control1), complex(segment.control2), end]]
    if isinstance(segment, svgelements.QuadraticBezier):
        control = complex(segment.control)
        return [[start, (start + 2 * control) / 3, (end + 2 * control) / 3, end]]
    if isinstance(segment, svgelements.Arc) and segment.sweep:
        count = math.ceil(abs(segment.sweep) / _LONGEST_ARC - 1e-6) or 1
        return [curve for part in segment.as_cubic_curves(count) for curve in _cubics(part)]
    return [[start, (2 * start + end) / 3, (start + 2 * end) / 3, end]]
