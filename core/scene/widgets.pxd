cimport cython
from libc.stdint cimport uint32_t

from pyengine.core.base.linear cimport V3
from pyengine.core.render.quads cimport Quads

ctypedef struct Area:
    double left, top, width, height


cdef class Widget:
    cdef Board board  # None once it is destroyed
    cdef object release
    cdef V3 offset, extent
    cdef int corner, texture
    cdef uint32_t tint
    cdef bint shown
    cdef Py_ssize_t serial

    cdef Board changing(self, bint changed)
    cdef int resize(self, value) except -1
    cdef Area area(self, Board board) noexcept
    cdef int paint(self, Board board) except -1


@cython.final
cdef class Board:
    cdef readonly dict widgets  # in the order of drawing
    cdef Widget _focus
    cdef Quads quads
    cdef object target, parse_color, check_thread
    cdef dict colors
    cdef double width, height, scale
    cdef bint stale
    cdef readonly bint repainted
    cdef Py_ssize_t made

    cdef uint32_t packed(self, color) except? 0
    cdef int rectangle(self, Area area, int texture, uint32_t color) except -1
