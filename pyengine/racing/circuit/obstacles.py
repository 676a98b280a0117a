"""Makes solids of the shapes on a drawing's obstacles layer."""

from pyengine.assets.drawing import Box, Curves, Drawing, Shape
from pyengine.assets.mesh import Mesh
from pyengine.base import limits
from pyengine.base.files import check_limit, warn
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import array_of
from pyengine.core.road.lines import area, boxes_around, contains, extent, flattened, simplified, thickened
from pyengine.racing.circuit.attributes import check_attributes
from pyengine.racing.circuit.graphs import quantity
from pyengine.racing.circuit.layers import shapes_on
from pyengine.racing.circuit.objects_layer import stretch_of
from pyengine.racing.road.lines import Points, in_metres
from pyengine.racing.road.prisms import Obstacle, prism
from pyengine.racing.road.survey import Survey

_HEIGHT, _THINNEST, _TOLERANCE, _BLOCK = 2.0, 0.3, 0.05, 2.0  # metres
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
            place = *Box(*extent(outline)).middle, stretch_of(drawing, name, data)
            corners = array_of([tuple(corner) for corner in survey.footing(outline.tolist(), *place)])
            floor, base, top = corners[:, ::2].packed(), corners[:, 1].min(), corners[:, 1].max() + height
            mesh = prism(floor, base, top, _BLOCK).tinted(color)
            found.append((Obstacle(name, survey.stand(*place).t, floor.frozen(), base, top - base), mesh))
    return found


def _outlines(path: FilePath, shape: Shape, scale: float) -> list[Points]:
    """A line with no inside is a wall as thick as its stroke. Holes are filled in."""
    check_limit(path, "subpaths in one obstacle", len(shape.pieces), limits.SUBPATHS)
    outlines = []
    for piece in shape.pieces:
        check_limit(path, "corners in one obstacle", len(piece), limits.CORNERS)
        points = _simplified(in_metres(piece, scale))
        is_loop = len(points) > 1 and all(abs(points[0, axis] - points[-1, axis]) < 1e-6 for axis in (0, 1))
        if (is_loop or shape.fill is not None) and abs(area(points)) > 1e-6:
            outlines.append(points[:-1] if is_loop else points)
        elif len(points) > 1 and not is_loop:
            outlines.append(thickened(points, max(shape.stroke_width * scale, _THINNEST)))
        else:
            warn(path, f"left out an obstacle with no area, at ({piece[0, 0, 0]:.1f}, {piece[0, 0, 1]:.1f})")
    check_limit(path, "corners in one obstacle", max(map(len, outlines), default=0), limits.CORNERS)
    boxes = array_of([extent(one) for one in outlines])
    return [one for one in outlines if not any(contains(outlines[n], one) for n in boxes_around(boxes, *extent(one)))]


def _simplified(curves: Curves) -> Points:
    """With a finer tolerance for a small shape."""
    points = flattened(curves, 16)
    size = max(Box(*extent(points)).size)
    return simplified(points, max(min(_TOLERANCE, size / 30), size / 400, 1e-3))
