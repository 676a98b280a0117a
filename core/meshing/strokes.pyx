"""Smooth lines in a picture."""
from libc.math cimport sqrt
from libc.stdint cimport uint8_t

from pyengine.core.meshing.heightfield cimport clamp

from pyengine.errors import BadValueError


def stroke(uint8_t[:, :] ink not None, const double[:, ::1] points not None, double width):
    if points.shape[1] != 2:
        raise BadValueError("a line has rows of x and y")
    cdef Py_ssize_t i, row, column, top, bottom, left, right
    cdef double reach = width / 2.0 + 0.5, x, y, dx, dy, along, near, far
    for i in range(points.shape[0] - 1):
        dx, dy = points[i + 1, 0] - points[i, 0], points[i + 1, 1] - points[i, 1]
        top = <Py_ssize_t>clamp(points[i, 1] + min(dy, 0.0) - reach, 0.0, ink.shape[0])
        bottom = <Py_ssize_t>clamp(points[i, 1] + max(dy, 0.0) + reach + 1.0, 0.0, ink.shape[0])
        for row in range(top, bottom):
            y, near, far = row + 0.5 - points[i, 1], 0.0, dx
            if dy != 0.0:  # only a part of the segment is within reach of this row
                near, far = dx * clamp((y - reach) / dy, 0.0, 1.0), dx * clamp((y + reach) / dy, 0.0, 1.0)
            left = <Py_ssize_t>clamp(points[i, 0] + min(near, far) - reach, 0.0, ink.shape[1])
            right = <Py_ssize_t>clamp(points[i, 0] + max(near, far) + reach + 1.0, 0.0, ink.shape[1])
            for column in range(left, right):
                x = column + 0.5 - points[i, 0]
                along = clamp((x * dx + y * dy) / (dx * dx + dy * dy), 0.0, 1.0)
                ink[row, column] = max(ink[row, column], _cover(x - dx * along, y - dy * along, reach, width))


cdef inline uint8_t _cover(double x, double y, double reach, double width) noexcept nogil:
    """Of a pixel that is this far from the line's middle."""
    return <uint8_t>(255.0 * clamp(min(reach - sqrt(x * x + y * y), width), 0.0, 1.0) + 0.5)
