"""What stands on the objects and obstacles layers, as the designer sees it."""

from pyengine.assets.drawing import Drawing, Shape, Tag


def shapes_on(drawing: Drawing, layer: str) -> list[tuple[Shape, tuple[Tag, ...]]]:
    """Each with its tags from the layer's own inwards. A layer that is hidden whole is only out of the way."""
    depths = ((s, next((n for n, t in enumerate(s.tags[:-1]) if t.is_called(layer)), None)) for s in drawing.shapes)
    found = [(shape, shape.tags[depth:]) for shape, depth in depths if depth is not None]
    found = [pair for pair in found if pair[0].visible] or found
    if len(found) > 1 and _is_backdrop(found[0], found[1:]):
        del found[0]
    return [pair for n, pair in enumerate(found) if not (n and _is_more_paint(pair[0], found[n - 1][0]))]


def _is_backdrop(first: tuple[Shape, tuple[Tag, ...]], rest: list[tuple[Shape, tuple[Tag, ...]]]) -> bool:
    """Figma paints a frame with a rectangle, the one thing in it to have no name."""
    shape, tags = first
    if shape.is_path or shape.tag.data or any(tag.name for tag in tags[1:]):
        return False
    if not all(any(tag.name for tag in its[1:]) for _, its in rest):
        return False
    left, top, right, bottom = shape.box
    return all(left < x < right and top < y < bottom for x, y in (other.box.middle for other, _ in rest))


def _is_more_paint(shape: Shape, under: Shape) -> bool:
    """Figma and Illustrator write a shape again for its stroke, and for each further fill."""
    if shape.tag.name or shape.tag.data or shape.tags[:-1] != under.tags[:-1] or under.fill is None:
        return False
    if shape.is_path != under.is_path or len(shape.pieces) != len(under.pieces):
        return False
    if shape.fill is None:
        return all(abs(own - its) <= 0.75 * shape.stroke_width for own, its in zip(shape.box, under.box, strict=True))
    return all(own.tolist() == its.tolist() for own, its in zip(shape.pieces, under.pieces, strict=True))
