"""A road's cross-sections at equal steps of t: what lies at a t, which t a point is at, and which to draw."""
cimport cython
from libc.math cimport INFINITY, fabs, floor

from pyengine.core.base.linear cimport V3, add, cross, dot, largest, lerp, norm, scaled, sub, unit
from pyengine.core.base.vectors cimport finite, new_vec3, vec3_of

import numpy as np

from pyengine.errors import BadValueError

ctypedef struct Section:
    V3 drawn, centre, forward, right
    double half_width


@cython.final
cdef class Sections:
    cdef double[:, ::1] table
    cdef const Section* rows
    cdef int steps
    cdef bint closed

    def __cinit__(self, const double[:, ::1] table not None, bint closed):
        if not 2 <= table.shape[0] <= 1 << 24 or table.shape[1] != sizeof(Section) // sizeof(double):
            raise BadValueError("sections need a table of shape (n, 13), with n at least 2")
        self.table, self.steps, self.closed = np.array(table), table.shape[0] - 1, closed
        self.rows = <const Section*>&self.table[0, 0]

    cdef double _place(self, double t) except -1.0:
        finite(t, "t")
        return self.steps * (t - floor(t) if self.closed else min(max(t, 0.0), 1.0))

    def at(self, double t):
        cdef double share = self._place(t)
        cdef int i = min(<int>share, self.steps - 1)
        cdef const Section* a = self.rows + i
        cdef const Section* b = a + 1
        share -= i
        cdef V3 forward = unit(lerp(a.forward, b.forward, share))
        if not largest(forward):
            forward = a.forward
        cdef V3 normal = unit(cross(lerp(a.right, b.right, share), forward))
        if not normal.y > 0.0:  # the line doubles back
            forward, normal = a.forward, cross(a.right, a.forward)
        return (new_vec3(lerp(a.centre, b.centre, share)), new_vec3(forward), new_vec3(cross(forward, normal)),
                new_vec3(normal), a.half_width + share * (b.half_width - a.half_width))

    cdef inline double _gap(self, int i, V3 target, double height_weight) noexcept nogil:
        cdef V3 to = sub(self.rows[i].drawn, target)
        to.y *= height_weight
        return dot(to, to)

    def nearest(self, point, near, int window):
        cdef V3 target = vec3_of(point, "point")
        cdef double gap, least = INFINITY
        cdef int i, k, best = 0, last = -1
        if near is None:
            for i in range(self.steps + 1):
                gap = self._gap(i, target, 3.0)  # the edge of a road may be nearer to the deck above than to its centre
                if gap < least:
                    least, best = gap, i
        else:
            best = <int>(self._place(finite(near, "near")) + 0.5)
        least, window = self._gap(best, target, 0.0), min(max(window, 1), self.steps)
        while best != last:  # downhill only, so never across to another stretch
            last = best
            for k in range(last - window, last + window + 1):
                i = (k + self.steps) % self.steps if self.closed else min(max(k, 0), self.steps)
                gap = self._gap(i, target, 0.0)
                if gap < least:
                    least, best = gap, i
        return <double>best / self.steps

    cdef inline V3 _rail(self, int i, double offset) noexcept nogil:
        return add(self.rows[i].centre, scaled(self.rows[i].right, offset))

    cdef bint _spans(self, const double[:, ::1] rails, int first, int last, double tolerance) noexcept nogil:
        """Whether one row of quads may stand for all the sections between two."""
        cdef const Section* a = self.rows + first
        cdef const Section* b = self.rows + last
        cdef V3 start, chord, off
        cdef int i, k
        # A twisted quad's diagonal leaves the surface, and a tapered one's kinks the lines on it.
        if (fabs(a.right.y * a.half_width - b.right.y * b.half_width) > 2.0 * tolerance
                or fabs(a.half_width - b.half_width) > 6.0 * tolerance):
            return False
        for k in range(rails.shape[1]):
            start = self._rail(first, rails[first, k])
            chord = sub(self._rail(last, rails[last, k]), start)
            if dot(chord, a.forward) <= 0.0 or dot(chord, b.forward) <= 0.0:
                return False
            chord = unit(chord)
            for i in range(first + 1, last):
                off = sub(self._rail(i, rails[i, k]), start)
                off = sub(off, scaled(chord, dot(off, chord)))
                off.y *= 3.0  # a wheel in the road shows sooner than an edge out of line
                if norm(off) > 3.0 * tolerance:
                    return False
        return True

    def stations(self, const double[:, ::1] rails not None, const unsigned char[::1] breaks not None, int longest,
                 double tolerance):
        if rails.shape[0] != self.steps + 1 or breaks.shape[0] != self.steps + 1:
            raise BadValueError("each section needs a row of rails and a break")
        cdef int first = 0, last
        found = [0]
        while first < self.steps:
            last = first + 1
            while (last < self.steps and last - first < longest and not breaks[last]
                   and self._spans(rails, first, last + 1, tolerance)):
                last += 1
            found.append(last)
            first = last
        return np.array(found)
