"""Makes solids of the shapes on a drawing's obstacles layer."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.drawing import Curves, Drawing, Shape, flattened
from pyengine.assets.mesh import Mesh
from pyengine.base import limits, numpy_checks
from pyengine.base.files import check_limit, warn
from pyengine.base.storage import FilePath
from pyengine.racing.circuit.attributes import check_attributes
from pyengine.racing.circuit.graphs import quantity
from pyengine.racing.circuit.layers import shapes_on
from pyengine.racing.circuit.objects_layer import place_on_road
from pyengine.racing.road.lines import area
from pyengine.racing.road.prisms import Obstacle, prism
from pyengine.racing.road.survey import Survey

Outline = NDArray[np.float64]

_HEIGHT, _THINNEST, _TOLERANCE, _BLOCK = 2.0, 0.3, 0.05, 2.0  # metres
_LONGEST_SPAN = 16 * 128  # points that are simplified together, which takes quadratic time on a zigzag
_PROBES = 200  # corners of an outline by which it is told to be a hole
_PLAIN = (226, 132, 48)  # for black, which is what an SVG paints where nothing was chosen


def read_obstacles(drawing: Drawing, scale: float, survey: Survey) -> list[tuple[Obstacle, Mesh]]:
    found, shapes = [], shapes_on(drawing, "obstacles")
    check_attributes(drawing, "an obstacle", {tag: None for _, tags in shapes for tag in tags}, ("height", "t"))
    for shape, tags in shapes:
        chosen = (tag.name for tag in tags[:0:-1] if tag.chosen_name and not tag.is_layer)
        name, data = next(chosen, shape.tag.name) or "obstacle", shape.data
        height = quantity(drawing, f"data-height of {name}", data.get("height", str(_HEIGHT)), 0.01, 10_000)
        color = next((paint for paint in (shape.fill, shape.stroke) if paint and any(paint)), _PLAIN)
        for outline in _outlines(drawing.path, shape, scale):
            _, t = place_on_road(drawing, name, data, (outline.min(axis=0) + outline.max(axis=0)) / 2, survey)
            floor = [survey.ground(x, z, survey.locate((x, 0, z), t)).y for x, z in outline.tolist()]
            base, top = min(floor), max(floor) + height
            mesh = prism(outline, base, top, _BLOCK).tinted(color)
            found.append((Obstacle(name, t, numpy_checks.frozen(outline), base, top - base), mesh))
    return found


def _outlines(path: FilePath, shape: Shape, scale: float) -> list[Outline]:
    """A line with no inside is a wall as thick as its stroke. Holes are filled in."""
    check_limit(path, "subpaths in one obstacle", len(shape.pieces), limits.SUBPATHS)
    outlines = []
    for piece in shape.pieces:
        check_limit(path, "corners in one obstacle", len(piece), limits.CORNERS)
        points = _simplified(piece * scale)
        is_loop = len(points) > 1 and np.abs(points[0] - points[-1]).max() < 1e-6
        if (is_loop or shape.fill is not None) and abs(area(points)) > 1e-6:
            outlines.append(points[:-1] if is_loop else points)
        elif len(points) > 1 and not is_loop:
            outlines.append(_thickened(points, max(shape.stroke_width * scale, _THINNEST)))
        else:
            warn(path, f"left out an obstacle with no area, at ({piece[0, 0, 0]:.1f}, {piece[0, 0, 1]:.1f})")
    check_limit(path, "corners in one obstacle", max(map(len, outlines), default=0), limits.CORNERS)
    lows, highs = (np.array([end(one, axis=0) for one in outlines]) for end in (np.min, np.max))
    around = (
        np.flatnonzero(((lows < low) & (highs > high)).all(axis=1)) for low, high in zip(lows, highs, strict=True)
    )
    return [
        one for one, boxes in zip(outlines, around, strict=True) if not any(_contains(outlines[n], one) for n in boxes)
    ]


def _simplified(curves: Curves) -> Outline:
    """Douglas and Peucker's method, with a finer tolerance for a small shape."""
    points = flattened(curves, 16)
    size = float(np.ptp(points, axis=0).max())
    tolerance = max(min(_TOLERANCE, size / 30), size / 400, 1e-3)
    kept = {*range(0, len(points), _LONGEST_SPAN), len(points) - 1}
    spans = list(pairwise(sorted(kept)))
    while spans:
        first, last = spans.pop()
        chord, offsets = points[last] - points[first], points[first : last + 1] - points[first]
        shares = np.clip((offsets * chord).sum(axis=1) / max((chord * chord).sum(), 1e-18), 0, 1)
        squares = np.square(offsets - shares[:, None] * chord).sum(axis=1)
        squares[[0, -1]] = 0  # whatever the rounding, a span must get shorter
        if squares.max() > tolerance * tolerance:
            # Points along a side that is parallel to the chord tie with its corner.
            middle = first + int((squares >= squares.max() * (1 - 1e-6)).argmax())
            kept.add(middle)
            spans += [(first, middle), (middle, last)]
    return points[sorted(kept)]


def _thickened(points: Outline, thickness: float) -> Outline:
    edges = np.diff(points, axis=0)
    normals = edges[:, ::-1] * (-1, 1) / np.sqrt((edges * edges).sum(axis=1, keepdims=True))
    means = (np.concatenate([normals[:1], normals]) + np.concatenate([normals, normals[-1:]])) / 2
    mitres = means / np.maximum((means * means).sum(axis=1, keepdims=True), 0.25) * thickness / 2
    return np.concatenate([points + mitres, (points - mitres)[::-1]])


def _contains(outer: Outline, inner: Outline) -> bool:
    probes = inner[:: len(inner) // _PROBES + 1, None]
    a, b = (corners - probes for corners in (outer, np.roll(outer, -1, axis=0)))
    to_right = (a[..., 0] * b[..., 1] > a[..., 1] * b[..., 0]) == (b[..., 1] > a[..., 1])
    return bool(((((a[..., 1] > 0) != (b[..., 1] > 0)) & to_right).sum(axis=1) % 2).all())
