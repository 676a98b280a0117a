"""Reads the shapes on a drawing's features layer: stunts, boost pads and patches."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pyengine.assets.drawing import Box, Drawing, Shape, around
from pyengine.base import checks, limits
from pyengine.base.files import check_limit
from pyengine.core.base.arrays import array_of
from pyengine.core.road.junctions import spans_of
from pyengine.core.road.lines import flattened, simplified
from pyengine.errors import AssetError
from pyengine.racing.circuit.attributes import check_attributes
from pyengine.racing.circuit.graphs import quantity
from pyengine.racing.circuit.layers import shapes_on
from pyengine.racing.road.lines import in_metres
from pyengine.racing.road.plan import Found, Plan, find_way
from pyengine.racing.road.stunts import Stunt
from pyengine.racing.road.ways import Patch

_SIZES = {  # the attribute, its default, and its range
    "gap": ("length", 20, 2, 300),
    "open": ("length", 60, 2, limits.ROAD_METRES),
    "twist": ("length", 160, 40, 10_000),
    "loop": ("radius", 18, 6, 500),
}
_ATTRIBUTES = {
    "gap": ("length",), "open": ("length", "side"), "twist": ("length", "side"), "loop": ("radius",),
    "boost": ("seconds",), "patch": ("grip", "drag"),
}  # fmt: skip
FEATURES = tuple(_ATTRIBUTES)
_BOOST, _PATCH = (255, 170, 30), (150, 200, 235)  # for a shape that is black or has no fill


class Feature(NamedTuple):
    kind: str
    shapes: list[Shape]
    way: int
    found: Found
    place: str


def place_in(box: Box) -> str:
    return "({:.0f}, {:.0f}) in the drawing".format(*box.middle)


def read_features(drawing: Drawing, scale: float, plans: Sequence[Plan], flaws: list[str]) -> list[Feature]:
    features: list[Feature] = []
    for kind, shapes in _named_shapes(drawing, flaws):
        check_limit(drawing.path, "features", len(features) + 1, limits.FEATURES)
        check_attributes(drawing, f"a {kind}", [shape.tag for shape in shapes], (*_ATTRIBUTES[kind], "t"))
        box, data = around(shape.box for shape in shapes), shapes[0].data
        x, z = (each * scale for each in box.middle)
        way, found = find_way(plans, x, z)
        if "t" in data:
            near = quantity(drawing, f"data-t of the {kind} at {place_in(box)}", data["t"], 0, 1)
            way, found = 0, plans[0].find(x, z, near * plans[0].line.length)
        if found.outside > scale * min(box.size) / 2:
            flaws.append(f"left out the {kind} at {place_in(box)}: it is {found.outside:.0f} m outside the barriers")
        else:
            features.append(Feature(kind, shapes, way, found, place_in(box)))
    return features


def _named_shapes(drawing: Drawing, flaws: list[str]) -> Iterator[tuple[str, list[Shape]]]:
    """The shapes of a named group are one stunt, or a patch each."""
    named: dict[object, tuple[str, list[Shape]]] = {}
    for shape, tags in shapes_on(drawing, "features"):
        tag, kind = next(((t, k) for t in tags[:0:-1] for k in FEATURES if t.is_called(k)), (None, None))
        if tag is not None and kind is not None:
            named.setdefault(tag if kind in _SIZES and not tag.is_layer else shape, (kind, []))[1].append(shape)
        elif name := shape.tag.chosen_name:
            hint = checks.suggestion(name[:60], FEATURES)
            flaws.append(f"left out the unknown feature {name[:60]!r} at {place_in(shape.box)}; {hint}")
    yield from named.values()


def stunts_on(drawing: Drawing, features: list[Feature], way: int) -> list[Stunt]:
    return [_stunt(drawing, feature) for feature in features if feature.way == way and feature.kind in _SIZES]


def _stunt(drawing: Drawing, feature: Feature) -> Stunt:
    (key, usual, low, high), data = _SIZES[feature.kind], feature.shapes[0].data
    what, sides = f"the {feature.kind} at {feature.place}", ("left", "right", "both")
    if (side := data.get("side", "both").strip().casefold()) not in sides:
        raise AssetError(drawing.path, f"data-side of {what} must be left, right or both, but says {side!r:.60}")
    size = quantity(drawing, f"data-{key} of {what}", data.get(key, str(usual)), low, high)
    return Stunt(feature.kind, feature.found.metres, size, side, feature.place)


def patches_on(drawing: Drawing, features: list[Feature], way: int, plan: Plan) -> list[Patch]:
    """Once the way is shaped."""
    return [_patch(drawing, each, plan) for each in features if each.way == way and each.kind not in _SIZES]


def _patch(drawing: Drawing, feature: Feature, plan: Plan) -> Patch:
    shape, road, middle = feature.shapes[0], plan.way.road, plan.along_way(feature.found.metres)
    piece, what = max(shape.pieces, key=len), f"the {feature.kind} at {feature.place}"
    check_limit(drawing.path, "corners in one patch", len(piece), limits.CORNERS)
    corners = flattened(in_metres(piece, plan.layout.design.scale), 16)
    outline = []
    for x, z in (corners if len(piece) <= 8 else simplified(corners, 0.05)).tolist():
        found = plan.find(x, z, feature.found.metres)
        apart = math.remainder(plan.along_way(found.metres) - middle, road.length if road.closed else math.inf)
        outline.append((middle + apart, found.offset))
    first, spans = spans_of(road, array_of(outline, "float64"))
    color = shape.fill if shape.fill and any(shape.fill) else _BOOST if feature.kind == "boost" else _PATCH
    if feature.kind == "boost":
        seconds = quantity(drawing, f"data-seconds of {what}", shape.data.get("seconds", "1"), 0.01, 60)
        return Patch(first, spans, 1, 0, seconds, color)
    return Patch(first, spans, *grip_and_drag(drawing, what, shape.data), 0, color)


def grip_and_drag(drawing: Drawing, what: str, data: dict[str, str]) -> tuple[float, float]:
    grip = quantity(drawing, f"data-grip of {what}", data.get("grip", "1"), 0, 10)
    return grip, quantity(drawing, f"data-drag of {what}", data.get("drag", "0"), 0, 10)
