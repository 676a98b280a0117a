# From texture coordinates to texels.
#
# u and v are the two 16-bit halves of a lane, as fractions of the texture. That repeats a texture of
# any size for free, and no input, NaN included, can address anything outside it.
from libc.stdint cimport int32_t

from pyengine.core.render.canvas cimport CLAMP, MIRROR, TextureData
from pyengine.core.base.wide cimport *

cdef enum:
    EXPONENT_ONE = 127 << 23
    EXPONENT_BITS = -(1 << 23)

ctypedef struct Level:
    vi size  # width and height, as halves
    vi first_row  # in the high half


cdef inline vi wrapped(vf place, int wrap) noexcept nogil:
    """One coordinate, from 65536ths. Bit 16 is set in every other copy of the texture."""
    if wrap == CLAMP:
        place = minf(maxf(place, splat(0.0)), splat(65535.0))
    cdef vi whole = rounded(place)
    if wrap == MIRROR:
        whole ^= whole << 15 >> 31
    return whole


cdef inline Level top_level(const TextureData* texture) noexcept nogil:
    cdef Level top
    top.size, top.first_row = splati(texture.width | texture.height << 16), splati(0)
    return top


cdef inline Level nearest_level(const TextureData* texture, vf twice_texels_per_pixel) noexcept nogil:
    """The level whose texels are closest to a pixel in area. It is kept where a float keeps its exponent,
    so that one subtraction halves a side that many times."""
    cdef vi level = (as_int(twice_texels_per_pixel) - EXPONENT_ONE) >> 1 & EXPONENT_BITS
    level = mini(maxi(level, splati(0)), splati((texture.levels - 1) << 23))
    cdef vi width = truncated(as_float(as_int(splat(texture.width)) - level))
    cdef vi height = truncated(as_float(as_int(splat(texture.height)) - level))
    cdef Level found
    found.size = width | height << 16
    found.first_row = (texture.height - height + (level >> 23)) << 17
    return found


cdef inline vi texel_offset(const TextureData* texture, vi xy) noexcept nogil:
    return dot16(xy, splati(1 | (texture.width + 2) << 16))


cdef inline vi nearest_address(const TextureData* texture, Level level, vi uv) noexcept nogil:
    cdef int32_t inside_border = texture.base + texture.width + 3
    return texel_offset(texture, mulhi16(uv, level.size) + level.first_row) + inside_border


cdef inline vi corner_address(const TextureData* texture, Level level, vi uv, vi* shares) noexcept nogil:
    """The top left of the four texels that a filter mixes. The halves of `shares` are the right's and the bottom's."""
    cdef vi within = mullo16(uv, level.size)
    cdef vi xy = mulhi16(uv, level.size) + level.first_row + (within >> 15 & 0x00010001)
    shares[0] = high_bytes(within) ^ 0x00800080
    return texel_offset(texture, xy) + texture.base


cdef inline vi bilinear(const int32_t* texels, vi corner, vi pitch, vi across, vi down) noexcept nogil:
    cdef vi above[2]
    cdef vi below[2]
    gather_pairs(texels, corner, above)
    gather_pairs(texels, corner + pitch, below)
    return mix_corners(above, below, across, down)
