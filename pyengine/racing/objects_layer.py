"""Reads the markers on a drawing's objects layer."""

import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.svg import Drawing, Shape, Tag, flattened
from pyengine.core.vectors import Vec3
from pyengine.math.steering import angle_to
from pyengine.racing.graphs import quantity
from pyengine.racing.marker import TrackMarker

if TYPE_CHECKING:
    from pyengine.racing.track import Track

_COPY_NUMBER = re.compile(r"(?<=[^-_\d])[-_\d]+$")  # what an editor adds to keep ids apart


def place_on_road(
    drawing: Drawing, name: str, data: Mapping[str, str], point: NDArray[np.float64], track: "Track"
) -> tuple[Vec3, float]:
    """A point of the plan in space, and its t. Where the road crosses itself, `data-t` chooses the stretch."""
    x, z = point.tolist()
    near = quantity(drawing, f"data-t of {name}", data["t"], 0, 1) if "t" in data else track._nearest_in_plan(x, z)
    t = track.locate((x, 0, z), near)
    return track._ground(x, z, t), t


def read_markers(drawing: Drawing, scale: float, track: "Track") -> tuple[TrackMarker, ...]:
    groups: dict[Tag, list[Shape]] = {}
    for shape in drawing.shapes:
        layer = next((n for n, tag in enumerate(shape.tags[:-1]) if tag.is_called("objects")), None)
        if layer is not None:
            groups.setdefault(_marker_tag(shape.tags[layer + 1 :]), []).append(shape)
    return tuple(_marker(drawing, tag, shapes, scale, track) for tag, shapes in groups.items())


def _marker_tag(tags: tuple[Tag, ...]) -> Tag:
    """A labelled group is one marker, and so is a clone. Other groups and layers only hold markers."""
    inside = [tag for tag in tags if not tag.is_layer]
    return next((tag for tag in inside if tag.label or tag.is_clone), inside[-1])


def _marker(drawing: Drawing, tag: Tag, shapes: list[Shape], scale: float, track: "Track") -> TrackMarker:
    tags = shapes[0].tags
    own = tags.index(tag)
    named = tags[own : own + 1 + tag.is_clone]  # a clone is what its original is, unless it says otherwise
    label = next((one.label for one in named if one.label), None) or _COPY_NUMBER.sub("", named[-1].id or "unlabelled")
    data = {key: text for one in (*tags[:own], *named[::-1]) for key, text in one.data.items()}

    points = np.concatenate([flattened(piece, 8) for shape in shapes for piece in shape.pieces]) * scale
    middle, (dx, dz) = (points.min(axis=0) + points.max(axis=0)) / 2, points[-1] - points[0]
    is_line = len(shapes) == len(shapes[0].pieces) == 1 and max(abs(dx), abs(dz)) > 0.5 * np.ptp(points, axis=0).max()
    position, t = place_on_road(drawing, label, data, points[0] if is_line else middle, track)
    if "heading" in data:
        yaw = quantity(drawing, f"data-heading of {label}", data["heading"], -360, 360)
    elif is_line:
        yaw = _yaw((dx, dz))
    elif own and abs(_yaw(tag.up) - _yaw(tags[own - 1].up)) > 1e-3:  # it was turned by hand
        yaw = _yaw(tag.up)
    else:
        yaw = track.yaw(t)
    attributes = MappingProxyType({key: _value(text) for key, text in data.items()})
    return TrackMarker(label.strip().casefold(), position, yaw, t, track.offset_of(position, t), attributes)


def _yaw(direction: tuple[float, float]) -> float:
    return angle_to((0, 0, 0), (direction[0], 0, direction[1]))


def _value(text: str) -> object:
    word = text.strip().casefold()
    if re.fullmatch(r"[-+]?\d{1,18}", word):
        return int(word)
    if re.fullmatch(r"[-+]?((\d{1,18}\.\d*|\.\d+)(e[-+]?\d\d?)?|\d{1,18}e[-+]?\d\d?)", word):
        return float(word)
    return {"true": True, "false": False}.get(word, text)
