# Arithmetic on packed colours, two channels at a time.
from pyengine.core.drawing cimport Atmosphere
from pyengine.core.wide cimport *


cdef inline vi low_bytes(vi color) noexcept nogil:
    return color & 0x00FF00FF


cdef inline vf channel(vi color, int index) noexcept nogil:
    return to_float(color >> 8 * index & 255)


cdef inline vi over_255(vi halves) noexcept nogil:
    """Exactly rounded."""
    return mulhi16(halves + 0x00800080, splati(0x01010101))


cdef inline vi modulate(vi a, vi b) noexcept nogil:
    return over_255(mullo16(low_bytes(a), low_bytes(b))) | over_255(mullo16(high_bytes(a), high_bytes(b))) << 8


cdef inline vi mix(vi a, vi b, vi share) noexcept nogil:
    """`share` is b's, from 0 to 256."""
    cdef vi of_b = share | share << 16, of_a = 0x01000100 - of_b
    cdef vi low = mullo16(low_bytes(a), of_a) + mullo16(low_bytes(b), of_b) + 0x00800080
    cdef vi high = mullo16(high_bytes(a), of_a) + mullo16(high_bytes(b), of_b) + 0x00800080
    return high_bytes(low) | high & ~0x00FF00FF


cdef inline vi opacity(vi color) noexcept nogil:
    """Alpha as a share from 0 to 256."""
    return (color >> 24 & 255) - (color >> 31)


cdef inline vi fog_share(const Atmosphere* air, vf depth) noexcept nogil:
    cdef vf share = (depth - air.fog_start) * air.fog_rate
    return rounded(minf(maxf(share, splat(0.0)), splat(1.0)) * splat(256.0))
