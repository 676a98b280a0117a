"""Sine, cosine, arctangent and exponential from +, -, * and / alone, so every CPU gives the same bits.

What is taken from the C library here is exact by definition.
"""
from libc.math cimport copysign, fabs, floor, fmod, ldexp, signbit, sqrt, M_PI


cdef inline double floored(double x) noexcept nogil:
    """As `floor`, which is a long call on 32-bit ARM."""
    if not fabs(x) < 2e9:
        return floor(x)
    cdef double whole = <int>x
    return x if whole == x else whole - 1.0 if whole > x else whole


cdef inline void _turned_sincos(double x, int quarter_turns, double* sine, double* cosine) noexcept nogil:
    """Taylor series for |x| <= pi / 4, then whole quarter turns."""
    cdef double square = x * x, s = 1.0, c = 1.0
    cdef int n
    for n in range(16, 0, -2):
        s = 1.0 - s * square * (1.0 / (n * (n + 1)))
        c = 1.0 - c * square * (1.0 / (n * (n - 1)))
    s *= x
    if quarter_turns & 1:
        s, c = c, 0.0 - s
    if quarter_turns & 2:
        s, c = 0.0 - s, 0.0 - c
    sine[0], cosine[0] = s, c


cdef inline void sincos_degrees(double angle, double* sine, double* cosine) noexcept nogil:
    """Exact at every multiple of 90."""
    if fabs(angle) > 1e9:
        angle = fmod(angle, 360.0)
    cdef double turns = floored(angle / 90.0 + 0.5)
    _turned_sincos((angle - 90.0 * turns) * (M_PI / 180.0), <int>turns, sine, cosine)


cdef inline void sincos_radians(double angle, double* sine, double* cosine) noexcept nogil:
    if fabs(angle) > 1e6:
        angle = fmod(angle, 2.0 * M_PI)
    cdef double turns = floored(angle * (2.0 / M_PI) + 0.5)
    # pi / 2 in two parts (Cody and Waite): the first is short enough that its product is exact.
    angle = (angle - turns * 1.5707963267341256) - turns * 6.077100506506192e-11
    _turned_sincos(angle, <int>turns, sine, cosine)


cdef inline double atan2_radians(double y, double x) noexcept nogil:
    cdef double small = min(fabs(x), fabs(y)), large = max(fabs(x), fabs(y))
    cdef double t = small / large if large > 0.0 else 0.0, angle = 0.0
    cdef int n, _
    for _ in range(2):  # halve the angle twice, so that the series is short
        t /= 1.0 + sqrt(1.0 + t * t)
    for n in range(23, 0, -2):
        angle = 1.0 / n - angle * t * t
    angle = M_PI / 4.0 if small == large and large > 0.0 else 4.0 * t * angle
    if fabs(y) > fabs(x):
        angle = M_PI / 2.0 - angle
    return copysign(M_PI - angle if signbit(x) else angle, y)


cdef inline double atan2_degrees(double y, double x) noexcept nogil:
    return atan2_radians(y, x) * (180.0 / M_PI)


cdef inline double exponential(double x) noexcept nogil:
    x = min(max(x, -1000.0), 1000.0)
    cdef double doublings = floor(x * 1.4426950408889634 + 0.5), total = 1.0
    cdef int n
    x = (x - doublings * 0.6931471803691238) - doublings * 1.9082149292705877e-10  # ln 2 in two parts
    for n in range(14, 0, -1):
        total = 1.0 + total * x * (1.0 / n)
    return ldexp(total, <int>doublings)
