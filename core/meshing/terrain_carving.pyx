"""Shapes a height field around a road."""
from libc.math cimport INFINITY, ceil, floor, sqrt

from pyengine.core.base.linear cimport V3, lerp, lower, sub, upper, v3
from pyengine.core.meshing.heightfield cimport Facet, Heightfield, smoothstep
from pyengine.core.road.road cimport Road

from pyengine.core.base.arrays import zeros

cdef double VERGE = 0.5  # beyond the barrier, for its own thickness

cdef enum:
    BAND = 32  # rows that are levelled at once, which bounds the memory

ctypedef struct Window:  # grid points, with both ends included
    int top, left, bottom, right


cdef inline int _index(double place, int count) noexcept nogil:
    return <int>min(place, <double>count) if place > -1.0 else -1


cdef Window _window(Heightfield field, V3 low, V3 high, double margin) noexcept nogil:
    return Window(max(_index(ceil((low.z - margin - field.north) / field.step_z), field.rows), 0),
                  max(_index(ceil((low.x - margin - field.west) / field.step_x), field.columns), 0),
                  _index(floor((high.z + margin - field.north) / field.step_z), field.rows - 1),
                  _index(floor((high.x + margin - field.west) / field.step_x), field.columns - 1))


cdef inline double _pull(double squared_distance, double reach, double blend) noexcept nogil:
    return smoothstep((reach - sqrt(squared_distance)) / max(blend, 1e-9))


def level_with_road(Heightfield field not None, Road road not None, double blend, double gap):
    cdef double[:, ::1] sums = zeros("float64", min(<int>BAND, field.rows) * field.columns, 2)
    cdef double[:, ::1] nearest = zeros("float64", sums.shape[0], 2)  # on land, and on a bridge
    cdef int top
    for top in range(0, field.rows, <int>BAND):
        sums[:, :], nearest[:, :] = 0.0, INFINITY
        _level_rows(field, road, top, min(top + BAND, field.rows), blend, gap, sums, nearest)


cdef void _level_rows(Heightfield field, Road road, int top, int end, double blend, double gap, double[:, ::1] sums,
                      double[:, ::1] nearest) noexcept nogil:
    """To a mean of all sections in reach, by nearness: the nearest alone would leave a cliff between two stretches."""
    cdef double* heights = field.points + top * field.columns
    cdef double cell = max(field.step_x, field.step_z), reach = blend + cell
    cdef double squared, weight, span, footing = INFINITY
    cdef int section, bridged, row, column, i
    cdef V3 left, right, across, point, apart
    cdef Window window
    cdef int stride = max(_index(cell / 2.0 / road.longest_step, road.steps), 1)
    cdef double apart_by = stride * road.longest_step
    for section in range(road.steps + 1):
        footing = min(footing, road.sections.centres[section].y - gap)
        if section % stride and section < road.steps:
            continue
        bridged = road.sections.bridged[section] != 0
        left, right = road.edge(section, 0, cell / 2.0), road.edge(section, 1, cell / 2.0)
        across, window = sub(right, left), _window(field, lower(left, right), upper(left, right), reach)
        span = 1.0 / max(across.x * across.x + across.z * across.z, 1e-30)
        for row in range(max(window.top, top), min(window.bottom + 1, end)):
            for column in range(window.left, window.right + 1):
                apart = sub(field.point(row, column), left)
                point = lerp(left, right, min(max((apart.x * across.x + apart.z * across.z) * span, 0.0), 1.0))
                apart = sub(field.point(row, column), point)
                squared, i = apart.x * apart.x + apart.z * apart.z, (row - top) * field.columns + column
                nearest[i, bridged] = min(nearest[i, bridged], squared)
                if squared < reach * reach and not bridged:
                    weight = (reach * reach - squared) / (squared + apart_by * apart_by)
                    sums[i, 0] += weight * weight * point.y
                    sums[i, 1] += weight * weight
    for i in range((end - top) * field.columns):
        if heights[i] < footing:  # a bridge's piers reach down to the lowest point of the road
            heights[i] += (footing - heights[i]) * _pull(nearest[i, 1], reach, blend)
        if sums[i, 1] > 0.0:
            heights[i] += (sums[i, 0] / sums[i, 1] - gap - heights[i]) * _pull(nearest[i, 0], reach, blend)


cdef void _press(Heightfield field, V3 point) noexcept nogil:
    """Lowers the ground to a point, by the corners that are nearest to it and highest over it."""
    cdef double excess = field.height(point.x, point.z) - point.y, effect = 0.0
    cdef double shares[3]
    cdef int k
    if not (excess > 1e-9 and -1e-6 < (point.x - field.west) / field.step_x < field.columns - 1 + 1e-6
            and -1e-6 < (point.z - field.north) / field.step_z < field.rows - 1 + 1e-6):
        return
    cdef Facet facet = field.facet(point.x, point.z)
    for k in range(3):
        shares[k] = facet.weights[k] * max(facet.corners[k][0] - point.y, 0.0)
        effect += facet.weights[k] * shares[k]
    for k in range(3 if effect > 0.0 else 0):
        facet.corners[k][0] -= shares[k] * excess / effect


cdef void _press_crossings(Heightfield field, V3 a, V3 b, double start, double end) noexcept nogil:
    """Wherever a measure that goes from `start` at a to `end` at b is whole."""
    cdef int line, lines = field.rows + field.columns
    if start != end:
        for line in range(_index(ceil(min(start, end)), lines), _index(floor(max(start, end)), lines) + 1):
            if min(start, end) <= line <= max(start, end):
                _press(field, lerp(a, b, (line - start) / (end - start)))


cdef void _press_edge(Heightfield field, V3 a, V3 b) noexcept nogil:
    cdef double ax = (a.x - field.west) / field.step_x, az = (a.z - field.north) / field.step_z
    cdef double bx = (b.x - field.west) / field.step_x, bz = (b.z - field.north) / field.step_z
    _press(field, a)
    _press_crossings(field, a, b, ax, bx)
    _press_crossings(field, a, b, az, bz)
    _press_crossings(field, a, b, ax + az, bx + bz)


cdef inline double _area(V3 a, V3 b, V3 c) noexcept nogil:
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x)


cdef void _press_triangle(Heightfield field, V3 a, V3 b, V3 c) noexcept nogil:
    """Both surfaces are flat between their corners and the crossings of their edges, so those suffice."""
    cdef Window window = _window(field, lower(lower(a, b), c), upper(upper(a, b), c), 0.0)
    cdef double area = _area(a, b, c), u, v
    cdef int row, column
    cdef V3 point
    for row in range(window.top, window.bottom + 1):
        for column in range(window.left, window.right + 1):
            point = field.point(row, column)
            u, v = _area(a, point, c) / area, _area(a, b, point) / area
            if u >= 0.0 and v >= 0.0 and u + v <= 1.0:
                _press(field, v3(point.x, a.y + (b.y - a.y) * u + (c.y - a.y) * v, point.z))
    _press_edge(field, a, b)
    _press_edge(field, b, c)
    _press_edge(field, c, a)


def press_under_road(Heightfield field not None, Road road not None, double gap):
    cdef V3 down = v3(0.0, gap, 0.0)
    cdef V3 corners[4]
    cdef int step, k
    for step in range(road.steps):
        for k in range(4):
            corners[k] = sub(road.edge(step + k // 2, k % 2, VERGE), down)
        _press_triangle(field, corners[0], corners[1], corners[2])
        _press_triangle(field, corners[1], corners[2], corners[3])
