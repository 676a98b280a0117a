"""Upright boxes in single precision, as both trees hold them, and the test of one against a box that moves."""
from libc.math cimport INFINITY, fabs

from pyengine.core.base.linear cimport Box, V3, add, largest, sub, v3

ctypedef struct Bounds:
    float low[3]
    float high[3]

ctypedef struct Probe:  # a box on its way. A ray is one with no size, and an overlap test one that stays
    V3 low, high
    V3 rate  # 1 over its motion

ctypedef struct Ray:
    V3 start, rate
    int near[3]  # which of a box's six sides it meets first along each axis
    int far[3]


cdef inline Bounds bounds_of(Box box) noexcept nogil:
    """Rounded outwards."""
    cdef double rounding = 1e-6 * (1.0 + largest(box.centre) + largest(box.half))
    cdef Bounds bounds
    cdef int k
    for k in range(3):
        bounds.low[k] = <float>((&box.centre.x)[k] - (&box.half.x)[k] - rounding)
        bounds.high[k] = <float>((&box.centre.x)[k] + (&box.half.x)[k] + rounding)
    return bounds


cdef inline Bounds joined(const Bounds* a, const Bounds* b) noexcept nogil:
    cdef Bounds both
    cdef int k
    for k in range(3):
        both.low[k], both.high[k] = min(a.low[k], b.low[k]), max(a.high[k], b.high[k])
    return both


cdef inline bint intersect(const Bounds* a, const Bounds* b) noexcept nogil:
    return ((a.low[0] <= b.high[0]) & (b.low[0] <= a.high[0]) & (a.low[1] <= b.high[1]) & (b.low[1] <= a.high[1])
            & (a.low[2] <= b.high[2]) & (b.low[2] <= a.high[2]))


cdef inline bint encloses(const Bounds* a, const Bounds* b) noexcept nogil:
    return ((a.low[0] <= b.low[0]) & (b.high[0] <= a.high[0]) & (a.low[1] <= b.low[1]) & (b.high[1] <= a.high[1])
            & (a.low[2] <= b.low[2]) & (b.high[2] <= a.high[2]))


cdef inline double area(const Bounds* bounds) noexcept nogil:
    """Half its surface, which is in proportion to the chance that a ray meets it."""
    cdef double x = bounds.high[0] - bounds.low[0], y = bounds.high[1] - bounds.low[1]
    cdef double z = bounds.high[2] - bounds.low[2]
    return x * y + y * z + z * x


cdef inline double _rate(double motion) noexcept nogil:
    return 1.0 / motion if fabs(motion) > 1e-30 else 1e30


cdef inline Probe probe_of(Box box, V3 motion) noexcept nogil:
    return Probe(sub(box.centre, box.half), add(box.centre, box.half),
                 v3(_rate(motion.x), _rate(motion.y), _rate(motion.z)))


cdef inline double entry(const Probe* probe, const Bounds* bounds) noexcept nogil:
    """The share of its motion after which it touches them, or infinity."""
    cdef double a, b, first = 0.0, last = 1.0
    cdef int k
    for k in range(3):
        a = (bounds.low[k] - (&probe.high.x)[k]) * (&probe.rate.x)[k]
        b = (bounds.high[k] - (&probe.low.x)[k]) * (&probe.rate.x)[k]
        first, last = max(first, min(a, b)), min(last, max(a, b))
    return first if first <= last else INFINITY


cdef inline Ray ray_of(V3 start, V3 rate) noexcept nogil:
    cdef Ray ray
    cdef int k
    ray.start, ray.rate = start, rate
    for k in range(3):
        ray.near[k], ray.far[k] = k + 3 * ((&rate.x)[k] < 0.0), k + 3 * ((&rate.x)[k] >= 0.0)
    return ray


cdef inline double ray_entry(const Ray* ray, const Bounds* bounds) noexcept nogil:
    """As `entry`, but it may be more than 1."""
    cdef const float* sides = <const float*>bounds
    cdef double first = 0.0, last = INFINITY
    cdef int k
    for k in range(3):
        first = max(first, (sides[ray.near[k]] - (&ray.start.x)[k]) * (&ray.rate.x)[k])
        last = min(last, (sides[ray.far[k]] - (&ray.start.x)[k]) * (&ray.rate.x)[k])
    return first + 1e300 * (first > last)
