"""The perspective transform of the PS1's geometry unit (RTPS with sf = 1), bit for bit."""
from libc.stdint cimport int32_t, int64_t

ctypedef struct Gte:
    int32_t rotation[9]  # 4096 is 1
    int32_t translation[3]
    int32_t h  # the distance of the screen
    int32_t offset[2]  # of its middle, with 16 fractional bits


cdef inline int64_t _limited(int64_t value, int64_t low, int64_t high, bint* saturated) noexcept nogil:
    saturated[0] |= not low <= value <= high
    return min(max(value, low), high)


cdef inline int64_t _divide(int64_t h, int64_t z, bint* saturated) noexcept nogil:
    """About 65536 h / z: a seed from a table of 257, and one step of Newton's method."""
    if h >= 2 * z:
        saturated[0] = True
        return 0x1FFFF
    while z < 0x8000:
        h, z = h << 1, z << 1
    cdef int64_t seed = 257 + max(((1 << 18) // (((z - 0x7FC0) >> 7) + 256) + 1 >> 1) - 257, 0)
    cdef int64_t reciprocal = (((0x2000080 - z * seed) >> 8) * seed + 128) >> 8
    return min((h * reciprocal + 0x8000) >> 16, 0x1FFFF)


cdef inline bint gte_transform(const Gte* gte, const int32_t* vertex, int32_t* out) noexcept nogil:
    """Writes screen x, y and z. Returns whether anything was out of range, and so was clamped."""
    cdef int64_t view[3]
    cdef bint saturated = False
    cdef int row, k
    for row in range(3):
        view[row] = <int64_t>gte.translation[row] * 4096
        for k in range(3):
            view[row] += <int64_t>gte.rotation[3 * row + k] * vertex[k]
        view[row] = <int32_t>(view[row] >> 12)  # the accumulator has 44 bits
    out[2] = <int32_t>_limited(view[2], 0, 65535, &saturated)
    cdef int64_t scale = _divide(gte.h, out[2], &saturated)
    for k in range(2):
        view[k] = (gte.offset[k] + scale * _limited(view[k], -32768, 32767, &saturated)) >> 16
        out[k] = <int32_t>_limited(view[k], -1024, 1023, &saturated)
    return saturated
