cimport cython

from pyengine.core.base.linear cimport V3

ctypedef struct Facet:  # the triangle under a point
    double* corners[3]  # their heights
    double weights[3]
    V3 normal  # of any length


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    """Not-a-number gives `low`."""
    return min(value, high) if value > low else low


cdef inline double smoothstep(double t) noexcept nogil:
    t = clamp(t, 0.0, 1.0)
    return t * t * (3.0 - 2.0 * t)


@cython.final
cdef class Heightfield:
    cdef readonly object heights
    cdef double* points
    cdef int rows, columns
    cdef double west, north, step_x, step_z

    cdef Facet facet(self, double x, double z) noexcept nogil
    cdef double height(self, double x, double z) noexcept nogil
    cdef V3 point(self, int row, int column) noexcept nogil
