"""Joined cubic Béziers, addressed by distance along them."""
cimport cython
from libc.math cimport INFINITY, fabs, floor, isfinite

from pyengine.core.base.linear cimport V3, dot, largest, lerp, norm, scaled, sub, unit
from pyengine.core.base.sorting cimport last_at_most
from pyengine.core.base.vectors cimport finite, new_vec3, vec3_of

from pyengine.core.base.arrays import array_of, zeros
from pyengine.errors import BadValueError

cdef enum:
    PIECES = 16  # each curve's entries in the table of distances

cdef double[5] GAUSS_POINTS = [-0.906179845938664, -0.5384693101056831, 0.0, 0.5384693101056831,
                               0.906179845938664]
cdef double[5] GAUSS_WEIGHTS = [0.23692688505618908, 0.47862867049936647, 0.5688888888888889,
                                0.47862867049936647, 0.23692688505618908]


cdef inline V3 _on_curve(const V3* c, double t) noexcept nogil:
    cdef V3 middle = lerp(c[1], c[2], t)
    return lerp(lerp(lerp(c[0], c[1], t), middle, t), lerp(middle, lerp(c[2], c[3], t), t), t)


cdef inline V3 _velocity(const V3* c, double t) noexcept nogil:
    cdef V3 middle = sub(c[2], c[1])
    return scaled(lerp(lerp(sub(c[1], c[0]), middle, t), lerp(middle, sub(c[3], c[2]), t), t), 3.0)


cdef double _arc_length(const V3* c, double start, double end) noexcept nogil:
    """Five-point Gauss-Legendre quadrature of the speed."""
    cdef double total = 0.0, half = (end - start) / 2.0
    cdef int k
    for k in range(5):
        total += GAUSS_WEIGHTS[k] * norm(_velocity(c, start + half + half * GAUSS_POINTS[k]))
    return total * half


cdef inline double _share_along(V3 point, V3 start, V3 end) noexcept nogil:
    cdef V3 chord = sub(end, start)
    return min(max(dot(sub(point, start), chord) / dot(chord, chord), 0.0), 1.0) if largest(chord) else 0.0


@cython.final
cdef class Spline:
    cdef readonly double length
    cdef readonly bint closed
    cdef double[:, :, ::1] controls
    cdef double[::1] distances
    cdef int pieces

    def __cinit__(self, const double[:, :, ::1] controls not None, bint closed):
        if not 0 < controls.shape[0] <= 1 << 22 or controls.shape[1] != 4 or controls.shape[2] != 3:
            raise BadValueError("a spline needs control points of shape (n, 4, 3), with n at least 1")
        self.controls, self.closed, self.pieces = array_of(controls), closed, controls.shape[0] * PIECES
        self.distances = zeros("float64", self.pieces + 1)
        cdef int i
        for i in range(self.pieces):
            self.length += _arc_length(self._curve(i), <double>(i % PIECES) / PIECES, (i % PIECES + 1.0) / PIECES)
            self.distances[i + 1] = self.length
        if not (isfinite(self.length) and self.length > 0.0):
            raise BadValueError(f"a spline must have a positive, finite length, got {self.length}")

    cdef inline const V3* _curve(self, int piece) noexcept nogil:
        return <const V3*>&self.controls[piece // PIECES, 0, 0]

    cdef inline double _wrapped(self, double distance) noexcept nogil:
        if self.closed:
            distance -= floor(distance / self.length) * self.length
        return min(distance, self.length) if distance > 0.0 else 0.0

    cdef int _piece_at(self, double distance) noexcept nogil:
        return last_at_most(&self.distances[0], self.pieces, distance)

    cdef V3 _point(self, double distance) noexcept nogil:
        """Newton's method, kept inside a bracket because a curve may come to a stop."""
        distance = self._wrapped(distance)
        cdef int piece = self._piece_at(distance), _
        cdef const V3* curve = self._curve(piece)
        cdef double start = <double>(piece % PIECES) / PIECES, low = start, high = start + 1.0 / PIECES, error
        cdef double wanted = distance - self.distances[piece]
        cdef double span = self.distances[piece + 1] - self.distances[piece]
        cdef double t = start + wanted / span / PIECES if span > 0.0 else start
        for _ in range(30):
            error = _arc_length(curve, start, t) - wanted
            if fabs(error) <= 1e-9 * span:
                break
            low, high = (low, t) if error > 0.0 else (t, high)
            t -= error / norm(_velocity(curve, t))
            if not low < t < high:
                t = (low + high) / 2.0
        return _on_curve(curve, t)

    cdef V3 _direction(self, double distance) noexcept nogil:
        """Of a short chord, which has one even at a corner."""
        cdef double reach = 1e-6 * self.length
        distance = self._wrapped(distance)
        return unit(sub(self._point(distance + reach), self._point(distance - reach)))

    cdef V3 _piece_end(self, int piece, int end) noexcept nogil:
        return _on_curve(self._curve(piece), <double>(piece % PIECES + end) / PIECES)

    def point(self, double distance):
        return new_vec3(self._point(finite(distance, "distance")))

    def nearest(self, point, double around, double window):
        cdef V3 target = vec3_of(point, "point"), start, end, here
        cdef double share, gap, least = INFINITY, best = 0.0, step, low, high
        cdef int _, i, piece, first = 0, count = self.pieces
        if 2.0 * finite(window, "window") < self.length:
            first = self._piece_at(self._wrapped(finite(around, "around") - window))
            count = (self._piece_at(self._wrapped(around + window)) - first + self.pieces) % self.pieces + 1
        low = high = 0.0
        for i in range(count):
            piece = (first + i) % self.pieces
            start, end = self._piece_end(piece, 0), self._piece_end(piece, 1)
            share = _share_along(target, start, end)
            gap = norm(sub(target, lerp(start, end, share)))
            if gap < least:
                least, low, high = gap, self.distances[piece], self.distances[piece + 1]
                best = low + share * (high - low)
        step, here = (high - low) / 2.0, self._point(best)
        for _ in range(6):  # from the chord to the curve
            share = dot(sub(target, here), self._direction(best))
            share = min(max(share, -step), step)
            end = self._point(best + share)
            if norm(sub(target, end)) < norm(sub(target, here)):
                best, here = self._wrapped(best + share), end
            else:
                step = fabs(share) / 2.0
            if fabs(share) < 1e-8 * self.length:
                break
        return best

    def sample(self, int steps):
        if not 0 < steps <= 1 << 24:
            raise BadValueError(f"steps must be from 1 to {1 << 24:,}, got {steps}")
        points = zeros("float64", steps + 1, 3)
        cdef double[:, ::1] view = points
        cdef V3* out = <V3*>&view[0, 0]
        cdef int i
        with nogil:
            for i in range(steps):
                out[i] = self._point(self.length * i / steps)
            out[steps] = self._point(self.length)
        return points
