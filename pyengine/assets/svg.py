"""The shapes of an SVG drawing, as cubic Béziers in user units."""

import re
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengine import checks
from pyengine.assets.bake import prebaked
from pyengine.errors import BadValueError
from pyengine.storage import FilePath, read_bytes

Curves = NDArray[np.float64]  # (n, 4, 2): the control points of curves that follow one another

_SERIAL = re.compile(r"_\d+_\Z")


@dataclass(frozen=True, eq=False)
class Tag:
    """What the designer said about one shape, group or layer."""

    id: str | None
    label: str | None
    is_layer: bool
    is_clone: bool
    data: dict[str, str]  # its data-* attributes, without the prefix
    up: tuple[float, float]  # where its transforms take (0, -1); of any length

    @property
    def name(self) -> str | None:
        return self.label or self.id

    def is_called(self, name: str) -> bool:
        return any(own is not None and _folded(own) == _folded(name) for own in (self.id, self.label))


@dataclass(frozen=True, eq=False)
class Shape:
    tags: tuple[Tag, ...]  # of the groups around it, outermost first, and then its own
    is_path: bool  # and not a rectangle, a circle or the like
    visible: bool
    stroke_width: float  # 0 if it has no stroke
    fill: tuple[int, int, int] | None
    pieces: tuple[Curves, ...]  # one for each subpath

    @property
    def tag(self) -> Tag:
        return self.tags[-1]

    def is_in(self, name: str) -> bool:
        """Whether it, or a group around it, has this id or label."""
        return any(tag.is_called(name) for tag in self.tags)


@dataclass(frozen=True)
class Drawing:
    path: FilePath
    shapes: list[Shape]  # those that have any length, in document order
    captions: dict[str, str]


@lru_cache(1024)
def _folded(name: str) -> str:
    """Illustrator writes a space in an id as "_", and may end the id with a number between two more."""
    return _SERIAL.sub("", name.strip().casefold()).replace("_", " ")


def read_drawing(path: FilePath) -> Drawing:
    def parse() -> Drawing:
        from pyengine.assets.svg_shapes import parse_drawing

        return parse_drawing(path)

    return prebaked("svg 1", lambda: read_bytes(path), parse, partial(_unpacked, path), _packed)


def flattened(curves: Curves, steps: int) -> NDArray[np.float64]:
    """Points along curves, `steps` to each, and the last end."""
    t = (np.arange(steps) / steps)[:, None]
    s = 1 - t
    a, b, c, d = (curves[:, None, k] for k in range(4))
    points = s * s * s * a + 3 * s * s * t * b + 3 * s * t * t * c + t * t * t * d
    return np.concatenate([points.reshape(-1, 2), curves[-1, 3:]])


def _packed(drawing: Drawing) -> object:
    """Shapes in one group share its tag, so they name tags by number."""
    tags = {tag: n for n, tag in enumerate(dict.fromkeys(tag for shape in drawing.shapes for tag in shape.tags))}
    return [
        [(tag.id, tag.label, tag.is_layer, tag.is_clone, list(tag.data.items()), tag.up) for tag in tags],
        [([tags[t] for t in s.tags], s.is_path, s.visible, s.stroke_width, s.fill, s.pieces) for s in drawing.shapes],
        list(drawing.captions.items()),
    ]


def _unpacked(path: FilePath, packed: Any) -> Drawing:
    tag_rows, shape_rows, captions = packed
    tags, shapes = [], []
    for *names, is_layer, is_clone, data, (x, y) in tag_rows:
        id, label = (None if name is None else checks.instance("a name", name, str) for name in names)
        up = checks.number("up", x), checks.number("up", y)
        tags.append(Tag(id, label, bool(is_layer), bool(is_clone), _texts(data), up))
    for numbers, is_path, visible, stroke_width, fill, given in shape_rows:
        pieces = tuple(checks.array("curves", piece, np.float64, None, 4, 2) for piece in given)
        if not (numbers and pieces and all(np.abs(one).max() < 2e15 for one in pieces)):
            raise BadValueError("a shape is empty or too large")
        if fill is not None:
            red, green, blue = (checks.integer("a fill", part, 0, 255) for part in fill)
            fill = red, green, blue
        own, stroke_width = tuple(tags[n] for n in numbers), checks.number("a stroke's width", stroke_width)
        shapes.append(Shape(own, bool(is_path), bool(visible), stroke_width, fill, pieces))
    return Drawing(path, shapes, _texts(captions))


def _texts(pairs: Any) -> dict[str, str]:
    return {checks.instance("a key", key, str): checks.instance("a text", text, str) for key, text in pairs}
