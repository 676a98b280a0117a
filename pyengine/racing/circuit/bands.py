"""Finds the line down the middle of a stroke that was turned into a filled outline."""

import numpy as np

from pyengine.assets.drawing import Curves, Shape, flattened
from pyengine.core.road.layout import crossings
from pyengine.racing.road.lines import NEAR, Points, area, gap, length_of, level_spline, norms, sampled, through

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
    if len(one := one[::_STRIDE]) < 4 * (across // _STRIDE + 2):
        return None
    opposite, at = np.empty_like(one), 0
    for index, point in enumerate(one):  # onwards only, or it would leap to a stretch that runs alongside
        at += int(norms(other[at : at + 6 * across + 4 * _STRIDE] - point).argmin())
        opposite[index] = other[at]
    if norms(opposite - one).max() > _UNEVEN * thickness + step:
        return None
    middle, cap = (one + opposite) / 2, across // _STRIDE + 2
    if is_ring:
        return through(np.concatenate([middle[:-1], middle[:1]]))
    return through(np.concatenate([one[:1], middle[cap:-cap], other[-1:]]))


def _thickness(shape: Shape) -> float:
    *holes, outer = sorted(abs(area(flattened(piece, 8))) for piece in shape.pieces)
    return 2 * abs(outer - sum(holes)) / length_of(shape.pieces)


def _crosses_itself(curves: Curves) -> bool:
    line = level_spline(curves, True)
    return any(100 < second - first < 900 for first, second in crossings(line.sample(1000), True, 50))


def _ring_sides(one: Points, other: Points) -> tuple[Points, Points]:
    other = other[:-1] if area(one) * area(other) > 0 else other[:0:-1]
    other = np.roll(other, -int(norms(other - one[0]).argmin()), axis=0)
    return one, np.concatenate([other, other[:1]])


def _strip_sides(edge: Points, across: int) -> tuple[Points, Points]:
    """Its ends are where the edge, folded there, lies on itself with the paint between."""
    spread, turn = np.zeros(len(edge)), np.zeros(len(edge))
    for reach in (across // 2 + 1, across, 2 * across, 4 * across, 8 * across):
        behind, ahead = edge - np.roll(edge, reach, axis=0), np.roll(edge, -reach, axis=0) - edge
        spread += norms(ahead + behind)
        turn += behind[:, 0] * ahead[:, 1] - behind[:, 1] * ahead[:, 0]
    spread[turn * area(edge) <= 0] = np.inf
    start, third = int(spread.argmin()), len(edge) // 3
    edge, end = np.roll(edge, -start, axis=0), third + int(np.roll(spread, -start)[third:-third].argmin())
    one, other = edge[: end + 1], np.concatenate([edge[:1], edge[: end - 1 : -1]])
    return (one, other) if min(start, len(edge) - start) < len(edge) // 4 else (one[::-1], other[::-1])
