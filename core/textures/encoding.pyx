"""The loss of each format that a device can hold a texture in."""
from libc.math cimport fabsf
from libc.stdint cimport int16_t, int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from pyengine.core.textures.images cimport check_rgba

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError

include "etc1.pxi"
include "palettes.pxi"


cdef inline int _narrowed(int value, int top) noexcept nogil:
    return (value * top + 127) // 255


cdef inline int _restored(int level, int top) noexcept nogil:
    return (level * 255 + top // 2) // top


def quantize(const uint8_t[:, :, ::1] image not None, tuple bits not None, bint grey):
    if image.shape[2] != 4 or len(bits) != 4 or not all([0 <= each <= 8 for each in bits]):
        raise BadValueError("the image must be RGBA, with 0 to 8 bits for each channel")
    cdef uint8_t stored[4][256]
    cdef int k, value, top
    for k in range(4):
        top = (1 << bits[k]) - 1
        for value in range(256):
            stored[k][value] = _restored(_narrowed(value, top), top) if top else 255
    result = zeros("uint8", image.shape[0], image.shape[1], 4)
    cdef uint8_t[:, :, ::1] out = result
    cdef const uint8_t* texel
    cdef Py_ssize_t x, y
    with nogil:
        for y in range(image.shape[0]):
            for x in range(image.shape[1]):
                texel = &image[y, x, 0]
                value = (299 * texel[0] + 587 * texel[1] + 114 * texel[2] + 500) // 1000  # Rec. 601 luma
                for k in range(4):
                    out[y, x, k] = stored[k][value if grey and k < 3 else texel[k]]
    return result
