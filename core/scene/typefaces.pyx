"""Where each letter of a text goes."""
cimport cython
from libc.math cimport floor
from libc.stdint cimport int64_t

from pyengine.core.render.drawing cimport NO_TEXTURE, Quad, WHITE
from pyengine.core.render.quads cimport Quads

from pyengine.errors import BadValueError

cdef enum:
    ADVANCE = 8  # the column after a glyph's box and UVs
    CODE_BITS = 21
    FIRST_ACCENT = 0x300  # from here on, a letter may join the one before it
    SPACES_A_TAB = 4


cdef int _find(const int64_t[::1] keys, int64_t key) noexcept nogil:
    cdef int low = 0, high = keys.shape[0], middle
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low if low < keys.shape[0] and keys[low] == key else -1


@cython.final
cdef class Typeface:
    def __cinit__(self, const int64_t[::1] codes not None, const float[:, ::1] glyphs not None,
                  const int64_t[::1] pairs not None, const float[::1] kerning not None, float line_height):
        if (glyphs.shape[0], glyphs.shape[1], kerning.shape[0]) != (codes.shape[0], ADVANCE + 1, pairs.shape[0]):
            raise BadValueError("a typeface needs nine numbers for each code, and one for each pair")
        self.codes, self.glyphs, self.pairs, self.kerning, self.line_height = codes, glyphs, pairs, kerning, line_height
        cdef int space = _find(codes, ord(" "))
        self.tab = max(SPACES_A_TAB * glyphs[space, ADVANCE], 1.0) if space >= 0 else 1.0

    cdef bint sets_as_typed(self, str text) noexcept:
        cdef Py_UCS4 letter
        for letter in text:
            if letter != "\n" and (<int>letter >= FIRST_ACCENT or _find(self.codes, letter) < 0):
                return False
        return True

    cdef float _write_line(self, str line, float x, float y, Quads letters) except? -1.0:
        """Returns where it ends. With no `letters` it only measures."""
        cdef Py_UCS4 letter
        cdef int64_t before = 0
        cdef int glyph, pair
        cdef const float* box
        cdef float start = x
        for letter in line:
            glyph = _find(self.codes, letter)
            if glyph < 0:
                if letter == "\t":
                    x, before = start + (floor((x - start) / self.tab) + 1) * self.tab, 0
                continue
            pair = _find(self.pairs, before << CODE_BITS | <int64_t>letter)
            if pair >= 0:
                x += self.kerning[pair]
            box = &self.glyphs[glyph, 0]
            if letters is not None and box[0] < box[2]:
                letters._append(Quad(x + box[0], y + box[1], x + box[2], y + box[3], box[4], box[5], box[6], box[7],
                                     WHITE, NO_TEXTURE))
            x, before = x + box[ADVANCE], letter
        return x

    cdef int lay_out(self, str text, float align, Quads letters, float* width, float* height) except -1:
        """`align` is 0 for left and 1 for right."""
        cdef float indent, y = 0.0
        letters.count, width[0], height[0] = 0, 0.0, self.line_height
        if "\n" not in text:
            width[0] = self._write_line(text, 0.0, 0.0, letters)
            return 0
        lines = text.split("\n")
        for line in lines:
            width[0] = max(width[0], self._write_line(line, 0.0, 0.0, None))
        for line in lines:
            indent = floor((width[0] - self._write_line(line, 0.0, 0.0, None)) * align)
            self._write_line(line, indent, y, letters)
            y += self.line_height
        height[0] = y
        return 0

    def measure(self, str text not None):
        cdef float width, height
        self.lay_out(text, 0.0, Quads(), &width, &height)
        return width, height
