"""SVG's lengths, transforms and outlines. They are checked here, as svgelements passes over what it cannot read."""

import math
import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
import svgelements

from pyengine.assets.svg import Curves
from pyengine.assets.svg_document import Element

Size = tuple[float, float]

SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
_LONGEST_ARC = math.pi / 8  # one cubic is then within 1e-7 of the radius
_COMMA_HINT = "write numbers with a decimal point, and not a comma"
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][-+]?[0-9]+)?")
_BARE_POINT = re.compile(r"(?<=[0-9])\.(?![0-9])")  # as in "1.", which svgelements stops at
_UNITS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16, "em": 16, "ex": 8}
_TRANSFORM = re.compile(r"[\s,]*(\w+)\s*\(([^()]*)\)")
_ARGUMENTS = {
    "matrix": (6,), "translate": (1, 2), "scale": (1, 2), "rotate": (1, 3), "skewx": (1,), "skewy": (1,),
    "translatex": (1,), "translatey": (1,), "scalex": (1,), "scaley": (1,),
}  # fmt: skip
_NOT_PATH_DATA = re.compile(r"[^ \t\r\n,MmZzLlHhVvCcSsQqTtAa]")
_COMMAND = re.compile(r"([MLHVCSQTA])([^MLHVCSQTAZ]*)", re.IGNORECASE)
_COMMA_NUMBER = re.compile(r"[-+]?[0-9]+(?:,[0-9]+)?(?:[eE][-+]?[0-9]+)?")
_FOURS = re.compile(r"(?:\s-?[0-9]+,[0-9]+,-?[0-9]+,[0-9]+){3}")
_NUMBERS_TAKEN = {"m": 2, "l": 2, "h": 1, "v": 1, "c": 6, "s": 4, "q": 4, "t": 2, "a": 7}


def length(name: str, text: str, whole: float) -> float:
    """In user units; `whole` is what 100% stands for."""
    found = _NUMBER.match(text := text.strip())
    unit = text[found.end() :].strip().lower() if found else None
    if found is None or (unit != "%" and unit not in _UNITS):
        raise ValueError(f"{name}={text!r:.40}, which is not a length" + f"; {_COMMA_HINT}" * ("," in text))
    return float(found[0]) * (whole / 100 if unit == "%" else _UNITS[unit or ""])


def lengths(element: Element, viewport: Size, *names: str, default: str = "0") -> list[float]:
    """The first, third and so on are across, and the others down."""
    texts = (element.attributes.get(name, "").strip() for name in names)
    return [
        length(name, default if text in ("", "auto") else text, viewport[place % 2])
        for place, (name, text) in enumerate(zip(names, texts, strict=True))
    ]


def numbers(name: str, text: str, *counts: int) -> list[float]:
    found = _NUMBER.findall(text)
    if _NUMBER.sub("", text).strip(" \t\r\n,") or (counts and len(found) not in counts):
        hint = f"; {_COMMA_HINT}" if counts and len(found) > max(counts) and "," in text else ""
        raise ValueError(f"{name} {text!r:.60}, which cannot be read{hint}")
    return [float(number) for number in found]


def transform(text: str) -> Any:
    steps, end = [], 0
    while step := _TRANSFORM.match(text, end):
        if (kind := step[1].lower()) not in _ARGUMENTS:
            break
        values = numbers(f"the transform {kind} of", re.sub("px|deg", "", step[2]), *_ARGUMENTS[kind])
        steps.append(f"{kind}({' '.join(map(repr, values))})")
        if not all(map(math.isfinite, values)):
            break
        end = step.end()
    if text[end:].strip(" \t\r\n,") not in ("", "none"):
        raise ValueError(f"the transform {text[end:].strip()!r:.60}, which cannot be read")
    return svgelements.Matrix(" ".join(steps))


def view_box(element: Element) -> list[float] | None:
    text = element.attributes.get("viewBox", "")
    box = numbers("the viewBox", text, 4) if text.strip() else None
    return box if box and min(box[2:]) > 0 else None


def outline(element: Element, viewport: Size) -> list[Curves]:
    """One piece for each subpath, before any transform: arcs are wrong if svgelements skews them."""
    if element.name in ("circle", "ellipse"):  # markers come in hundreds, and arcs are slow
        if element.name == "circle":
            radii = lengths(element, (math.hypot(*viewport) / math.sqrt(2), 0), "r") * 2
        else:
            radii = _radii(element, viewport)
        return [_unit_circle() * radii + lengths(element, viewport, "cx", "cy")] if min(radii) > 0 else []
    data = _path_data(element, viewport)
    try:
        return list(_pieces(svgelements.Path(data).segments(transformed=False))) if data else []
    except (ValueError, TypeError, LookupError, ArithmeticError, AttributeError):
        hint = f"; {_COMMA_HINT}" if "," in data and "." not in data else ""
        raise ValueError(f"path data with too few, too many or impossible numbers for a command{hint}") from None


def _radii(element: Element, viewport: Size) -> list[float]:
    across, down = lengths(element, viewport, "rx", "ry", default="-1")
    return [down if across < 0 else across, across if down < 0 else down]


def _path_data(element: Element, viewport: Size) -> str:
    if element.name == "path":
        return _checked(element.attributes.get("d", "").strip().removeprefix("none"))
    if element.name == "line":
        return "M {} {} L {} {}".format(*_finite(lengths(element, viewport, "x1", "y1", "x2", "y2")))
    if element.name == "rect":
        left, top, wide, tall = _finite(lengths(element, viewport, "x", "y", "width", "height"))
        rx, ry = map(min, _radii(element, viewport), (wide / 2, tall / 2))
        right, bottom, arc = left + wide, top + tall, f"A {rx} {ry} 0 0 1"
        if min(wide, tall) <= 0:
            return ""
        if min(rx, ry) <= 0:
            return f"M {left} {top} H {right} V {bottom} H {left} Z"
        return (
            f"M {left + rx} {top} H {right - rx} {arc} {right} {top + ry} V {bottom - ry} {arc} {right - rx} {bottom} "
            f"H {left + rx} {arc} {left} {bottom - ry} V {top + ry} {arc} {left + rx} {top} Z"
        )
    points = element.attributes.get("points", "").strip()
    return points and _checked(f"M {points}{' Z' * (element.name == 'polygon')}")


def _finite(values: list[float]) -> list[float]:
    if not all(abs(value) < 1e15 for value in values):
        raise ValueError("a length that is not a finite number under 1e15")
    return values


def _checked(data: str) -> str:
    if stray := _NOT_PATH_DATA.search(_NUMBER.sub(" ", data)):
        raise ValueError(f"{stray[0]!r} in the path data")
    if data[:1] not in "Mm":
        raise ValueError("path data that does not start with M")
    if "," in data and "." not in data and _has_decimal_commas(data):
        raise ValueError(f"path data whose commas seem to be decimal; {_COMMA_HINT}")
    return _BARE_POINT.sub(".0", data)


def _has_decimal_commas(data: str) -> bool:
    """Such data is often valid, with twice the points. These are the signs that no editor would have written it."""
    if re.search(r",0[0-9]", data) and "a" not in data.lower():  # an arc's flags may run together
        return True
    if _FOURS.search(data):
        return True
    commands = [(kind.lower(), rest) for kind, rest in _COMMAND.findall(data)]
    if any(len(_COMMA_NUMBER.findall(rest)) != _NUMBERS_TAKEN[kind] for kind, rest in commands):
        return False
    return any("," in rest and kind in (before, "h", "v") for (before, _), (kind, rest) in pairwise(commands))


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
