"""The texels of letters: finds their ink, and fills their outlines."""
from libc.math cimport ceil, fabs, floor, sqrt
from libc.stdint cimport uint8_t
from libc.string cimport memcmp, memcpy, memset

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError

cdef enum:
    MOST_PIECES = 64  # of a curve

cdef double FLATNESS = 0.03  # texels by which a straight piece may miss its curve


cdef int _check_rgba(const uint8_t[:, :, :] pixels) except -1:
    if pixels.shape[2] != 4:
        raise BadValueError("pixels need four channels")
    return 0


def ink_box(const uint8_t[:, :, :] pixels not None):
    _check_rgba(pixels)
    cdef Py_ssize_t x, y, left = pixels.shape[1], top = pixels.shape[0], right = 0, bottom = 0
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            if pixels[y, x, 3]:
                left, top, right, bottom = min(left, x), min(top, y), max(right, x + 1), y + 1
    return min(left, right), min(top, bottom), right, bottom


def is_colorless(const uint8_t[:, :, :] pixels not None):
    _check_rgba(pixels)
    cdef Py_ssize_t x, y
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            if pixels[y, x, 3] and pixels[y, x, 0] & pixels[y, x, 1] & pixels[y, x, 2] != 255:
                return False
    return True


def clear_background(uint8_t[:, :, ::1] pixels not None):
    _check_rgba(pixels)
    cdef Py_ssize_t x, y
    cdef uint8_t[4] background
    if pixels.shape[0] and pixels.shape[1]:
        memcpy(background, &pixels[0, 0, 0], 4)
    for y in range(pixels.shape[0]):
        for x in range(pixels.shape[1]):
            if not memcmp(&pixels[y, x, 0], background, 4):
                memset(&pixels[y, x, 0], 0, 4)


def fill_outline(const double[:, ::1] curves not None, double scale, double left, double top,
                 float[:, ::1] areas not None, uint8_t[:, ::1] ink not None):
    if curves.shape[1] != 8 or (areas.shape[0], areas.shape[1]) != (ink.shape[0], ink.shape[1] + 1):
        raise BadValueError("a curve needs four points, and the areas one column more than the ink")
    cdef double[4] xs, ys
    cdef double covered
    cdef Py_ssize_t i, k
    for i in range(curves.shape[0]):
        for k in range(4):
            xs[k], ys[k] = curves[i, 2 * k] * scale - left, -curves[i, 2 * k + 1] * scale - top
        _add_curve(areas, xs, ys)
    for i in range(ink.shape[0]):
        covered = 0.0
        for k in range(ink.shape[1]):
            covered += areas[i, k]
            ink[i, k] = <uint8_t>(255 * fabs(covered) + 0.5) if fabs(covered) < 1 else 255


cdef inline double _bezier(const double* p, double t) noexcept:
    cdef double u = 1 - t
    return u * u * (u * p[0] + 3 * t * p[1]) + t * t * (3 * u * p[2] + t * p[3])


cdef inline double _bend(const double* p) noexcept:
    return max(fabs(p[0] - 2 * p[1] + p[2]), fabs(p[1] - 2 * p[2] + p[3]))


cdef inline double _within(double value, double high) noexcept:
    """From 0, which NaN becomes too."""
    return min(value, high) if value > 0 else 0.0


cdef void _add_curve(float[:, ::1] areas, const double* xs, const double* ys) noexcept:
    cdef int i, pieces = 1 + <int>_within(sqrt(0.75 * (_bend(xs) + _bend(ys)) / FLATNESS), MOST_PIECES)
    cdef double x0, y0, x1 = xs[0], y1 = ys[0]
    for i in range(1, pieces + 1):
        x0, y0, x1, y1 = x1, y1, _bezier(xs, <double>i / pieces), _bezier(ys, <double>i / pieces)
        if y0 < y1:
            _add_edge(areas, x0, y0, x1, y1, 1.0)
        elif y0 > y1:
            _add_edge(areas, x1, y1, x0, y0, -1.0)


cdef void _add_edge(float[:, ::1] areas, double x0, double y0, double x1, double y1, double sign) noexcept:
    """Each texel gets by how much more of it lies right of the edge than of the texel before."""
    cdef Py_ssize_t row, column, width = areas.shape[1] - 1, height = areas.shape[0]
    cdef double slope = (x1 - x0) / (y1 - y0), above, below, first, last, start, end, rise, middle
    for row in range(<Py_ssize_t>_within(y0, height), <Py_ssize_t>ceil(_within(y1, height))):
        above, below = max(y0, <double>row), min(y1, row + 1.0)
        first, last = _within(x0 + (above - y0) * slope, width), _within(x0 + (below - y0) * slope, width)
        first, last = min(first, last), max(first, last)
        for column in range(<Py_ssize_t>first, min(<Py_ssize_t>floor(last) + 1, width)):
            start, end = max(first, <double>column), min(last, column + 1.0)
            rise = sign * (below - above) * ((end - start) / (last - first) if last > first else 1.0)
            middle = (start + end) / 2 - column
            areas[row, column] += rise * (1 - middle)
            areas[row, column + 1] += rise * middle


def stroked(const uint8_t[:, :] dots not None, int scale, double radius):
    if not (0 < scale <= 16 and 0.0 < radius <= 2.0 and max(dots.shape[0], dots.shape[1]) * scale <= 8192):
        raise BadValueError("strokes need a scale up to 16, a radius up to 2, and a small picture")
    result = zeros("uint8", dots.shape[0] * scale, dots.shape[1] * scale)
    cdef uint8_t[:, ::1] ink = result
    cdef int x, y, k, across, down
    for y in range(dots.shape[0]):
        for x in range(dots.shape[1]):
            for k in range(5 if dots[y, x] else 0):  # to itself, and to the four neighbours that come after it
                across, down = (k + 1) % 3 - 1, (k + 1) // 3
                if _is_set(dots, x + across, y + down) and not (
                        across and down and _is_set(dots, x + across, y) != _is_set(dots, x, y + down)):
                    _add_stroke(ink, (x + 0.5) * scale, (y + 0.5) * scale, across * scale, down * scale, radius * scale)
    return result


cdef inline bint _is_set(const uint8_t[:, :] dots, int x, int y) noexcept:
    return 0 <= x < dots.shape[1] and y < dots.shape[0] and dots[y, x] != 0


cdef void _add_stroke(uint8_t[:, ::1] ink, double x0, double y0, double across, double down, double radius) noexcept:
    cdef double x, y, share, length = max(across * across + down * down, 1.0), reach = radius + 1.0
    cdef int row, column
    for row in range(<int>_within(y0 - reach, ink.shape[0]), <int>_within(y0 + down + reach, ink.shape[0])):
        for column in range(<int>_within(x0 + min(across, 0.0) - reach, ink.shape[1]),
                            <int>_within(x0 + max(across, 0.0) + reach, ink.shape[1])):
            x, y = column + 0.5 - x0, row + 0.5 - y0
            share = _within((x * across + y * down) / length, 1.0)
            x, y = x - across * share, y - down * share
            ink[row, column] = max(ink[row, column], <uint8_t>(255 * _within(radius + 0.5 - sqrt(x * x + y * y), 1.0)))
