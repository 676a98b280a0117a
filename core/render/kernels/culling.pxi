# Frustum tests over flat arrays.
from libc.stdint cimport int32_t
from libc.string cimport memcpy

from pyengine.core.render.drawing cimport Boxes, Planes
from pyengine.core.base.wide cimport *


cdef inline vf plane_distance(const float* abcd, vf x, vf y, vf z) noexcept nogil:
    return x * abcd[0] + y * abcd[1] + z * abcd[2] + abcd[3]


cdef inline vi points_inside(const Planes* planes, vf x, vf y, vf z) noexcept nogil:
    cdef vi outside = splati(0)
    cdef int k
    for k in range(6):
        outside |= as_int(plane_distance(planes.abcd[k], x, y, z))
        if LANES == 1 and any_sign(outside):
            break
    return ~outside


cdef inline vi boxes_inside(const Planes* planes, const Boxes* boxes, int i) noexcept nogil:
    cdef vf x = loadf(boxes.centre[0] + i), y = loadf(boxes.centre[1] + i), z = loadf(boxes.centre[2] + i)
    if boxes.half[0] == NULL:
        return points_inside(planes, x, y, z)
    cdef vf hx = loadf(boxes.half[0] + i), hy = loadf(boxes.half[1] + i), hz = loadf(boxes.half[2] + i)
    cdef vi outside = splati(0)
    cdef const float* abcd
    cdef int k
    for k in range(6):
        abcd = planes.abcd[k]
        outside |= as_int(plane_distance(abcd, x, y, z) + hx * absf(splat(abcd[0]))
                          + hy * absf(splat(abcd[1])) + hz * absf(splat(abcd[2])))
        if LANES == 1 and any_sign(outside):  # with more lanes, some are nearly always inside
            break
    return ~outside


cdef int cull_boxes(const Planes* planes, const Boxes* boxes, int count, int32_t* out) noexcept nogil:
    cdef Planes local = planes[0]  # a copy, which stores to `out` cannot alias
    cdef int i = 0, kept = 0
    cdef vi numbers
    while i < count:
        numbers = lane_numbers() + i
        kept += store_where(boxes_inside(&local, boxes, i) & lessi(numbers, splati(count)), numbers, out + kept)
        i += LANES
    return kept


cdef int cull_points(const Planes* planes, const float* xyz, int count, int32_t* out) noexcept nogil:
    """`xyz` is not padded."""
    cdef Planes local = planes[0]
    cdef float tail[3 * LANES + 1]
    cdef const float* source
    cdef vi quad[4]
    cdef vi numbers, inside
    cdef int i = 0, kept = 0
    while i < count:
        source = xyz + 3 * <Py_ssize_t>i
        if i + LANES >= count:  # the last quad would read past the end
            source = <float*>memcpy(tail, source, 12 * (count - i))
        load_triples(source, quad)
        numbers = lane_numbers() + i
        inside = points_inside(&local, as_float(quad[0]), as_float(quad[1]), as_float(quad[2]))
        kept += store_where(inside & lessi(numbers, splati(count)), numbers, out + kept)
        i += LANES
    return kept


cdef bint all_finite(const float* values, Py_ssize_t count) noexcept nogil:
    cdef const int32_t* bits = <const int32_t*>values
    cdef int32_t carried = 0
    cdef Py_ssize_t i
    for i in range(count):  # only an exponent of all ones carries into the sign
        carried |= (bits[i] & 0x7F800000) + 0x00800000
    return carried >= 0
