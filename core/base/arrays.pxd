cimport cython

cdef enum:
    MOST_AXES = 4

ctypedef struct Strided:
    char* data
    int type, axes
    Py_ssize_t shape[MOST_AXES]
    Py_ssize_t strides[MOST_AXES]


@cython.final
@cython.no_gc
cdef class Array:
    cdef Strided at
    cdef object owner  # of the memory, unless it is this array's own
    cdef readonly bint readonly

    cdef Array _view(self, const Strided* part)
    cdef Strided _select(self, key) except *
    cdef double _extreme(self, double sign) except? 0
