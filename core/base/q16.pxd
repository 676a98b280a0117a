"""16.16 arithmetic. Results round to the nearest step, halves upwards, and saturate."""
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t

cdef enum:
    ONE = 1 << 16
    HALF = 1 << 15


cdef inline int32_t saturate(int64_t value) noexcept nogil:
    return <int32_t>min(max(value, <int64_t>INT32_MIN), <int64_t>INT32_MAX)


cdef inline int32_t from_double(double value) noexcept nogil:
    value = value * ONE + 0.5
    if value >= INT32_MAX:
        return INT32_MAX
    return <int32_t>value - (<int32_t>value > value) if value > INT32_MIN else INT32_MIN


cdef inline int64_t dot3(const int32_t* row, int32_t x, int32_t y, int32_t z) noexcept nogil:
    """Rounded once, at the end. Whole and fractional parts are summed apart, so nothing overflows."""
    cdef int64_t a = <int64_t>row[0] * x, b = <int64_t>row[1] * y, c = <int64_t>row[2] * z
    return (a >> 16) + (b >> 16) + (c >> 16) + (((a & 0xFFFF) + (b & 0xFFFF) + (c & 0xFFFF) + HALF) >> 16)


cdef inline int32_t dot3_in_range(const int32_t* row, int32_t x, int32_t y, int32_t z) noexcept nogil:
    """The same result where it is known to fit, in a form that compilers vectorise."""
    return <int32_t>((<int64_t>row[0] * x + <int64_t>row[1] * y + <int64_t>row[2] * z + HALF) >> 16)
