"""Picks a few of many points."""
from pyengine.core.base.linear cimport V3, dot, largest, sub
from pyengine.core.base.vectors cimport vec3_of

from pyengine.errors import BadValueError

cdef enum:
    MOST_DISTINCT = 256


cdef const V3* _points(const double[:, ::1] positions) except NULL:
    if positions.shape[1] != 3 or not positions.shape[0]:
        raise BadValueError("positions needs rows of three numbers")
    return <const V3*>&positions[0, 0]


cdef inline bint _sorts_before(V3 a, V3 b) noexcept nogil:
    return a.x < b.x if a.x != b.x else a.y < b.y if a.y != b.y else a.z < b.z


def first_distinct(const double[:, ::1] positions not None, int most):
    cdef const V3* points = _points(positions)
    cdef V3[MOST_DISTINCT] found
    cdef V3 point
    cdef int k, count = 0
    for point in points[:positions.shape[0]]:
        k = 0
        while k < count and largest(sub(point, found[k])) != 0.0:
            k += 1
        if k == count < min(most, <int>MOST_DISTINCT):
            found[count], count = point, count + 1
    return [(point.x, point.y, point.z) for point in found[:count]]


def furthest(const double[:, ::1] positions not None, direction):
    cdef const V3* points = _points(positions)
    cdef V3 way = vec3_of(direction, "direction"), best = points[0], point
    for point in points[1:positions.shape[0]]:
        if dot(point, way) > dot(best, way) or dot(point, way) == dot(best, way) and _sorts_before(point, best):
            best = point
    return best.x, best.y, best.z
