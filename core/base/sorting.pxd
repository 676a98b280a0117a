"""A stable sort, the keys that are fed to it, and look-up in a sorted table."""
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memcpy, memset

from pyengine.core.base.linear cimport Box, V3, add, largest, scaled, sub

cdef enum:
    FEW = 192  # are merged in less time than a radix sort spends on its 256 counts

ctypedef struct Keyed:
    uint32_t key
    int32_t item


cdef inline void _insertion_sort(Keyed* items, int count) noexcept nogil:
    cdef Keyed item
    cdef int i, place
    for i in range(1, count):
        item, place = items[i], i
        while place and items[place - 1].key > item.key:
            items[place], place = items[place - 1], place - 1
        items[place] = item


cdef inline void _merge_sort(Keyed* items, Keyed* spare, int count) noexcept nogil:
    cdef int first, middle, end, left, right, i, run = 8
    cdef bint from_right
    for first from 0 <= first < count by run:
        _insertion_sort(items + first, min(count - first, run))
    while run < count:
        for first from 0 <= first < count - run by 2 * run:
            middle, end = first + run, min(first + 2 * run, count)
            if items[middle - 1].key <= items[middle].key:
                continue
            memcpy(spare, items + first, run * sizeof(Keyed))
            left, right, i = 0, middle, first
            while left < run:
                from_right = right < end and items[right].key < spare[left].key
                items[i] = items[right] if from_right else spare[left]
                left, right, i = left + (not from_right), right + from_right, i + 1
        run *= 2


cdef inline void sort_keyed(Keyed* items, Keyed* spare, Py_ssize_t count) noexcept nogil:
    """Smallest key first. `spare` has room for `count` items."""
    cdef uint32_t starts[256]
    cdef uint32_t varying = 0, total
    cdef Keyed* source = items
    cdef Py_ssize_t i
    cdef int shift
    if count <= FEW:
        _merge_sort(items, spare, count)
        return
    for i in range(count):
        varying |= items[i].key ^ items[0].key
    for shift in range(0, 32, 8):
        if not varying >> shift & 255:
            continue
        memset(starts, 0, sizeof(starts))
        for i in range(count):
            starts[source[i].key >> shift & 255] += 1
        total = 0
        for i in range(256):
            starts[i], total = total, total + starts[i]
        for i in range(count):
            spare[starts[source[i].key >> shift & 255]] = source[i]
            starts[source[i].key >> shift & 255] += 1
        source, spare = spare, source
    if source != items:
        memcpy(items, source, count * sizeof(Keyed))


cdef inline uint32_t depth_key(float depth) noexcept nogil:
    """31 bits that sort as the depth does: positive floats order like their bits."""
    return (<uint32_t*>&depth)[0] if depth > 0.0 else 0


cdef inline uint32_t rough_key(float length, int steps) noexcept nogil:
    """The logarithm of a length from 4 mm to 16,000 km, with 5 whole bits and `steps` more."""
    return depth_key(min(max(length, <float>(1.0 / 256)), <float>1.6e7)) - depth_key(1.0 / 256) >> 23 - steps


cdef inline uint32_t _every_third_bit(double cell) noexcept nogil:
    cdef uint32_t bits = <uint32_t>min(cell, 1023.0) if cell > 0.0 else 0
    bits = (bits | bits << 16) & 0x030000FF
    bits = (bits | bits << 8) & 0x0300F00F
    bits = (bits | bits << 4) & 0x030C30C3
    return (bits | bits << 2) & 0x09249249


cdef inline uint32_t morton_key(V3 point, const Box* bounds) noexcept nogil:
    """30 bits that are close for points that are close."""
    cdef V3 cell = scaled(add(sub(point, bounds.centre), bounds.half), 512.0 / largest(bounds.half))
    return _every_third_bit(cell.x) << 2 | _every_third_bit(cell.z) << 1 | _every_third_bit(cell.y)


cdef inline int last_at_most(const double* values, int count, double limit) noexcept nogil:
    """Where the last of `count` rising values that is not over `limit` stands; 0 if they all are."""
    cdef int low = 0, high = count, middle
    while high - low > 1:
        middle = (low + high) // 2
        if values[middle] <= limit:
            low = middle
        else:
            high = middle
    return low
