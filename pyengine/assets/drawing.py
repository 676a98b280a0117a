"""The shapes of an SVG drawing, as cubic Béziers in user units."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple, TypeAlias

from pyengine.assets.drawing_names import folded, is_made_up, stem
from pyengine.assets.importing import import_file
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array
from pyengine.core.road.lines import extent, flattened

Curves: TypeAlias = Array  # (n, 4, 2): the control points of curves that follow one another
Paint = tuple[int, int, int] | None  # red, green and blue
Spot = tuple[float, float]


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def size(self) -> Spot:
        return self.right - self.left, self.bottom - self.top

    @property
    def middle(self) -> Spot:
        return (self.left + self.right) / 2, (self.top + self.bottom) / 2


@dataclass(frozen=True, eq=False)
class Tag:
    """What the designer said about one shape, group or layer."""

    id: str | None
    label: str | None
    alias: str | None  # the name that Illustrator could not make the id
    is_layer: bool
    is_clone: bool
    data: dict[str, str]  # its data-* attributes, without the prefix
    up: tuple[float, float]  # where its top points; of any length
    is_turned: bool  # by its own transform; a flip is no turn

    @property
    def name(self) -> str | None:
        return self.label or self.alias or self.id

    @cached_property
    def chosen_name(self) -> str | None:
        """None if only the drawing program named it."""
        name = self.alias or self.id
        return self.label or (stem(name) if name and not is_made_up(name) else None)

    @property
    def _names(self) -> set[str]:
        return {name for name in (self.id, self.label, self.alias, self.data.get("name")) if name}

    @cached_property
    def _answers_to(self) -> set[str]:
        return {folded(form) for name in self._names for form in (name, stem(name))}

    def is_just(self, name: str) -> bool:
        return folded(name) in map(folded, self._names)

    def is_called(self, name: str) -> bool:
        """A numbered copy counts."""
        return folded(name) in self._answers_to


@dataclass(frozen=True, eq=False)
class Shape:
    tags: tuple[Tag, ...]  # of the groups around it, outermost first, and then its own
    is_path: bool  # and not a rectangle, a circle or the like
    visible: bool
    stroke_width: float  # 0 if it has no stroke
    fill: Paint
    stroke: Paint
    pieces: tuple[Curves, ...]  # one for each subpath

    @property
    def tag(self) -> Tag:
        return self.tags[-1]

    @property
    def data(self) -> dict[str, str]:
        """With what the groups around it pass on."""
        return {key: text for tag in self.tags for key, text in tag.data.items()}

    @cached_property
    def box(self) -> Box:
        return around(Box(*extent(flattened(piece, 8))) for piece in self.pieces)

    def is_in(self, name: str) -> bool:
        """Whether it, or a group around it, has this id or label."""
        return any(tag.is_called(name) for tag in self.tags)


class Drawing(NamedTuple):
    path: FilePath
    shapes: list[Shape]  # those that have any length, in document order
    captions: dict[str, str]  # by folded name


class ShapeRecord(NamedTuple):
    """A `Shape` that refers to its tags and its curves by number."""

    tags: tuple[int, ...]
    is_path: bool
    visible: bool
    stroke_width: float
    fill: Paint
    stroke: Paint
    cuts: tuple[int, ...]  # where each subpath starts, and the last one ends


class DrawingRecord(NamedTuple):
    """What the importer gives, and a pack stores. Shapes in one group share its tag."""

    tags: list[Tag]
    shapes: list[ShapeRecord]
    curves: Array  # of all the shapes
    captions: dict[str, str]


def read_drawing(path: FilePath) -> Drawing:
    tags, records, curves, captions = import_file("drawing", path)
    shapes = []
    for numbers, is_path, visible, stroke_width, fill, stroke, cuts in records:
        own, pieces = tuple(tags[n] for n in numbers), tuple(curves[start:stop] for start, stop in pairwise(cuts))
        shapes.append(Shape(own, is_path, visible, stroke_width, fill, stroke, pieces))
    return Drawing(path, shapes, captions)


def around(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))


def start_of(curves: Curves) -> Spot:
    return curves[0, 0, 0], curves[0, 0, 1]


def end_of(curves: Curves) -> Spot:
    return curves[-1, 3, 0], curves[-1, 3, 1]
