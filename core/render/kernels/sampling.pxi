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
    vi corner  # the address of its border's first texel


cdef inline void set_sampler(Sampler* sampler, const TextureData* texture) noexcept nogil:
    sampler.size, sampler.pitch = splati(texture.width | texture.height << 16), splati(texture.width + 2)
    sampler.steps, sampler.base = splati(1 | (texture.width + 2) << 16), splati(texture.base)
    sampler.width, sampler.height = splat(texture.width), splat(texture.height)
    sampler.last_level = splati((texture.levels - 1) << 23)


cdef inline vi wrapped(vf place, int wrap) noexcept nogil:
    """One coordinate, from 65536ths. Bit 16 is set in every other copy of the texture."""
    if wrap == CLAMP:
        place = minf(maxf(place, splat(0.0)), splat(65535.0))
    cdef vi whole = rounded(place)
    if wrap == MIRROR:
        whole ^= whole << 15 >> 31
    return whole


cdef inline Level top_level(const Sampler* sampler) noexcept nogil:
    cdef Level top
    top.size, top.corner = sampler.size, sampler.base
    return top


cdef inline vi level_for(const Sampler* sampler, vf density, vf depth) noexcept nogil:
    """The level whose texels are closest to a pixel in area. It is kept where a float keeps its exponent,
    so that one subtraction halves a side that many times."""
    cdef vi level = (as_int(density * depth * (depth * depth)) - EXPONENT_ONE) >> 1 & EXPONENT_BITS
    return mini(maxi(level, splati(0)), sampler.last_level)


cdef inline Level level_at(const Sampler* sampler, vi level) noexcept nogil:
    cdef vi height = truncated(as_float(as_int(sampler.height) - level)) << 16
    cdef Level found
    found.size = truncated(as_float(as_int(sampler.width) - level)) | height
    found.corner = sampler.base + dot16((sampler.size & -0x10000) - height + (level >> 7) << 1, sampler.steps)
    return found


cdef inline vi nearest_address(const Sampler* sampler, Level level, vi uv) noexcept nogil:
    return dot16(mulhi16(uv, level.size) + 0x00010001, sampler.steps) + level.corner


cdef inline vi corner_address(const Sampler* sampler, Level level, vi uv, vi* shares) noexcept nogil:
    """The top left of the four texels that a filter mixes. The halves of `shares` are the right's and the bottom's."""
    cdef vi within = mullo16(uv, level.size)
    shares[0] = high_bytes(within) ^ 0x00800080
    return dot16(mulhi16(uv, level.size) + high_bits(within), sampler.steps) + level.corner


cdef inline vi bilinear(const int32_t* texels, vi corner, vi pitch, vi across, vi down) noexcept nogil:
    cdef vi above[2]
    cdef vi below[2]
    gather_pairs(texels, corner, above)
    gather_pairs(texels, corner + pitch, below)
    return mix_corners(above, below, across, down)


cdef inline vi filtered_alpha(vi square, vi shares) noexcept nogil:
    """From the alphas of four texels: see `TextureData.squares`."""
    cdef vi rows = mix16(high_bytes(square), low_bytes(square), join16(shares, shares))
    return mix16(rows, rows << 16, shares) << 8 | 0xFFFFFF


cdef inline bint fetch(const int32_t* texels, const TextureData* texture, vi address, vi shares, vi seen, int mode,
                       vi* texel) noexcept nogil:
    """False if there is nothing to draw: most of a glyph, a cloud or a leaf's quad is clear."""
    cdef vi above[2]
    cdef vi below[2]
    cdef vi alphas
    if mode & ALPHA_ONLY:
        alphas = gather(texels + texture.squares, address)
    elif mode & BILINEAR:
        gather_pairs(texels, address, above)
        gather_pairs(texels + (texture.width + 2), address, below)
        alphas = (above[0] | above[1] | below[0] | below[1]) >> 24
    else:
        texel[0] = gather(texels, address)
        alphas = texel[0] >> 24
    if mode & USES_ALPHA and not mode & FIFTEEN_BITS and not any_sign(seen & ~equali(alphas, splati(0))):
        return False
    if mode & ALPHA_ONLY:
        texel[0] = filtered_alpha(alphas, shares)
    elif mode & BILINEAR:
        texel[0] = mix_corners(above, below, shares, shares >> 16)
    return True
