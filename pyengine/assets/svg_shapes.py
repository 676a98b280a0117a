"""Walks an SVG document as a viewer would, and gathers its shapes."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache, lru_cache
from typing import Any, NamedTuple

import numpy as np
import svgelements

from pyengine import limits
from pyengine.assets import svg_geometry as geometry
from pyengine.assets.files import check_limit, composed, warn
from pyengine.assets.svg import Curves, Drawing, Shape, Tag
from pyengine.assets.svg_document import GROUP_MODE, HREF, LABEL, Element, read_elements
from pyengine.assets.svg_styles import INITIAL, Style, StyleSheet
from pyengine.errors import AssetError
from pyengine.storage import FilePath

_DRAWN = {*geometry.SHAPES, "g", "a", "switch", "svg", "use"}
_ESCAPE = re.compile(r"_x([2-9A-F][0-9A-F]|[0-9A-C][0-9A-F]{3})_")  # Illustrator's id for "a_b" is "a_x5F_b"
_PAGE = (1000.0, 1000.0)  # what percentages are of, in a drawing that gives no size


class _Place(NamedTuple):
    """What an element takes from those around it."""

    tags: tuple[Tag, ...]
    style: Style
    matrix: Any
    viewport: geometry.Size
    shown: bool


def parse_drawing(path: FilePath) -> Drawing:
    elements = read_elements(path)
    # Inkscape keeps the words of a text that was made into paths.
    texts = [(each, each.text or each.attributes.get("aria-label")) for each in elements]
    names = ((each.attributes.get(key), text) for key in ("id", LABEL) for each, text in texts if text)
    captions = {_plain(name).strip().casefold(): text for name, text in names if name}
    with np.errstate(all="ignore"):
        return Drawing(path, _Walk(path, elements).shapes(), captions)


class _Walk:
    def __init__(self, path: FilePath, elements: list[Element]) -> None:
        self._path, self._root = path, elements[0]
        self._by_id = {each.attributes["id"]: each for each in reversed(elements) if "id" in each.attributes}
        self._sizes: dict[Element, tuple[int, int, int] | None] = {}
        self._measure(self._root, 1)
        sheet_characters = sum(len(each.text) for each in elements if each.name == "style")
        check_limit(path, "characters of styles", sheet_characters, limits.DRAWN_CHARACTERS)
        self._own_style, self._outline = cache(StyleSheet(path, elements).own_style), cache(geometry.outline)
        self._transform = cache(geometry.transform)
        self._found: list[Shape] = []

    def shapes(self) -> list[Shape]:
        """In user units: the root's transform and view box only place those on the page."""
        root = self._root
        with self._blaming(root):
            box = geometry.view_box(root)
            width, height = box[2:] if box else geometry.lengths(root, _PAGE, "width", "height", default="100%")
        place = _Place((), _inherited(INITIAL, self._own_style(root)), svgelements.Matrix(), (width, height), True)
        for child in self._inside(root):
            self._visit(child, place, root)
        return self._found

    def _inside(self, element: Element) -> list[Element]:
        if element.name == "use":
            target = self._by_id.get(_link(element)[1:]) if _link(element).startswith("#") else None
            return [target] if target and (target.name in _DRAWN or target.name == "symbol") else []
        drawn = [child for child in element.children if child.name in _DRAWN and element.name not in geometry.SHAPES]
        if element.name == "switch":
            return [child for child in drawn if "requiredExtensions" not in child.attributes][:1]
        return drawn

    def _measure(self, element: Element, depth: int) -> tuple[int, int, int]:
        """Its elements, characters and levels with each <use> expanded, at the cost of the document as written."""
        path, line = self._path, element.line
        check_limit(path, "levels of nesting, counting <use>", depth, limits.NESTING, line)
        if element not in self._sizes:
            self._sizes[element] = None
            inside = [self._measure(child, depth + 1) for child in self._inside(element)]
            counts, characters, levels = zip((0, 0, 0), *inside, strict=True)
            own, data = element.attributes, element.attributes.get("d", "")
            count = max(sum(map(data.count, "Mm")), sum(map(data.count, "Zz")), 1) + sum(counts)
            # Each shape in a group gets a copy of the group's data-* attributes.
            written = sum((len(value) + 4) * (count if _is_data(key) else 1) for key, value in own.items())
            self._sizes[element] = count, written + sum(characters), 1 + max(levels)
        if (size := self._sizes[element]) is None:
            raise AssetError(path, f"{element} refers to itself through a <use>", line)
        if size[0] > 1 or size[1] > limits.DRAWN_CHARACTERS:
            check_limit(path, "elements and subpaths, counting <use>", size[0], limits.ELEMENTS, line)
            check_limit(path, "characters in its shapes, counting <use>", size[1], limits.DRAWN_CHARACTERS, line)
            check_limit(path, "levels of nesting, counting <use>", depth + size[2] - 1, limits.NESTING, line)
        return size

    @contextmanager
    def _blaming(self, element: Element) -> Iterator[None]:
        try:
            yield
        except (ValueError, ArithmeticError) as error:
            raise AssetError(self._path, f"{element} has {error}", element.line) from None

    def _visit(self, element: Element, around: _Place, parent: Element) -> None:
        with self._blaming(element):
            place = self._enter(element, around, parent)
            if element.name in geometry.SHAPES:
                self._add(element, place)
        if element.name == "use" and _link(element).removeprefix("#") not in self._by_id:
            warn(self._path, f"{element} is left out: {_link(element)!r:.60} is not in this file", element.line)
        for child in self._inside(element):
            self._visit(child, place, element)

    def _enter(self, element: Element, around: _Place, parent: Element) -> _Place:
        own, matrix, viewport = self._own_style(element), around.matrix, around.viewport
        if "transform" in own:
            matrix = self._transform(own["transform"]) * matrix
        if element.name in ("use", "svg"):
            matrix = svgelements.Matrix.translate(*geometry.lengths(element, viewport, "x", "y")) * matrix
        if element.name in ("symbol", "svg"):
            fitting, viewport = _viewport(element, parent, viewport)
            matrix = fitting * matrix
        if not all(abs(matrix[part]) < 1e15 for part in range(6)):
            raise ValueError("a transform that is not finite, or not under 1e15")
        hidden = own.get("display", "").lower() == "none" and element.name != "symbol"
        shown = around.shown and not hidden and not _is_zero(own.get("opacity", "1"))
        return _Place((*around.tags, _tag(element, matrix)), _inherited(around.style, own), matrix, viewport, shown)

    def _add(self, element: Element, place: _Place) -> None:
        matrix, style, pieces = place.matrix, place.style, []
        for piece in self._outline(element, place.viewport):
            x, y = piece[..., 0], piece[..., 1]
            moved = np.dstack([matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f])
            if not np.abs(moved).max() < 1e15:
                raise ValueError("a coordinate that is not a finite number under 1e15")
            if np.ptp(moved := _snapped(moved), axis=(0, 1)).max() > 1e-100:
                pieces.append(moved)
        stroke_width = 0.0
        if _paint(style, "stroke") is not None:
            diagonal = math.hypot(*place.viewport) / math.sqrt(2)
            stroke_width = geometry.length("stroke-width", style["stroke-width"], diagonal)
            stroke_width = round(min(max(stroke_width, 0), 1e15) * math.sqrt(abs(matrix.determinant)), 9)
        visible = place.shown and style["visibility"] not in ("hidden", "collapse")
        if pieces:
            is_path = element.name == "path"
            self._found.append(Shape(place.tags, is_path, visible, stroke_width, _paint(style, "fill"), tuple(pieces)))


def _link(use: Element) -> str:
    return use.attributes.get("href", use.attributes.get(HREF, "")).strip()


def _inherited(around: Style, own: Style) -> Style:
    return around | {key: value for key, value in own.items() if key in INITIAL} if own else around


def _viewport(element: Element, parent: Element, around: geometry.Size) -> tuple[Any, geometry.Size]:
    """The matrix that fits a symbol or an inner drawing to its size, which a <use> may set, and its own size."""
    size = parent if parent.name == "use" and {"width", "height"} <= parent.attributes.keys() else element
    width, height = geometry.lengths(size, around, "width", "height", default="100%")
    if (box := geometry.view_box(element)) is None:
        return svgelements.Matrix(), (width, height)
    align = element.attributes.get("preserveAspectRatio", "")
    across, down = width / box[2], height / box[3]
    if "none" not in align:
        across = down = (max if "slice" in align else min)(across, down)
    left, top = (0 if f"{axis}Min" in align else 1 if f"{axis}Max" in align else 0.5 for axis in "xY")
    x, y = (width - box[2] * across) * left - box[0] * across, (height - box[3] * down) * top - box[1] * down
    return svgelements.Matrix(across, 0, 0, down, x, y), (box[2], box[3])


def _tag(element: Element, matrix: Any) -> Tag:
    own = element.attributes
    return Tag(
        id=_plain(own["id"]) if "id" in own else None,
        label=composed(own[LABEL]) if LABEL in own else None,
        is_layer=own.get(GROUP_MODE) == "layer",
        is_clone=element.name == "use",
        data={key[5:].casefold(): value for key, value in own.items() if _is_data(key)},
        up=(-round(matrix.c, 9), -round(matrix.d, 9)),
    )


def _is_data(key: str) -> bool:
    return key[:5].lower() == "data-"


def _plain(name: str) -> str:
    return composed(_ESCAPE.sub(lambda found: chr(int(found[1], 16)), name))


def _is_zero(value: str) -> bool:
    return "0" in value and not value.rstrip("%").strip("0.")


def _paint(style: Style, kind: str) -> tuple[int, int, int] | None:
    if _is_zero(style[f"{kind}-opacity"]):
        return None
    text = style[kind].lower()
    return _color(style["color"].lower() if text == "currentcolor" else text)


@lru_cache(256)
def _color(text: str) -> tuple[int, int, int] | None:
    """Black for a gradient, a pattern, or anything else that is not one colour."""
    try:
        color = svgelements.Color(text)
    except (ValueError, ArithmeticError):
        return 0, 0, 0
    return None if color.value is None or not color.alpha else (color.red, color.green, color.blue)


def _snapped(curves: Curves) -> Curves:
    """To 28 bits. The last few bits of arcs and rotations come from the C library, and differ by CPU."""
    step = math.ldexp(1.0, math.frexp(np.abs(curves).max())[1] - 28)
    return np.round(curves / step) * step if step else curves
