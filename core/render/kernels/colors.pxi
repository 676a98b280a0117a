# Arithmetic on packed colours, two channels at a time.
from libc.stdint cimport int32_t

from pyengine.core.render.drawing cimport Atmosphere
from pyengine.core.base.wide cimport *

# The console's dither, plus 4.
cdef int32_t[16] DITHER = [0, 4, 1, 5, 6, 2, 7, 3, 1, 5, 0, 4, 7, 3, 6, 2]


cdef inline vi low_bytes(vi color) noexcept nogil:
    return color & 0x00FF00FF


cdef inline vf channel(vi color, int index) noexcept nogil:
    return to_float(color >> 8 * index & 255)


cdef inline vi mix(vi a, vi b, vi share) noexcept nogil:
    """`share` is b's, from 0 to 256."""
    cdef vi shares = join16(share, share)
    return mix16(low_bytes(a), low_bytes(b), shares) | mix16(high_bytes(a), high_bytes(b), shares) << 8


cdef inline vi opacity(vi color) noexcept nogil:
    """Alpha as a share from 0 to 256."""
    return (color >> 24 & 255) - (color >> 31)


cdef inline vi subtract_bytes(vi a, vi b) noexcept nogil:
    return ~add_bytes(~a, b)


cdef inline vi dithered(vi color, int x, int y) noexcept nogil:
    cdef vi noise = load_block(&DITHER[4 * (y & 3) + (x & 3)], 4) * 0x010101
    return subtract_bytes(add_bytes(color, noise), splati(0x040404))


cdef inline vi fifteen_bits(vi color) noexcept nogil:
    """Five bits a channel, widened again so that 31 is 255."""
    return color & 0xF8F8F8 | color >> 5 & 0x070707


cdef inline vi in_fog(const Atmosphere* air, vf q) noexcept nogil:
    return less(q * air.clear_depth, splat(1.0))


cdef inline vi fog_share(const Atmosphere* air, vf depth) noexcept nogil:
    if air.flat_far:  # it is 1 / nearness, which is not the depth itself
        depth = (splat(2.0) - splat(air.flat_far) / depth) * air.flat_far
    cdef vf share = (depth - air.fog_start) * air.fog_rate
    return rounded(minf(maxf(share, splat(0.0)), splat(1.0)) * splat(256.0))
