"""Lays a texture out as the kernels sample it: see `TextureData`."""
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy

from pyengine.core.render.canvas cimport REPEAT, TextureData, level_row
from pyengine.core.render.drawing cimport WHITE


cdef inline Py_ssize_t texel_count(const TextureData* texture) noexcept nogil:
    cdef int last = texture.levels - 1
    return <Py_ssize_t>(texture.width + 2) * (level_row(texture.height, last) + (texture.height >> last) + 2)


cdef inline int _within(int at, int side, int wrap) noexcept nogil:
    """For a place at most one texel outside, where clamping and mirroring agree."""
    return (at + side) % side if wrap == REPEAT else min(max(at, 0), side - 1)


cdef inline void copy_with_border(const TextureData* texture, int level, const int32_t* image,
                                  int32_t* out) noexcept nogil:
    cdef const int32_t* row
    cdef int y, width = texture.width >> level, height = texture.height >> level
    out += texture.base + level_row(texture.height, level) * (texture.width + 2)
    for y in range(-1, height + 1):
        row = image + _within(y, height, texture.wrap_v) * width
        memcpy(out + 1, row, 4 * width)
        out[0], out[width + 1] = row[_within(-1, width, texture.wrap_u)], row[_within(width, width, texture.wrap_u)]
        out += texture.width + 2


cdef inline bint is_white(const TextureData* texture, const int32_t* texels) noexcept nogil:
    cdef const int32_t* row
    cdef int32_t texel, common = WHITE
    cdef int level, y
    for level in range(texture.levels):
        for y in range((texture.height >> level) + 2):
            row = texels + texture.base + (level_row(texture.height, level) + y) * (texture.width + 2)
            for texel in row[:(texture.width >> level) + 2]:
                common &= texel
    return common | -0x1000000 == WHITE


cdef inline void add_squares(TextureData* texture, int32_t* texels) noexcept nogil:
    cdef const uint8_t* alpha = <const uint8_t*>(texels + texture.base) + 3
    cdef int i, below = texture.width + 2
    for i in range(texture.size - below - 1):
        texels[texture.base + texture.size + i] = (alpha[4 * i] << 24 | alpha[4 * (i + 1)] << 16
                                                   | alpha[4 * (i + below)] << 8 | alpha[4 * (i + below + 1)])
    texture.squares, texture.size = texture.size, 2 * texture.size
