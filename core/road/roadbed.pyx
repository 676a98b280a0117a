"""A road as the land around it sees it: where its barriers run, and what is clear of them."""
cimport cython
from libc.math cimport INFINITY, copysign
from libc.stdint cimport uint8_t

from pyengine.core.base.elementary cimport atan2_degrees
from pyengine.core.base.linear cimport V3, add, cross, dot, lerp, norm, scaled, sub, unit, v3

import numpy as np

from pyengine.errors import BadValueError

cdef double HEADROOM = 1.5  # a road this far above a point still counts as under it


cdef inline V3 _flat(V3 a) noexcept nogil:
    return v3(a.x, 0.0, a.z)


cdef object _constant(values):
    """A track's arrays are frozen, so all of its roadbeds share them. Any other is copied."""
    values = np.ascontiguousarray(values, np.float64)
    return values if isinstance(values.base, memoryview) and values.base.readonly else values.copy()


@cython.final
cdef class Roadbed:
    def __cinit__(self, centres, rights, walls, bridged):
        cdef const double[:, ::1] centre_view = _constant(centres)
        cdef const double[:, ::1] right_view = _constant(rights)
        cdef const double[:, ::1] wall_view = _constant(walls)
        cdef const uint8_t[::1] bridged_view = np.array(bridged, np.uint8)
        cdef int count = bridged_view.shape[0]
        if count < 2 or not np.shape(centres) == np.shape(rights) == (count, 3) or np.shape(walls) != (count, 2):
            raise BadValueError("a road needs two or more sections, each with a centre, a right and two walls")
        if not all([np.isfinite(values).all() for values in (centres, rights, walls)]):
            raise BadValueError("a road's sections must be finite")
        self.arrays, self.steps = (centre_view, right_view, wall_view, bridged_view), count - 1
        self.centres, self.rights = <const V3*>&centre_view[0, 0], <const V3*>&right_view[0, 0]
        self.walls, self.bridged, self.widest = &wall_view[0, 0], &bridged_view[0], np.max(walls)
        self.longest_step = max(np.linalg.norm(np.diff(centres, axis=0), axis=1).max(), 1e-9)

    cdef V3 edge(self, int section, int side, double extra) noexcept nogil:
        """`extra` metres beyond the left (0) or the right (1) barrier."""
        cdef double offset = (self.walls[2 * section + side] + extra) * (2 * side - 1)
        return add(self.centres[section], scaled(self.rights[section], offset))

    cdef Spot spot(self, int step, V3 point) noexcept nogil:
        cdef V3 ahead = _flat(sub(self.centres[step + 1], self.centres[step]))
        cdef V3 offset = _flat(sub(point, self.centres[step]))
        cdef double along = min(max(dot(offset, ahead) / max(dot(ahead, ahead), 1e-30), 0.0), 1.0)
        offset = sub(offset, scaled(ahead, along))
        cdef double distance = norm(offset), across = copysign(distance, dot(offset, self.rights[step]))
        cdef const double* wall = self.walls + 2 * step + (across > 0.0)
        return Spot(along, across, distance - wall[0] - (wall[2] - wall[0]) * along)

    cdef bint surface_under(self, V3 point, double* height, V3* normal) noexcept nogil:
        """The highest stretch that the point is on or over, if there is one."""
        cdef int step = 0
        cdef double level
        cdef Spot spot
        cdef V3 right
        height[0] = -INFINITY
        while step < self.steps:
            spot = self.spot(step, point)
            if spot.beyond <= 0.0 and _is_abreast(self, step, point, abs(spot.across)):
                right = lerp(self.rights[step], self.rights[step + 1], spot.along)
                level = lerp(self.centres[step], self.centres[step + 1], spot.along).y
                level += spot.across * right.y / max(norm(_flat(right)), 1e-3)
                if height[0] < level < point.y + HEADROOM:
                    height[0], normal[0] = level, cross(right, sub(self.centres[step + 1], self.centres[step]))
            step += 1 + _steps_within(self, abs(spot.across) - self.widest)
        return height[0] > -INFINITY

    def clearances(self, const double[:, ::1] points not None, double enough):
        if points.shape[1] != 3:
            raise BadValueError("points must have the shape (n, 3)")
        result = np.full(points.shape[0], enough)
        cdef double[::1] out = result
        cdef Py_ssize_t i
        cdef int step
        cdef Spot spot
        for i in range(points.shape[0]):
            step = 0
            while step < self.steps:
                spot = self.spot(step, (<const V3*>&points[i, 0])[0])
                out[i] = min(out[i], spot.beyond)
                step += 1 + _steps_within(self, abs(spot.across) - self.widest - out[i])
        return result

    def beside(self, const double[::1] places not None, const double[::1] offsets not None):
        if places.shape[0] != offsets.shape[0]:
            raise BadValueError("each place needs an offset")
        points, headings = np.empty((places.shape[0], 3)), np.empty(places.shape[0])
        cdef double[:, ::1] out = points
        cdef double[::1] heading = headings
        cdef Py_ssize_t i
        cdef int step, side
        cdef double along
        cdef V3 right, centre, point
        for i in range(places.shape[0]):
            along = min(places[i], 1.0) * self.steps if places[i] > 0.0 else 0.0
            step, side = min(<int>along, self.steps - 1), copysign(1.0, offsets[i]) > 0.0
            along -= step
            right = unit(_flat(lerp(self.rights[step], self.rights[step + 1], along)))
            centre = lerp(self.centres[step], self.centres[step + 1], along)
            point = add(centre, scaled(right, offsets[i] + (2 * side - 1) * (
                self.walls[2 * step + side] * (1.0 - along) + self.walls[2 * step + 2 + side] * along)))
            point.y = lerp(self.edge(step, side, 0.0), self.edge(step + 1, side, 0.0), along).y
            (<V3*>&out[i, 0])[0], heading[i] = point, atan2_degrees(-right.z, right.x)
        return points, headings


cdef inline int _steps_within(Roadbed road, double distance) noexcept nogil:
    """How many can be skipped by a search that is this far from anything of interest."""
    return <int>min(distance / road.longest_step, <double>road.steps) if distance > 0.0 else 0


cdef inline bint _is_abreast(Roadbed road, int step, V3 point, double distance) noexcept nogil:
    """Whether neither neighbouring step is nearer. An open road's ends are neighbours of nothing near."""
    return (distance <= abs(road.spot((step + 1) % road.steps, point).across)
            and distance <= abs(road.spot((step + road.steps - 1) % road.steps, point).across))


def clear_of(const double[:, ::1] points not None, const double[:, ::1] others not None, double radius):
    if points.shape[1] < 3 or others.shape[1] < 3:
        raise BadValueError("each row must begin with x, y and z")
    result = np.ones(points.shape[0], np.uint8)
    cdef uint8_t[::1] out = result
    cdef Py_ssize_t i, k
    cdef V3 apart
    for i in range(points.shape[0]):
        for k in range(others.shape[0]):
            apart = v3(points[i, 0] - others[k, 0], 0.0, points[i, 2] - others[k, 2])
            out[i] &= dot(apart, apart) >= radius * radius
    return result.view(bool)
