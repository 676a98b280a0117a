"""A road's own coordinates: s metres along it, d to the right, and h above its surface, whichever way up that is."""
from pyengine.core.base.elementary cimport floored
from pyengine.core.base.linear cimport Affine, V3, add, cross, dot, lerp, norm, scaled, sub, unit
from pyengine.core.road.road cimport GAP, Sections, index_within, level

ctypedef struct Place:
    double s, d, h
    double beyond  # metres past an end of an open road


cdef inline double within(const Sections* road, double s) noexcept nogil:
    if road.closed:
        s -= road.length * floored(s / road.length)
    return min(s, road.length) if s > 0.0 else 0.0


cdef inline int step_at(const Sections* road, double s) noexcept nogil:
    return min(<int>(within(road, s) / road.step), road.steps - 1)


cdef inline double between(const Sections* road, const double* values, int stride, double s) noexcept nogil:
    cdef int i = step_at(road, s)
    return values[i * stride] + (values[(i + 1) * stride] - values[i * stride]) * (within(road, s) / road.step - i)


cdef inline Affine frame_at(const Sections* road, double s) noexcept nogil:
    """Right, up and back, at the centre."""
    cdef int i = step_at(road, s)
    cdef double share = within(road, s) / road.step - i
    cdef V3 forward = unit(lerp(road.forwards[i], road.forwards[i + 1], share))
    cdef V3 up = unit(cross(lerp(road.rights[i], road.rights[i + 1], share), forward))
    return Affine(cross(forward, up), up, scaled(forward, -1.0), lerp(road.centres[i], road.centres[i + 1], share))


cdef inline V3 point_of(const Affine* frame, double d, double h) noexcept nogil:
    return add(frame.origin, add(scaled(frame.x, d), scaled(frame.y, h)))


cdef inline double _past(const Sections* road, int i, V3 point) noexcept nogil:
    return dot(sub(point, road.centres[i]), road.forwards[i])


cdef inline Place project(const Sections* road, V3 point, double near) noexcept nogil:
    """Walks from `near` to the two sections that enclose the point."""
    cdef int _, after, i = step_at(road, near), direction = 1 if _past(road, i + 1, point) > 0.0 else -1
    cdef double behind = 0.0, beyond = 0.0
    for _ in range(road.steps):
        behind, beyond = _past(road, i, point), _past(road, i + 1, point)
        after = index_within(i + direction, road.steps, road.closed)
        if not (beyond > 0.0 if direction > 0 else behind < 0.0) or after == i:
            break
        i = after
    cdef double share = behind / max(behind - beyond, 1e-9)
    cdef double s = (i + (min(share, 1.0) if share > 0.0 else 0.0)) * road.step
    cdef Affine frame = frame_at(road, s)
    point = sub(point, frame.origin)
    return Place(s, dot(point, frame.x), dot(point, frame.y), abs(dot(point, frame.z)))


cdef inline double reach_at(const Sections* road, double s, double d) noexcept nogil:
    """From the centre to the barrier on the side of `d`."""
    return between(road, road.walls + (d > 0.0), 2, s)


cdef inline double leap_over(const Sections* road, int first) noexcept nogil:
    """The least speed, squared and over gravity, that clears the gap which begins at this section."""
    cdef int _, last = first
    for _ in range(road.steps):
        if not road.kinds[last] & GAP or index_within(last + 1, road.steps, road.closed) == last:
            break
        last = index_within(last + 1, road.steps, road.closed)
    cdef V3 way = sub(road.centres[last], road.centres[first]), aim = road.forwards[first]
    cdef double across = norm(level(way)), flat = norm(level(aim))
    return across * across / max(2.0 * flat * (across * aim.y - way.y * flat), 1e-6)
