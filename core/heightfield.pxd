cimport cython

from pyengine.core.linear cimport V3

ctypedef struct Facet:  # the triangle under a point
    double* corners[3]  # their heights
    double weights[3]
    V3 normal  # of any length


@cython.final
cdef class Heightfield:
    cdef readonly object heights
    cdef double* points
    cdef int rows, columns
    cdef double west, north, step_x, step_z

    cdef Facet facet(self, double x, double z) noexcept nogil
    cdef double height(self, double x, double z) noexcept nogil
    cdef V3 point(self, int row, int column) noexcept nogil
