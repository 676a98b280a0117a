"""Per-texel work on RGBA images."""
from libc.stdint cimport uint8_t

import numpy as np

from pyengine.errors import BadValueError


cdef void _average_four(const uint8_t* above, const uint8_t* below, uint8_t* out) noexcept nogil:
    """Colour is weighed by alpha, so that what is cut out does not tint what is left."""
    cdef int k, alpha = above[3] + above[7] + below[3] + below[7]
    for k in range(3):
        if alpha:
            out[k] = (above[k] * above[3] + above[k + 4] * above[7] + below[k] * below[3]
                      + below[k + 4] * below[7] + alpha // 2) // alpha
        else:
            out[k] = (above[k] + above[k + 4] + below[k] + below[k + 4] + 2) // 4
    out[3] = (alpha + 2) // 4


def halve(const uint8_t[:, :, ::1] image not None):
    if image.shape[0] < 2 or image.shape[1] < 2 or image.shape[2] != 4:
        raise BadValueError("the image must be RGBA and at least 2 x 2")
    result = np.empty((image.shape[0] // 2, image.shape[1] // 2, 4), np.uint8)
    cdef uint8_t[:, :, ::1] out = result
    cdef Py_ssize_t x, y
    with nogil:
        for y in range(out.shape[0]):
            for x in range(out.shape[1]):
                _average_four(&image[2 * y, 2 * x, 0], &image[2 * y + 1, 2 * x, 0], &out[y, x, 0])
    return result


def quantize(const uint8_t[:, :, ::1] image not None, tuple bits not None, bint grey):
    if image.shape[2] != 4 or len(bits) != 4 or not all([0 <= each <= 8 for each in bits]):
        raise BadValueError("the image must be RGBA, with 0 to 8 bits for each channel")
    cdef uint8_t stored[4][256]
    cdef int k, value, top
    for k in range(4):
        top = (1 << bits[k]) - 1
        for value in range(256):
            stored[k][value] = ((value * top + 127) // 255 * 255 + top // 2) // top if top else 255
    result = np.empty((image.shape[0], image.shape[1], 4), np.uint8)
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
