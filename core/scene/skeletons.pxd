cimport cython
from libc.stdint cimport int32_t

from pyengine.core.base.linear cimport Affine, Pose

ctypedef struct Channel:
    int node, part, keys
    bint stepped, cubic
    const double* times
    const double* values  # of a cubic key: the tangent in, the value, the tangent out


@cython.final
cdef class Clip:
    cdef Channel* channels
    cdef int count, nodes_needed
    cdef list kept
    cdef readonly double duration

    cdef void sample(self, double time, Pose* poses) noexcept nogil


@cython.final
cdef class Skeleton:
    cdef const int32_t[::1] parents
    cdef const double[:, ::1] rest
    cdef int count

    cdef int check(self, Clip clip) except -1
    cdef void sample(self, Clip clip, double time, Pose* poses) noexcept nogil
    cdef void chain(self, Affine* matrices) noexcept nogil


cdef Pose blend(const Pose* a, const Pose* b, double share) noexcept nogil
