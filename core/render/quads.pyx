"""A list of 2D rectangles: sprites, panels and the letters of a text."""
cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from pyengine.core.base.memory cimport reserve
from pyengine.core.render.drawing cimport Quad

from pyengine.errors import BadValueError


@cython.final
cdef class Quads:
    def __dealloc__(self):
        free(self.items)

    cdef int _append(self, Quad quad) except -1 nogil:
        reserve(&self.items, &self.room, self.count + 1, sizeof(Quad))
        self.items[self.count] = quad
        self.count += 1
        return 0

    def clear(self):
        self.count = 0

    def add(self, float x, float y, float width, float height, int texture, tuple uvs, uint32_t color):
        cdef float u0, v0, u1, v1
        u0, v0, u1, v1 = uvs
        self._append(Quad(x, y, x + width, y + height, u0, v0, u1, v1, <int32_t>color, texture))

    def add_text(self, bytes text not None, float x, float y, float scale, int texture,
                 const float[:, ::1] glyphs not None, float width, float height, uint32_t color):
        if glyphs.shape[0] != 256 or glyphs.shape[1] != 4:
            raise BadValueError("glyphs needs 256 rows of u0, v0, u1, v1")
        cdef float left = x
        cdef unsigned char letter
        width, height = width * scale, height * scale
        for letter in text:
            if letter == b"\n":
                x, y = left, y + height
                continue
            if letter != b" ":
                self._append(Quad(x, y, x + width, y + height, glyphs[letter, 0], glyphs[letter, 1],
                                  glyphs[letter, 2], glyphs[letter, 3], <int32_t>color, texture))
            x += width
