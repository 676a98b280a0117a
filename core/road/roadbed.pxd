cimport cython
from libc.stdint cimport uint8_t

from pyengine.core.base.linear cimport V3

ctypedef struct Spot:  # the nearest place on one step of the road, seen from above
    double along  # from 0 to 1
    double across  # metres to the right
    double beyond  # metres outside the barrier; negative inside


@cython.final
cdef class Roadbed:
    cdef tuple arrays
    cdef const V3* centres
    cdef const V3* rights
    cdef const double* walls
    cdef const uint8_t* bridged
    cdef int steps
    cdef double longest_step, widest

    cdef V3 edge(self, int section, int side, double extra) noexcept nogil
    cdef Spot spot(self, int step, V3 point) noexcept nogil
    cdef bint surface_under(self, V3 point, double* height, V3* normal) noexcept nogil
