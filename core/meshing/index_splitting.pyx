"""Splits a mesh for a GPU whose indices have few bits."""
from libc.stdint cimport int32_t

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError


def part_sizes(const int32_t[:, ::1] triangles not None, Py_ssize_t vertices, Py_ssize_t most):
    if triangles.shape[1] != 3 or most < 3:
        raise BadValueError("a triangle has three corners, and a part must have room for one")
    if not 0 <= vertices <= 1 << 28:
        raise BadValueError(f"a mesh cannot have {vertices:,} vertices")
    cdef int32_t[::1] last_part = zeros("int32", vertices)  # that used each vertex, counted from 1
    cdef int32_t a, b, c, part = 1
    cdef Py_ssize_t i, new, size = 0
    sizes = []
    for i in range(triangles.shape[0]):
        a, b, c = triangles[i, 0], triangles[i, 1], triangles[i, 2]
        if min(a, b, c) < 0 or max(a, b, c) >= vertices:
            raise BadValueError(f"triangle {i} names a vertex that is not there")
        new = (last_part[a] != part) + (last_part[b] != part and b != a) + (last_part[c] != part and c != a and c != b)
        if size + new > most:
            sizes.append(size)
            part, size, new = part + 1, 0, 1 + (b != a) + (c != a and c != b)
        last_part[a] = last_part[b] = last_part[c] = part
        size += new
    return [*sizes, size]
