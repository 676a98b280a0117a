cimport cython
from libc.stdint cimport int64_t

from pyengine.core.render.quads cimport Quads


@cython.final
cdef class Typeface:
    cdef const int64_t[::1] codes, pairs
    cdef const float[:, ::1] glyphs
    cdef const float[::1] kerning
    cdef readonly float line_height
    cdef float tab

    cdef bint sets_as_typed(self, str text) noexcept
    cdef float _write_line(self, str line, float x, float y, Quads letters) except? -1.0
    cdef int lay_out(self, str text, float align, Quads letters, float* width, float* height) except -1
