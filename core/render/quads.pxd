cimport cython

from pyengine.core.render.drawing cimport Quad


@cython.final
cdef class Quads:
    cdef Quad* items
    cdef readonly int count
    cdef int room

    cdef int _append(self, Quad quad) except -1 nogil
