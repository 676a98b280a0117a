"""Per-texel work on RGBA images."""
from libc.math cimport floor
from libc.stdint cimport int32_t, int64_t, uint8_t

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


cdef inline Py_ssize_t _beside(Py_ssize_t at, Py_ssize_t side, bint repeats) noexcept nogil:
    if 0 <= at < side:
        return at
    return side - 1 if (at < 0) == repeats else 0


def bleed(const uint8_t[:, :, ::1] image not None, int reach, bint repeats_across, bint repeats_down):
    if image.shape[2] != 4 or not 0 <= reach < 255:
        raise BadValueError("the image must be RGBA, and the reach from 0 to 254")
    result = np.array(image)
    cdef uint8_t[:, :, ::1] out = result
    # The ring in which each texel got its colour.
    cdef uint8_t[:, ::1] rings = np.where(result[..., 3], np.uint8(0), np.uint8(255))
    cdef Py_ssize_t x, y, column, row
    cdef int ring, n, k, weight, weights
    cdef int sums[3]
    with nogil:
        for ring in range(1, reach + 1):
            for y in range(out.shape[0]):
                for x in range(out.shape[1]):
                    if rings[y, x] < ring:
                        continue
                    weights = sums[0] = sums[1] = sums[2] = 0
                    for n in range(9):
                        row = _beside(y + n // 3 - 1, out.shape[0], repeats_down)
                        column = _beside(x + n % 3 - 1, out.shape[1], repeats_across)
                        if rings[row, column] < ring:
                            weight = max(out[row, column, 3], 1) * (4 if n & 1 else 1)  # corners count for less
                            weights += weight
                            for k in range(3):
                                sums[k] += weight * out[row, column, k]
                    if weights:
                        rings[y, x] = ring
                        for k in range(3):
                            out[y, x, k] = (sums[k] + weights // 2) // weights
    return result


def keeps_to_solid(const uint8_t[:, :, ::1] image not None, const float[:, ::1] uvs not None,
                   const int32_t[:, ::1] triangles not None):
    if not (image.shape[0] and image.shape[1]) or image.shape[2] != 4 or uvs.shape[1] != 2 or triangles.shape[1] != 3:
        raise BadValueError("this needs an RGBA image, UVs of two numbers and triangles of three")
    cdef int64_t patience = 16 * (<int64_t>image.shape[0] * image.shape[1] + triangles.shape[0])
    cdef Py_ssize_t first[2]
    cdef Py_ssize_t end[2]
    cdef Py_ssize_t i, x, y, side
    cdef float low, high, value
    cdef int axis, k
    for i in range(triangles.shape[0]):
        for axis in range(2):
            low, high, side = 1.0, 0.0, image.shape[1 - axis]
            for k in range(3):
                if not 0 <= triangles[i, k] < uvs.shape[0]:
                    raise BadValueError(f"a triangle uses vertex {triangles[i, k]}, which has no UV")
                value = uvs[triangles[i, k], axis]
                if not 0.0 <= value <= 1.0:
                    return False
                low, high = min(low, value), max(high, value)
            first[axis] = min(<Py_ssize_t>floor(low * side), side - 1)
            end[axis] = min(<Py_ssize_t>floor(high * side) + 1, side)
        patience -= (end[0] - first[0]) * (end[1] - first[1])
        if patience < 0:
            return False
        for y in range(first[1], end[1]):
            for x in range(first[0], end[0]):
                if image[y, x, 3] != 255:
                    return False
    return True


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


cdef int[16] _ETC1_STEPS = [2, 8, 5, 17, 9, 29, 13, 42, 18, 60, 24, 80, 33, 106, 47, 183]  # small and large


cdef inline int _etc1_base(const uint8_t* block, int channel, int half) noexcept nogil:
    """Two colours of 4 bits, or one of 5 bits and a signed difference of 3."""
    cdef int value = block[channel]
    if not block[3] & 2:
        return 17 * (value & 15 if half else value >> 4)
    value = ((value >> 3) + half * ((value & 3) - (value & 4))) & 31
    return value << 3 | value >> 2


cdef void _decode_etc1_block(const uint8_t* block, uint8_t* out, Py_ssize_t row_bytes) noexcept nogil:
    cdef int negated = block[4] << 8 | block[5], large = block[6] << 8 | block[7]
    cdef int n, k, x, y, half, step
    cdef uint8_t* texel
    for n in range(16):
        x, y = n >> 2, n & 3
        half = (y if block[3] & 1 else x) >> 1
        step = _ETC1_STEPS[2 * (block[3] >> (2 if half else 5) & 7) + (large >> n & 1)]
        if negated >> n & 1:
            step = -step
        texel = out + y * row_bytes + 4 * x
        for k in range(3):
            texel[k] = min(max(_etc1_base(block, k, half) + step, 0), 255)
        texel[3] = 255


def decode_etc1(const uint8_t[::1] blocks not None, Py_ssize_t width, Py_ssize_t height):
    if not (0 < width <= 65536 and 0 < height <= 65536) or (width | height) & 3:
        raise BadValueError(f"the sides of an ETC1 image must be multiples of 4, got {width} x {height}")
    if blocks.shape[0] != width // 2 * height:
        raise BadValueError(f"a {width} x {height} ETC1 image has {width // 2 * height} bytes, got {blocks.shape[0]}")
    result = np.empty((height, width, 4), np.uint8)
    cdef uint8_t[:, :, ::1] out = result
    cdef Py_ssize_t i, across = width // 4
    with nogil:
        for i in range(blocks.shape[0] // 8):
            _decode_etc1_block(&blocks[8 * i], &out[i // across * 4, i % across * 4, 0], 4 * width)
    return result
