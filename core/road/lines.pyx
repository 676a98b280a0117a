"""Lines in the plan of a drawing: as points (n, 2), and as cubic Béziers (n, 4, 2) that follow one another."""
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint8_t

from pyengine.core.base.linear cimport V3, add, dot, lower, norm, scaled, sub, upper
from pyengine.core.road.road cimport index_within

from math import fsum

from pyengine.core.base.arrays import full, zeros
from pyengine.errors import BadValueError

include "bands.pxi"
include "kinks.pxi"
include "outlines.pxi"


cdef int _count(const double[:, :] points, int least) except -1:
    if not least <= points.shape[0] <= 1 << 28 or points.shape[1] != 2:
        raise BadValueError(f"a line needs {least} or more points of (x, y)")
    return points.shape[0]


cdef inline V3 _at(const double[:, :] points, int i) noexcept nogil:
    return V3(points[i, 0], points[i, 1], 0.0)


cdef inline V3 _control(const double[:, :, :] curves, Py_ssize_t i, int k) noexcept nogil:
    return V3(curves[i, k, 0], curves[i, k, 1], 0.0)


cdef inline void _put(double* row, V3 point) noexcept nogil:
    row[0], row[1] = point.x, point.y


cdef inline V3 _divided(V3 a, double k) noexcept nogil:
    return V3(a.x / k, a.y / k, 0.0)


cdef inline double _turn(V3 a, V3 b) noexcept nogil:
    return a.x * b.y - a.y * b.x


def flattened(const double[:, :, :] curves not None, int steps):
    cdef Py_ssize_t i, count = curves.shape[0]
    if curves.shape[1] != 4 or curves.shape[2] != 2 or not count or not 0 < steps <= 1024:
        raise BadValueError("a line needs curves of shape (n, 4, 2), and from 1 to 1,024 steps along each")
    result = zeros("float64", count * steps + 1, 2)
    cdef double[:, ::1] out = result
    cdef double s, t
    cdef int k, axis
    for i in range(count):
        for k in range(steps):
            t = <double>k / steps
            s = 1.0 - t
            for axis in range(2):
                out[i * steps + k, axis] = (s * s * s * curves[i, 0, axis] + 3.0 * s * s * t * curves[i, 1, axis]
                                            + 3.0 * s * t * t * curves[i, 2, axis] + t * t * t * curves[i, 3, axis])
    _put(&out[count * steps, 0], _control(curves, count - 1, 3))
    return result


def through(const double[:, :] points not None):
    cdef int i, count = 0
    cdef double[:, ::1] distinct = zeros("float64", _count(points, 2), 2)
    for i in range(points.shape[0]):
        if not i or norm(sub(_at(points, i), _at(points, i - 1))) > 0.0:
            _put(&distinct[count, 0], _at(points, i))
            count += 1
    cdef const double[:, :] knots = distinct[:count]
    result = zeros("float64", _count(knots, 2) - 1, 4, 2)
    cdef double[:, :, ::1] out = result
    cdef V3 start, end
    cdef double third
    for i in range(count - 1):
        start, end = _at(knots, i), _at(knots, i + 1)
        third = norm(sub(end, start)) / 3.0
        _put(&out[i, 0, 0], start)
        _put(&out[i, 1, 0], add(start, scaled(_tangent(knots, i), third)))
        _put(&out[i, 2, 0], sub(end, scaled(_tangent(knots, i + 1), third)))
        _put(&out[i, 3, 0], end)
    return result


cdef V3 _tangent(const double[:, :] knots, int i) noexcept nogil:
    cdef V3 chord = sub(_at(knots, min(i + 1, knots.shape[0] - 1)), _at(knots, max(i - 1, 0)))
    return _divided(chord, max(norm(chord), 1e-300))


def stretched(const double[:, :] points not None, double across, double down):
    result = zeros("float64", _count(points, 1), 2)
    cdef double[:, ::1] out = result
    cdef int i
    for i in range(points.shape[0]):
        out[i, 0], out[i, 1] = points[i, 0] * across, points[i, 1] * down
    return result


def extent(const double[:, :] points not None):
    cdef int i, count = _count(points, 1)
    cdef V3 low = _at(points, 0), high = low
    for i in range(1, count):
        low, high = lower(low, _at(points, i)), upper(high, _at(points, i))
    return low.x, low.y, high.x, high.y


def area(const double[:, :] points not None):
    cdef int i, count = _count(points, 1)
    terms = zeros("float64", count)
    cdef double[::1] term = terms
    for i in range(count):
        term[i] = _turn(_at(points, i), _at(points, (i + 1) % count))
    return fsum(memoryview(terms)) / 2


cdef int _nearest(const double[:, :] points, int first, int stop, V3 target) noexcept nogil:
    cdef double gap, least = INFINITY
    cdef int i, best = first
    for i in range(first, stop):
        gap = norm(sub(_at(points, i), target))
        if gap < least:
            least, best = gap, i
    return best


def nearest(const double[:, :] points not None, double x, double y):
    cdef int best = _nearest(points, 0, _count(points, 1), V3(x, y, 0.0))
    return best, norm(sub(_at(points, best), V3(x, y, 0.0)))


# Graphs

def backtrack(const double[:, :] points not None):
    cdef double furthest = -INFINITY, most = 0.0
    cdef int i
    for i in range(_count(points, 1)):
        furthest = max(furthest, points[i, 0])
        most = max(most, furthest - points[i, 0])
    return most


def plotted(const double[:, :] points not None, double left, double right, double baseline, double height,
            double least, double span):
    result = zeros("float64", _count(points, 1), 2)
    cdef double[:, ::1] out = result
    cdef int i
    for i in range(points.shape[0]):
        out[i, 0] = (points[i, 0] - left) / (right - left)
        out[i, 1] = least + (baseline - points[i, 1]) / height * span
    return result


# Pieces that meet

cdef int _count_pieces(const double[:, :, :] ends) except -1:
    if not 0 < ends.shape[0] <= 1 << 24 or ends.shape[1] != 2 or ends.shape[2] != 2:
        raise BadValueError("each piece needs a start and an end")
    return ends.shape[0]


def best_fit(const double[:, :, :] ends not None, double head_x, double head_y, double tail_x, double tail_y):
    cdef V3 head = V3(head_x, head_y, 0.0), tail = V3(tail_x, tail_y, 0.0)
    cdef double gap, least = INFINITY
    cdef int i, turned, before
    best = 0, False, False
    for i in range(_count_pieces(ends)):
        for turned in range(2):
            for before in range(2):
                gap = norm(sub(_control(ends, i, turned != before), head if before else tail))
                if gap < least:
                    least, best = gap, (i, turned == 1, before == 1)
    return (least, *best)


def connected(const double[:, :, :] ends not None, const double[::1] reaches not None):
    cdef int i, k, here, done = 0, found = 1, count = _count_pieces(ends)
    if reaches.shape[0] != count:
        raise BadValueError("each piece needs a reach")
    result = zeros("uint8", count)
    cdef uint8_t[::1] reached = result
    cdef int32_t[::1] queue = zeros("int32", count)
    reached[0] = True
    while done < found:
        here, done = queue[done], done + 1
        for i in range(count):
            for k in range(0 if reached[i] else 4):
                if norm(sub(_control(ends, i, k & 1), _control(ends, here, k >> 1))) <= max(reaches[i], reaches[here]):
                    reached[i], queue[found] = True, i
                    found += 1
                    break
    return result
