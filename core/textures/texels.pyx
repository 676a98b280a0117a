"""Per-texel work on RGBA images."""
from libc.math cimport ceil, fabs, floor, rint
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy, memset

from pyengine.core.textures.images cimport LONGEST_SIDE, check_rgba

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError

include "resampling.pxi"


def from_grey(const float[:, ::1] levels not None, double white, double clear):
    result = zeros("uint8", levels.shape[0], levels.shape[1], 4)
    cdef uint8_t[:, :, ::1] out = result
    cdef Py_ssize_t x, y
    cdef double share
    for y in range(levels.shape[0]):
        for x in range(levels.shape[1]):
            share = levels[y, x] / white
            memset(&out[y, x, 0], <int>rint(255 * min(share, 1.0)) if share > 0.0 else 0, 3)
            out[y, x, 3] = 0 if levels[y, x] == clear else 255
    return result


def alphas_in(const uint8_t[:, :, ::1] image not None):
    check_rgba(image)
    cdef const uint8_t* texels = &image[0, 0, 0]
    cdef uint8_t seen[256]
    cdef Py_ssize_t i
    memset(seen, 0, sizeof(seen))
    for i in range(image.shape[0] * image.shape[1]):
        seen[texels[4 * i + 3]] = 1
    return bytes([i for i in range(256) if seen[i]])


def with_alpha(const uint8_t[:, :, ::1] image not None, const uint8_t[:, :, ::1] mask not None,
               const uint8_t[::1] table not None):
    check_rgba(image)
    if (mask.shape[0], mask.shape[1], mask.shape[2], table.shape[0]) != (image.shape[0], image.shape[1], 4, 256):
        raise BadValueError("this needs two RGBA images of one size, and a table of 256 alphas")
    result = _copied(image)
    cdef uint8_t[:, :, ::1] out = result
    cdef Py_ssize_t x, y
    for y in range(image.shape[0]):
        for x in range(image.shape[1]):
            out[y, x, 3] = table[mask[y, x, 3]]
    return result


cdef object _copied(const uint8_t[:, :, ::1] image):
    result = zeros("uint8", image.shape[0], image.shape[1], 4)
    cdef uint8_t[:, :, ::1] out = result
    memcpy(&out[0, 0, 0], &image[0, 0, 0], 4 * image.shape[0] * image.shape[1])
    return result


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
    result = zeros("uint8", image.shape[0] // 2, image.shape[1] // 2, 4)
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
    check_rgba(image)
    if not 0 <= reach < 255:
        raise BadValueError("the reach must be from 0 to 254")
    result = _copied(image)
    cdef uint8_t[:, :, ::1] out = result
    cdef uint8_t[:, ::1] rings = zeros("uint8", out.shape[0], out.shape[1])  # in which each texel got its colour
    cdef Py_ssize_t x, y, column, row
    cdef int ring, n, k, weight, weights
    cdef int sums[3]
    with nogil:
        for y in range(out.shape[0]):
            for x in range(out.shape[1]):
                rings[y, x] = 0 if out[y, x, 3] else 255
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
