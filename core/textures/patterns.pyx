"""Paints the textures that the engine makes for itself."""
from libc.math cimport fabs, floor, rint
from libc.stdint cimport uint8_t

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError

ctypedef double (*Cover)(double xx, double yy, double lump) noexcept nogil  # given the squares of x and y


cdef double _puff(double xx, double yy, double lump) noexcept nogil:
    cdef double inside = max(1 - (xx + yy), 0)
    return inside * (inside + 1.5 * lump - 0.3)


cdef double _drop(double xx, double yy, double lump) noexcept nogil:
    cdef double inside = max(1 - (xx + yy), 0)
    return 1.8 * (inside * inside)


cdef double _star(double xx, double yy, double lump) noexcept nogil:
    return max(1 - xx - yy, 0) * 1.6 / (1 + 4 * (xx + yy) + 300 * xx * yy)


cdef double _blob(double xx, double yy, double lump) noexcept nogil:
    cdef double inside = max(1 - xx * xx - yy * yy, 0)
    return 1.5 * (inside * inside)


cdef inline uint8_t _byte(double share) noexcept nogil:
    return <uint8_t>rint(255 * min(share, 1.0)) if share > 0.0 else 0


cdef object _sprite(Cover cover, int side, const double[:, ::1] lumps):
    """x and y are 1 at the outermost texels."""
    if not 2 <= side <= 1024:
        raise BadValueError(f"a sprite's side cannot be {side}")
    result = zeros("uint8", side, side, 4)
    cdef uint8_t[:, :, ::1] out = result
    cdef double x, y, lump, step = 2.0 / (side - 1)
    cdef int row, column
    for row in range(side):
        for column in range(side):
            x, y, lump = column * step - 1, row * step - 1, 1.0 if lumps is None else lumps[row, column]
            out[row, column, 0] = out[row, column, 1] = out[row, column, 2] = _byte(0.7 + 0.3 * lump)
            out[row, column, 3] = _byte(cover(x * x, y * y, lump))
    return result


def puff(const double[:, ::1] lumps not None):
    if lumps.shape[0] != lumps.shape[1]:
        raise BadValueError("the lumps must be square")
    return _sprite(_puff, lumps.shape[0], lumps)


def drop(int side):
    return _sprite(_drop, side, None)


def star(int side):
    return _sprite(_star, side, None)


def blob(int side):
    return _sprite(_blob, side, None)


cdef inline int _wear(double lanes) noexcept nogil:
    """How much tyres have darkened the road, so many lanes from its edge."""
    return <int>max(7 - fabs(fabs(lanes - floor(lanes) - 0.5) - 0.2) * 40, 0)


def grained(const uint8_t[:, ::1] stripes not None, const uint8_t[:, ::1] grain not None, uint8_t roughness,
            const uint8_t[:, ::1] eighths not None, int lanes):
    cdef Py_ssize_t x, y, k, height = grain.shape[0], width = grain.shape[1]
    if not stripes.shape[0] or stripes.shape[1] != 4 or (eighths.shape[0], eighths.shape[1]) != (height, width):
        raise BadValueError("this needs RGBA stripes, and as many eighths as grains")
    result = zeros("uint8", height, width, 4)
    cdef uint8_t[:, :, ::1] out = result
    cdef const uint8_t* color
    cdef int change
    for y in range(height):
        color = &stripes[y * stripes.shape[0] // height, 0]
        for x in range(width):
            change = ((grain[y, x] - 128) * roughness >> 8) - _wear((x + 0.5) * lanes / width)
            for k in range(3):
                out[y, x, k] = min(max((color[k] + change) * eighths[y, x] // 8, 0), 255)
            out[y, x, 3] = color[3]
    return result


def outlined(const uint8_t[:, ::1] ink not None, color, outline):
    cdef uint8_t[4] inner = color
    cdef uint8_t[4] outer = outline
    cdef Py_ssize_t x, y, row, column, k, height = ink.shape[0], width = ink.shape[1]
    result = zeros("uint8", height, width, 4)
    cdef uint8_t[:, :, ::1] out = result
    for y in range(height):
        for x in range(width):
            if not ink[y, x]:
                continue
            for row in range(max(y - 1, 0), min(y + 2, height)):
                for column in range(max(x - 1, 0), min(x + 2, width)):
                    for k in range(4):
                        out[row, column, k] = inner[k] if ink[row, column] else outer[k]
    return result
