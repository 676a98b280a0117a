"""Reads the shapes of an SVG drawing as cubic Béziers in user units, through svgelements."""

import io
import math
import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import svgelements
from numpy.typing import NDArray

from pyengine.assets.svg_document import read_document
from pyengine.errors import AssetError
from pyengine.storage import FilePath

Curves = NDArray[np.float64]  # (n, 4, 2): the control points of curves that follow one another

_LABEL = "{http://www.inkscape.org/namespaces/inkscape}label"
_LONGEST_ARC = math.pi / 8  # one cubic is then within 1e-7 of the radius


@dataclass(frozen=True)
class Shape:
    id: str | None
    label: str | None
    is_path: bool  # and not a rectangle, a circle or the like
    visible: bool
    stroked: bool
    filled: bool
    pieces: tuple[Curves, ...]  # one for each subpath

    def is_called(self, name: str) -> bool:
        return any(own is not None and own.strip().casefold() == name.casefold() for own in (self.id, self.label))


def read_shapes(path: FilePath) -> list[Shape]:
    """Those that have any length, in document order."""
    try:
        text = io.StringIO(read_document(path))
        drawing = svgelements.SVG.parse(text, reify=False, on_error="raise", parse_display_none=True)
        shapes = [_shape(element, shown) for element, shown in _walk(drawing)]
    except RecursionError:
        raise AssetError(path, "nests too deeply, or a <use> refers to itself") from None
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError) as error:
        detail = f" ({error})" if str(error) else ""
        raise AssetError(path, f"has path data or an attribute that cannot be read{detail}") from None
    return [shape for shape in shapes if shape.pieces]


def _walk(group: Any) -> Iterator[tuple[Any, bool]]:
    """Yields each shape, and whether all the groups around it are shown."""
    values = group.values
    shown = values.get("display", "").lower() != "none" and not _is_zero(values.get("opacity"))
    if isinstance(group, svgelements.Shape):
        yield group, shown and values.get("visibility") not in ("hidden", "collapse")
    elif isinstance(group, (svgelements.Group, svgelements.Use)):
        for child in group:
            for element, child_shown in _walk(child):
                yield element, shown and child_shown


def _is_zero(value: object) -> bool:
    return re.fullmatch(r"0*\.?0+%?", str(value).strip()) is not None


def _is_painted(paint: Any) -> bool:
    return paint is not None and paint.value is not None and paint.alpha > 0


def _shape(element: Any, visible: bool) -> Shape:
    # Arcs are wrong if svgelements skews them, so it gives untransformed segments.
    matrix = element.transform
    pieces = []
    for piece in _pieces(element.segments(transformed=False)):
        with np.errstate(all="ignore"):
            x, y = piece[..., 0], piece[..., 1]
            moved = np.dstack([matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f])
        if not np.abs(moved).max() < 1e15:
            raise ValueError("a coordinate is not a finite number under 1e15")
        if np.ptp(moved, axis=(0, 1)).any():
            pieces.append(_snapped(moved))
    own = element.values.get("attributes", {})
    return Shape(
        id=own.get("id"),
        label=own.get(_LABEL),
        is_path=isinstance(element, svgelements.Path),
        visible=visible,
        stroked=_is_painted(element.stroke) and element.stroke_width != 0,
        filled=_is_painted(element.fill),
        pieces=tuple(pieces),
    )


def _snapped(curves: Curves) -> Curves:
    """To 28 bits. The last few bits of arcs and rotations come from the C library, and differ by CPU."""
    step = math.ldexp(1.0, math.frexp(np.abs(curves).max())[1] - 28)
    return np.round(curves / step) * step if step else curves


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
