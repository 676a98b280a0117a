"""Finds the line down the middle of a stroke that was turned into a filled outline."""

from pyengine.assets.drawing import Curves, Shape
from pyengine.core.base.arrays import concatenate
from pyengine.core.road.layout import crossings
from pyengine.core.road.lines import area, flattened, midline, nearest, strip_ends, through
from pyengine.racing.road.lines import NEAR, Points, gap, length_of, level_spline, sampled, starting_at

_THIN = 0.008  # of the length round it: a filled shape that is thinner is a band, and not an infield
_THIN_RING = 0.04  # one with a hole is no infield, so it may be thicker
_STEPS, _STRIDE = 16_000, 8  # points round an edge, and how many of them go to one in the middle
_UNEVEN = 2.5  # times its mean thickness, at the most


def is_band(shape: Shape) -> bool:
    if shape.fill is None or not shape.is_path:
        return False
    length = length_of(shape.pieces)
    if any(gap(piece, piece) > NEAR * length for piece in shape.pieces):
        return False
    if len(shape.pieces) == 1 and _crosses_itself(shape.pieces[0]):  # the lobes of a figure of eight cancel
        return False
    return _thickness(shape) < (_THIN_RING if len(shape.pieces) == 2 else _THIN) * length


def middle_of(band: Shape) -> Curves | None:
    """None if it forks, crosses itself or is not evenly thick."""
    thickness, edges = _thickness(band), sorted(band.pieces, key=lambda piece: -length_of([piece]))
    step = length_of(edges[:1]) / _STEPS
    if thickness < step / 100 or (len(edges) > 2 and length_of(edges[2:3]) > 10 * thickness):
        return None
    outer, across = sampled(edges[0], _STEPS), int(thickness / step) + 1
    is_ring = len(edges) > 1 and length_of(edges[1:2]) > step * _STEPS / 4
    one, other = _ring_sides(outer, sampled(edges[1], _STEPS)) if is_ring else _strip_sides(outer[:-1], across)
    one, cap = one[::_STRIDE], across // _STRIDE + 2
    if len(one) < 4 * cap:
        return None
    middle, widest = midline(one, other, 6 * across + 4 * _STRIDE)
    if widest > _UNEVEN * thickness + step:
        return None
    if is_ring:
        return through(concatenate([middle[:-1], middle[:1]]))
    return through(concatenate([one[:1], middle[cap:-cap], other[-1:]]))


def _thickness(shape: Shape) -> float:
    *holes, outer = sorted(abs(area(flattened(piece, 8))) for piece in shape.pieces)
    return 2 * abs(outer - sum(holes)) / length_of(shape.pieces)


def _crosses_itself(curves: Curves) -> bool:
    line = level_spline(curves, True)
    return any(100 < second - first < 900 for first, second in crossings(line.sample(1000), True, 50))


def _ring_sides(one: Points, other: Points) -> tuple[Points, Points]:
    other = other[:-1] if area(one) * area(other) > 0 else other[:0:-1]
    other = starting_at(other, nearest(other, *one[0])[0])
    return one, concatenate([other, other[:1]])


def _strip_sides(edge: Points, across: int) -> tuple[Points, Points]:
    start, end = strip_ends(edge, across)
    edge = starting_at(edge, start)
    one, other = edge[: end + 1], concatenate([edge[:1], edge[: end - 1 : -1]])
    return (one, other) if min(start, len(edge) - start) < len(edge) // 4 else (one[::-1], other[::-1])
