"""Walks an SVG document as a viewer would, and gathers its shapes."""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import svgelements
from numpy.typing import NDArray

from pyengine.assets.drawing import DrawingRecord, ShapeRecord, Tag
from pyengine.assets.drawing_names import folded, stands_for, stem, unescaped
from pyengine.base import limits
from pyengine.base.files import check_limit, composed, warn
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.road.lines import flattened
from pyengine.errors import AssetError
from pyengine.importers.svg import geometry as geometry
from pyengine.importers.svg.document import GROUP_MODE, HREF, LABEL, Element, read_elements
from pyengine.importers.svg.paints import BLACK, Color, color, is_zero, linked_id
from pyengine.importers.svg.path_data import Curves
from pyengine.importers.svg.styles import INITIAL, Style, StyleSheet

Box = NDArray[np.float64]  # the least x and y, and the greatest

_DRAWN = {*geometry.SHAPES, "g", "a", "switch", "svg", "use"}
_NAMES = ("id", "data-name", LABEL)
_STROKE_MASK = re.compile(r"path-\d+-(?:inside|outside)-\d")
_EVERYWHERE = np.array([(-np.inf, -np.inf), (np.inf, np.inf)])
_MOST_STOPS = 16
_PAGE = (1000.0, 1000.0)  # what percentages are of, in a drawing that gives no size


class _Place(NamedTuple):
    """What an element takes from those around it."""

    tags: tuple[Tag, ...]
    style: Style
    matrix: Any
    viewport: geometry.Size
    shown: bool
    window: Box  # around what clipping leaves


def parse_drawing(path: FilePath) -> DrawingRecord:
    elements = read_elements(path)
    with np.errstate(all="ignore"):
        return DrawingRecord(*_Walk(path, elements).shapes(), _captions(elements))


def _captions(elements: list[Element]) -> dict[str, str]:
    texts = [(each, words) for each in elements if (words := _words(each))]
    named = [(_plain(each.attributes[key]), words) for key in _NAMES for each, words in texts if key in each.attributes]
    return {folded(stem(name)): words for name, words in named} | {folded(name): words for name, words in named}


def _words(element: Element) -> str | None:
    """Of a text, or of a group around one. Inkscape keeps those of a text that was made into paths."""
    inner = _words(element.children[0]) if element.name == "g" and len(element.children) == 1 else None
    return element.text or element.attributes.get("aria-label") or inner


class _Walk:
    def __init__(self, path: FilePath, elements: list[Element]) -> None:
        self._path, self._root = path, elements[0]
        self._by_id = {each.attributes["id"]: each for each in reversed(elements) if "id" in each.attributes}
        self._sizes: dict[Element, tuple[int, int, int] | None] = {}
        self._measure(self._root, 1)
        sheet_characters = sum(len(each.text) for each in elements if each.name == "style")
        check_limit(path, "characters of styles", sheet_characters, limits.DRAWN_CHARACTERS)
        self._own_style, self._outline = cache(StyleSheet(path, elements).own_style), cache(geometry.outline)
        self._transform, self._blend, self._extent = cache(geometry.transform), cache(self._mean), cache(self._box)
        self._tags: dict[Tag, int] = {}
        self._found: list[ShapeRecord] = []
        self._pieces: list[Curves] = [np.empty((0, 4, 2))]

    def shapes(self) -> tuple[list[Tag], list[ShapeRecord], Array]:
        """In user units: the root's transform and view box only place those on the page."""
        root = self._root
        with self._blaming(root):
            box = geometry.view_box(root)
            width, height = box[2:] if box else geometry.lengths(root, _PAGE, "width", "height", default="100%")
        style, self._page = _inherited(INITIAL, self._own_style(root)), (width, height)
        place = _Place((), style, svgelements.Matrix(), self._page, True, _EVERYWHERE)
        for child in self._inside(root):
            self._visit(child, place, root)
        return list(self._tags), self._found, array_of(np.concatenate(self._pieces)).frozen()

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
        turn = self._transform(own.get("transform", ""))
        if "transform" in own:
            matrix = turn * matrix
        window = self._clipped(around.window, own, matrix)
        if element.name in ("use", "svg"):
            matrix = svgelements.Matrix.translate(*geometry.lengths(element, viewport, "x", "y")) * matrix
        if element.name in ("symbol", "svg"):
            fitting, viewport = _viewport(element, parent, viewport)
            matrix = fitting * matrix
        if not all(abs(matrix[part]) < 1e15 for part in range(6)):
            raise ValueError("a transform that is not finite, or not under 1e15")
        hidden = own.get("display", "").lower() == "none" and element.name != "symbol"
        shown = around.shown and not hidden and not is_zero(own.get("opacity", "1"))
        tag = _tag(element, turn, matrix, turn.determinant < 0 and self._is_upside_down(element))
        return _Place((*around.tags, tag), _inherited(around.style, own), matrix, viewport, shown, window)

    def _is_upside_down(self, use: Element) -> bool:
        """Illustrator stores a symbol so, and flips it back each time that it sizes and places one."""
        is_placed = use.name == "use" and "y" in use.attributes and "height" in use.attributes
        return is_placed and any(each.name == "symbol" and "viewBox" in each.attributes for each in self._inside(use))

    def _clipped(self, window: Box, own: Style, matrix: Any) -> Box:
        for key in own.keys() & {"clip-path", "mask"}:
            clip = self._by_id.get(linked_id(own[key]) or "")
            if clip is not None and (box := self._extent(clip)) is not None:
                corners = _moved(np.array([(x, y) for x in box[:, 0] for y in box[:, 1]]), matrix)
                window = np.array([np.maximum(window[0], corners.min(0)), np.minimum(window[1], corners.max(0))])
        return window

    def _box(self, clip: Element) -> Box | None:
        """Around a clipping path or a mask, if it is of plain shapes."""
        units = clip.attributes.get("clipPathUnits"), clip.attributes.get("maskContentUnits")
        if "objectBoundingBox" in units:
            return None
        self._measure(Element("g", {}, clip.line, clip.children), 1)
        points: list[NDArray[np.float64]] = []
        for child in clip.children:
            is_bare_use = child.name == "use" and not child.attributes.keys() & {"x", "y"}  # as Illustrator writes it
            chain = [clip, child, *(self._inside(child) if is_bare_use else [])]
            if chain[-1].name not in geometry.SHAPES:
                return None
            matrix = self._transform(" ".join(self._own_style(one).get("transform", "") for one in chain))
            points += (_moved(flattened(piece, 8).numpy(), matrix) for piece in self._outline(chain[-1], self._page))
        return np.array([end(np.concatenate(points), axis=0) for end in (np.min, np.max)]) if points else None

    def _add(self, element: Element, place: _Place) -> None:
        matrix, style, pieces = place.matrix, place.style, []
        fill, stroke = self._paint(style, "fill"), self._paint(style, "stroke")
        is_fixed = self._own_style(element).get("vector-effect") == "non-scaling-stroke"
        if stroke is None and (stroked := self._stroked_by(element)):
            element, fill, stroke = stroked, None, fill
        for piece in self._outline(element, place.viewport):
            if not np.abs(moved := _moved(piece, matrix)).max() < 1e15:
                raise ValueError("a coordinate that is not a finite number under 1e15")
            if np.ptp(moved := _snapped(moved), axis=(0, 1)).max() > 1e-100:
                pieces.append(moved)
        stroke_width = 0.0
        if stroke is not None:
            diagonal = math.hypot(*place.viewport) / math.sqrt(2)
            stroke_width = geometry.length("stroke-width", style["stroke-width"], diagonal)
            stretch = 1 if is_fixed else math.sqrt(abs(matrix.determinant))
            stroke_width = round(min(max(stroke_width, 0), 1e15) * stretch, 9)
        visible = place.shown and style["visibility"] not in ("hidden", "collapse")
        if visible and place.window is not _EVERYWHERE:
            visible = any(_reaches(piece, stroke_width / 2, place.window) for piece in pieces)
        if pieces:
            tags = tuple(self._tags.setdefault(tag, len(self._tags)) for tag in place.tags)
            cuts = tuple(accumulate(map(len, pieces), initial=self._found[-1].cuts[-1] if self._found else 0))
            self._found.append(ShapeRecord(tags, element.name == "path", visible, stroke_width, fill, stroke, cuts))
            self._pieces += pieces

    def _stroked_by(self, element: Element) -> Element | None:
        """Figma writes a stroke inside or outside a shape as a filled outline, with the shape itself as its mask."""
        name = linked_id(self._own_style(element).get("mask", "")) or ""
        mask = self._by_id.pop(name, None) if _STROKE_MASK.match(name) else None  # each serves one shape
        shape = mask.children[-1] if mask and self._extent(mask) is not None else None
        return shape if shape and shape.name in geometry.SHAPES else None

    def _paint(self, style: Style, kind: str) -> Color | None:
        text = style["color"] if style[kind].lower() == "currentcolor" else style[kind]
        if is_zero(style[f"{kind}-opacity"]):
            return None
        return self._blend(self._by_id.get(linked_id(text) or "")) if text[:4].lower() == "url(" else _flat(text)

    def _mean(self, gradient: Element | None) -> Color:
        """Of a gradient's stops, which Inkscape keeps in another one. Black for a pattern."""
        if gradient is not None and not gradient.children:
            gradient = self._by_id.get(_link(gradient)[1:])
        stops = [self._own_style(s) for s in gradient.children[:_MOST_STOPS] if s.name == "stop"] if gradient else []
        shown = [stop for stop in stops if not is_zero(stop.get("stop-opacity", "1"))]
        colors = [_flat(stop.get("stop-color", "black")) or BLACK for stop in shown] or [BLACK]
        red, green, blue = (sum(parts) // len(colors) for parts in zip(*colors, strict=True))
        return red, green, blue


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


def _tag(element: Element, turn: Any, matrix: Any, upside_down: bool) -> Tag:
    """`turn` is the element's own transform, and `matrix` has those around it too."""
    own, top = element.attributes, 1 if upside_down else -1
    element_id = _plain(own["id"]) if "id" in own else None
    data = {key[5:].casefold(): value for key, value in own.items() if _is_data(key)}
    has_alias = "name" in data and LABEL not in own and stands_for(element_id or "", data["name"])
    return Tag(
        id=element_id,
        label=composed(own[LABEL]) if LABEL in own else None,
        alias=composed(data.pop("name")) if has_alias else None,
        is_layer=own.get(GROUP_MODE) == "layer",
        is_clone=element.name == "use",
        data=data,
        up=(top * round(matrix.c, 9), top * round(matrix.d, 9)),
        is_turned=abs(turn.c) > 2e-5 * abs(turn.d) or (turn.a < 0 < top * turn.d),
    )


def _is_data(key: str) -> bool:
    return key[:5].lower() == "data-" and not key.startswith("data-figma-")


def _plain(name: str) -> str:
    with suppress(UnicodeError):  # Figma writes each byte of an id's UTF-8 as a character
        name = name.encode("latin-1").decode()
    return composed(unescaped(name))


def _flat(paint: str) -> Color | None:
    try:
        return color(paint)
    except ValueError:
        return BLACK


def _moved(points: NDArray[np.float64], matrix: Any) -> NDArray[np.float64]:
    x, y = points[..., 0], points[..., 1]
    return np.stack([matrix.a * x + matrix.c * y + matrix.e, matrix.b * x + matrix.d * y + matrix.f], axis=-1)


def _reaches(curves: Curves, margin: float, box: Box) -> bool:
    return bool(((curves.max(axis=(0, 1)) + margin >= box[0]) & (curves.min(axis=(0, 1)) - margin <= box[1])).all())


def _snapped(curves: Curves) -> Curves:
    """To 28 bits. The last few bits of arcs and rotations come from the C library, and differ by CPU."""
    step = math.ldexp(1.0, math.frexp(np.abs(curves).max())[1] - 28)
    return np.round(curves / step) * step if step else curves
