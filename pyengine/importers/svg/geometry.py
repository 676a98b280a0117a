"""SVG's lengths, transforms and outlines. A ValueError says what an element "has" that is wrong."""

import math
import re
from functools import cache
from typing import Any

import svgelements

from pyengine.base.files import COMMA_HINT
from pyengine.importers.svg.document import Element
from pyengine.importers.svg.path_data import NUMBER, Curves, subpaths

Size = tuple[float, float]

SHAPES = {"path", "rect", "circle", "ellipse", "line", "polyline", "polygon"}
_UNITS = {"": 1, "px": 1, "in": 96, "cm": 96 / 2.54, "mm": 96 / 25.4, "pt": 96 / 72, "pc": 16, "em": 16, "ex": 8}
_TRANSFORM = re.compile(r"[\s,]*(\w+)\s*\(([^()]*)\)")
_ARGUMENTS = {
    "matrix": (6,), "translate": (1, 2), "scale": (1, 2), "rotate": (1, 3), "skewx": (1,), "skewy": (1,),
    "translatex": (1,), "translatey": (1,), "scalex": (1,), "scaley": (1,),
}  # fmt: skip


def length(name: str, text: str, whole: float) -> float:
    """In user units; `whole` is what 100% stands for."""
    found = NUMBER.match(text := text.strip())
    unit = text[found.end() :].strip().lower() if found else None
    if found is None or (unit != "%" and unit not in _UNITS):
        raise ValueError(f"{name}={text!r:.40}, which is not a length" + f"; {COMMA_HINT}" * ("," in text))
    return float(found[0]) * (whole / 100 if unit == "%" else _UNITS[unit or ""])


def lengths(element: Element, viewport: Size, *names: str, default: str = "0") -> list[float]:
    """The first, third and so on are across, and the others down."""
    texts = (element.attributes.get(name, "").strip() for name in names)
    return [
        length(name, default if text in ("", "auto") else text, viewport[place % 2])
        for place, (name, text) in enumerate(zip(names, texts, strict=True))
    ]


def numbers(name: str, text: str, *counts: int) -> list[float]:
    found = NUMBER.findall(text)
    if NUMBER.sub("", text).strip(" \t\r\n,") or (counts and len(found) not in counts):
        hint = f"; {COMMA_HINT}" if counts and len(found) > max(counts) and "," in text else ""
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
    """One piece for each subpath, before any transform."""
    if element.name in ("circle", "ellipse"):  # markers come in hundreds, and arcs are slow
        if element.name == "circle":
            radii = lengths(element, (math.hypot(*viewport) / math.sqrt(2), 0), "r") * 2
        else:
            radii = _radii(element, viewport)
        return [_unit_circle() * radii + lengths(element, viewport, "cx", "cy")] if min(radii) > 0 else []
    return list(subpaths(_path_data(element, viewport)))


def _radii(element: Element, viewport: Size) -> list[float]:
    across, down = lengths(element, viewport, "rx", "ry", default="-1")
    return [down if across < 0 else across, across if down < 0 else down]


def _path_data(element: Element, viewport: Size) -> str:
    if element.name == "path":
        return element.attributes.get("d", "").strip().removeprefix("none")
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
    return points and f"M {points}{' Z' * (element.name == 'polygon')}"


def _finite(values: list[float]) -> list[float]:
    if not all(abs(value) < 1e15 for value in values):
        raise ValueError("a length that is not a finite number under 1e15")
    return values


@cache
def _unit_circle() -> Curves:
    return next(subpaths("M 1 0 A 1 1 0 0 1 0 1 1 1 0 0 1 -1 0 1 1 0 0 1 0 -1 1 1 0 0 1 1 0"))
