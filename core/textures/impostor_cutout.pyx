"""Cuts a picture out from its background, for impostors."""
from libc.stdint cimport int64_t, uint8_t

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError


def cut_out(const uint8_t[:, :, ::1] on_black not None, const uint8_t[:, :, ::1] on_white not None):
    cdef int rows = on_black.shape[0] // 2, columns = on_black.shape[1] // 2, row, column, y, x, k
    for k in range(3):
        if on_black.shape[k] != on_white.shape[k] or on_black.shape[2] != 3:
            raise BadValueError("a cut-out needs two RGB pictures of one size")
    result = zeros("uint8", rows, columns, 4)
    cdef uint8_t[:, :, ::1] out = result
    cdef int[4] total
    for row in range(rows):
        for column in range(columns):
            total[:] = [0, 0, 0, 0]
            for y in range(2 * row, 2 * row + 2):
                for x in range(2 * column, 2 * column + 2):
                    for k in range(3):  # on black, a colour comes multiplied by its cover
                        total[k] += on_black[y, x, k]
                    total[3] += 255 - max(on_white[y, x, 1] - on_black[y, x, 1], 0)
            if total[3] >= 2 * 255:
                for k in range(3):
                    out[row, column, k] = min((255 * total[k] + total[3] // 2) // total[3], 255)
                out[row, column, 3] = 255
    return result


def bleed(uint8_t[:, :, ::1] image not None):
    if image.shape[2] != 4:
        raise BadValueError("the image must be RGBA")
    cdef int rows = image.shape[0], columns = image.shape[1], row, column, y, x, k, count
    cdef int[3] total
    cdef int64_t[3] overall = [0, 0, 0]
    cdef int64_t solid = 0
    for row in range(rows):
        for column in range(columns):
            if image[row, column, 3]:
                solid += 1
                for k in range(3):
                    overall[k] += image[row, column, k]
    for row in range(rows):
        for column in range(columns):
            if image[row, column, 3]:
                continue
            total[:], count = [0, 0, 0], 0
            for y in range(max(row - 1, 0), min(row + 2, rows)):
                for x in range(max(column - 1, 0), min(column + 2, columns)):
                    if image[y, x, 3]:
                        count += 1
                        for k in range(3):
                            total[k] += image[y, x, k]
            for k in range(3):
                image[row, column, k] = total[k] // count if count else overall[k] // max(solid, 1)
