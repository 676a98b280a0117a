"""Reads the markers on a drawing's objects layer."""

import re
from collections.abc import Iterator, Mapping
from itertools import groupby
from types import MappingProxyType

from pyengine.assets.drawing import Box, Drawing, Shape, Spot, Tag, around, end_of, start_of
from pyengine.assets.drawing_names import stem
from pyengine.base.files import warn
from pyengine.math.steering import angle_to
from pyengine.racing.circuit.attributes import check_spelling
from pyengine.racing.circuit.graphs import quantity
from pyengine.racing.circuit.layers import shapes_on
from pyengine.racing.marker import TrackMarker
from pyengine.racing.road.survey import Survey

_POINTER = "heading"  # the shape in a marker's group that shows which way it faces
_WIDEST = 50  # metres; parts that are further apart than any gantry's legs may be meant as a marker each
_SHAPE_NAMES = {"ellipse", "rectangle", "polygon", "star", "vector", "line"}  # Figma's, for the paints of one shape


def stretch_of(drawing: Drawing, name: str, data: Mapping[str, str]) -> float | None:
    """Where the road crosses itself, `data-t` chooses the stretch."""
    return quantity(drawing, f"data-t of {name}", data["t"], 0, 1) if "t" in data else None


def read_markers(drawing: Drawing, scale: float, survey: Survey) -> tuple[TrackMarker, ...]:
    found = shapes_on(drawing, "objects")
    check_spelling(drawing, "a marker", {tag: None for _, tags in found for tag in tags}, "heading")
    depths = {tags[0]: len(shape.tags) - len(tags) for shape, tags in found}
    layers = groupby(found, lambda pair: pair[1][0])
    markers = (each for layer, pairs in layers for each in _markers([s for s, _ in pairs], depths[layer] + 1, False))
    return tuple(_marker(drawing, *each, scale, survey) for each in markers)


def _markers(shapes: list[Shape], depth: int, is_turned: bool) -> Iterator[tuple[list[Shape], int, bool]]:
    """The shapes of each, the depth of its tag, and whether it or a group around it alone was turned."""
    groups = [(tag, list(members)) for tag, members in groupby(shapes, lambda shape: shape.tags[depth])]
    for tag, members in groups:
        turned = (tag.is_turned and not tag.is_layer) or (is_turned and len(groups) == 1)
        if tag is members[0].tag or _is_one_thing(tag, members, depth):
            yield members, depth, turned
        else:
            yield from _markers(members, depth + 1, turned)


def _is_one_thing(group: Tag, shapes: list[Shape], depth: int) -> bool:
    """Without a label, a group of things that have names of their own only holds them, unless they touch."""
    if group.is_layer or group.label or group.is_clone:
        return not group.is_layer
    if not group.chosen_name and stem(group.id or "").casefold() not in _SHAPE_NAMES:
        return False
    parts = [shape for shape in shapes if not shape.tag.is_called(_POINTER)]
    if any(tag.label or tag.is_layer for shape in parts for tag in shape.tags[depth + 1 :]):
        return False
    names = {next((t.chosen_name for t in shape.tags[depth + 1 :] if t.chosen_name), None) for shape in parts}
    return names <= {None} or (_touch(parts) and (len(names) > 1 or names == {group.chosen_name}))


def _touch(shapes: list[Shape]) -> bool:
    """Whether the box of each meets that of the largest."""
    boxes = [shape.box for shape in shapes]
    left, top, right, bottom = max(boxes, key=lambda box: sum(box.size))
    return all(box.left <= right and box.top <= bottom and box.right >= left and box.bottom >= top for box in boxes)


def _marker(
    drawing: Drawing, shapes: list[Shape], own: int, is_turned: bool, scale: float, survey: Survey
) -> TrackMarker:
    pointer = next((shape for shape in shapes if shape.tag.is_called(_POINTER) and len(shapes) > 1), None)
    shapes = [shape for shape in shapes if shape is not pointer]
    tags = shapes[0].tags
    # A clone is what its original is, and a group what its only shape is, unless it says otherwise.
    named = [tag for n, tag in enumerate(tags) if n >= own and shapes[-1].tags[n : n + 1] == (tag,)]
    names = [tag.label for tag in named] + [tag.chosen_name for tag in named]
    label = next(filter(None, names), None) or stem(named[tags[own].is_clone].name or "unlabelled")
    data = {key: text for one in (*tags[:own], *named[::-1]) for key, text in one.data.items()}

    is_guess, box = not (tags[own].label or tags[own].is_clone), around(shape.box for shape in shapes)
    if is_guess and not _touch(shapes) and max(box.size) * scale > _WIDEST:
        warn(drawing.path, f"the group {label!r} is one marker, but its shapes are far apart; name each to part them")

    line = _line(shapes[0], scale) if len(shapes) == 1 else None
    place = Box(*(side * scale for side in box)).middle if line is None else line[0]
    position, yaw, t, offset, branch = survey.stand(*place, stretch_of(drawing, label, data))
    if pointer is not None and (line := _line(pointer, scale)) is None:
        line = place, _scaled(pointer.box.middle, scale)
    if "heading" in data:
        yaw = quantity(drawing, f"data-heading of {label}", data["heading"], -360, 360)
    elif line is not None:
        yaw = _yaw((line[1][0] - line[0][0], line[1][1] - line[0][1]))
    elif is_turned:
        yaw = _yaw(tags[own].up)
    elif not tags[own].is_clone and all(s.tag.is_turned and s.tag.up == tags[-1].up for s in shapes):
        yaw = _yaw(tags[-1].up)  # Figma and Illustrator turn a group by turning each shape in it
    attributes = MappingProxyType({key: _value(text) for key, text in data.items()})
    return TrackMarker(label.strip().casefold(), position, yaw, t, offset, attributes, branch)


def _line(shape: Shape, scale: float) -> tuple[Spot, Spot] | None:
    """Its start and its end, if they are well apart."""
    start, end = start_of(shape.pieces[0]), end_of(shape.pieces[-1])
    apart = max(abs(end[0] - start[0]), abs(end[1] - start[1]))
    is_line = len(shape.pieces) == 1 and apart > 0.5 * max(shape.box.size)
    return (_scaled(start, scale), _scaled(end, scale)) if is_line else None


def _scaled(spot: Spot, scale: float) -> Spot:
    return spot[0] * scale, spot[1] * scale


def _yaw(direction: Spot) -> float:
    return angle_to((0, 0, 0), (direction[0], 0, direction[1]))


def _value(text: str) -> object:
    word = text.strip().casefold()
    if re.fullmatch(r"[-+]?\d{1,18}", word):
        return int(word)
    if re.fullmatch(r"[-+]?((\d{1,18}\.\d*|\.\d+)(e[-+]?\d\d?)?|\d{1,18}e[-+]?\d\d?)", word):
        return float(word)
    return {"true": True, "false": False}.get(word, text)
