cimport cython
from libc.stdint cimport int32_t

from pyengine.core.base.linear cimport Box, V3
from pyengine.core.collision.bounds cimport Bounds

cdef enum:
    DEEPEST_BRANCH = 80  # no tree is deeper

ctypedef struct Triangle:
    int32_t corners[3]

ctypedef struct Branch:
    Bounds bounds
    int32_t first, count  # its triangles; or, with a count of 0, the first of its two children


@cython.final
cdef class Shape:
    cdef const double[:, ::1] memory
    cdef const V3* points
    cdef int count
    cdef double radius
    cdef Box box  # around the points
    cdef bint meshed
    cdef Triangle* triangles
    cdef Branch* branches
    cdef int triangle_count, branch_count
