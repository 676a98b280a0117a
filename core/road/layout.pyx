"""Lays out a road along points at near-equal steps: its corners, its crossings and the room beside it.

A closed road's last point repeats its first.
"""
from libc.math cimport INFINITY, fabs, isfinite, sqrt
from libc.stdint cimport int32_t, uint8_t

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport V3, add, cross, dot, lerp, norm, scaled, sub, unit
from pyengine.core.road.road cimport index_within, level

import numpy as np

from pyengine.errors import BadValueError

ctypedef struct Line:
    const V3* points
    int count  # without the repeat
    bint closed


cdef Line _line(const double[:, ::1] points, bint closed) except *:
    if not 2 + closed <= points.shape[0] <= 1 << 24 or points.shape[1] != 3:
        raise BadValueError("a road needs points of shape (n, 3), and two different ones at least")
    return Line(<const V3*>&points[0, 0], points.shape[0] - closed, closed)


cdef const V3* _beside(const double[:, ::1] vectors, const Line* line) except NULL:
    if vectors.shape[0] != line.count + line.closed or vectors.shape[1] != 3:
        raise BadValueError("each point of a road needs a vector")
    return <const V3*>&vectors[0, 0]


cdef inline V3 _at(const Line* line, int i) noexcept nogil:
    return line.points[index_within(i, line.count, line.closed)]


cdef inline double _to_right(V3 forward, V3 v) noexcept nogil:
    return forward.x * v.z - forward.z * v.x


cdef double _longest_step(const Line* line) noexcept nogil:
    cdef double longest = 1e-300
    cdef int i
    for i in range(line.count):
        longest = max(longest, norm(level(sub(_at(line, i + 1), line.points[i]))))
    return longest


cdef inline int _steps_within(double distance, double step) noexcept nogil:
    """How many points may be skipped by a search that is `distance` from anything of interest."""
    return <int>min(distance / step, 1e8) if distance > step else 1


def round_corners(const double[:, ::1] points not None, bint closed, double radius, int sweeps):
    if sweeps > 1 << 20:
        raise BadValueError(f"corners cannot be rounded in {sweeps:,} sweeps")
    result = np.array(points)
    cdef double[:, ::1] view = result
    cdef Line line = _line(view, closed)
    cdef V3* out = <V3*>&view[0, 0]
    cdef V3 before, here, after, first, chord, pull
    cdef double allowed
    cdef int i, _
    with nogil:
        for _ in range(sweeps):
            first, before = out[0], _at(&line, -1)
            for i in range(not closed, line.count - (not closed)):
                here, after = out[i], out[i + 1] if i + 1 < line.count else first
                chord, pull = sub(after, before), sub(lerp(before, after, 0.5), here)
                allowed = dot(chord, chord) / (8.0 * radius)  # the sagitta of an arc of that radius
                if dot(pull, pull) > allowed * allowed:
                    out[i] = add(here, scaled(pull, 0.5 - 0.5 * allowed / norm(pull)))
                before = here
        if closed:
            out[line.count] = out[0]
    return result


def headings(const double[:, ::1] points not None, bint closed):
    cdef Line line = _line(points, closed)
    forwards, curvatures = np.empty((points.shape[0], 3)), np.zeros(points.shape[0])
    cdef double[:, ::1] forward_view = forwards
    cdef double[::1] curvature = curvatures
    cdef V3* out = <V3*>&forward_view[0, 0]
    cdef V3 behind, ahead, forward, last = V3(0.0, 0.0, -1.0)
    cdef int i
    for i in range(points.shape[0]):
        behind, ahead = level(sub(_at(&line, i), _at(&line, i - 1))), level(sub(_at(&line, i + 1), _at(&line, i)))
        forward = unit(add(unit(behind), unit(ahead)))
        out[i] = last = forward if norm(forward) else last  # none where the line doubles back
        if norm(behind) and norm(ahead):
            curvature[i] = 2.0 * _to_right(last, sub(unit(ahead), unit(behind))) / (norm(behind) + norm(ahead))
    return forwards, curvatures


def crossings(const double[:, ::1] points not None, bint closed, int most):
    cdef Line line = _line(points, closed)
    cdef const V3* p = line.points
    cdef double step = _longest_step(&line)
    # The later step is moved a little, so that a point right on the earlier one counts once.
    cdef V3 a, b, nudge = V3(6.18e-7 * step, 0.0, 7.86e-7 * step)
    cdef int i, j, last = points.shape[0] - 1
    found = []
    for i in range(last):
        j = i + 2
        while j < last - (closed and i == 0):
            a, b = add(p[j], nudge), add(p[j + 1], nudge)
            if _straddles(p[i], p[i + 1], a, b) and _straddles(a, b, p[i], p[i + 1]):
                if len(found) == most:
                    return found
                found.append((i, j))
            j += _steps_within(norm(level(sub(p[j], p[i]))) - 2.0 * step, step)
    return found


cdef inline bint _straddles(V3 start, V3 end, V3 a, V3 b) noexcept nogil:
    cdef V3 along = sub(end, start)
    return (_to_right(along, sub(a, start)) > 0.0) != (_to_right(along, sub(b, start)) > 0.0)


def bend_room(const double[:, ::1] points not None, const double[:, ::1] forwards not None, bint closed):
    cdef Line line = _line(points, closed)
    cdef const V3* forward = _beside(forwards, &line)
    result = np.full((points.shape[0], 2), INFINITY)
    cdef double[:, ::1] room = result
    cdef V3 chord, a, b
    cdef double turn, reach
    cdef int i, side
    for i in range(points.shape[0] - 1):
        a, b, chord = unit(level(forward[i])), unit(level(forward[i + 1])), sub(line.points[i + 1], line.points[i])
        turn = _to_right(a, b)
        if turn:
            side, reach = turn > 0.0, max(min(dot(chord, a), dot(chord, b)), 0.0) / fabs(turn)
            room[i, side], room[i + 1, side] = min(room[i, side], reach), reach
    if closed:
        result[0] = result[line.count] = np.minimum(result[0], result[line.count])
    return result


cdef bint _cross_here(const int32_t[:, ::1] zones, int i, int j, int count) noexcept nogil:
    cdef int k
    for k in range(zones.shape[0]):
        if (index_within(i - zones[k, 0], count, True) < zones[k, 1]
                and index_within(j - zones[k, 2], count, True) < zones[k, 3]):
            return True
    return False


def free_room(const double[:, ::1] points not None, const double[:, ::1] forwards not None, bint closed,
              double reach, double headroom, const int32_t[:, ::1] zones not None):
    cdef Line line = _line(points, closed)
    cdef const V3* forward = _beside(forwards, &line)
    if zones.shape[1] != 4:
        raise BadValueError("each zone needs two starts and two counts")
    rooms, above = np.full((points.shape[0], 2), reach), np.zeros(points.shape[0], np.uint8)
    cdef double[:, ::1] room = rooms
    cdef uint8_t[::1] over = above
    cdef double step = _longest_step(&line), square, right
    cdef V3 to
    cdef int i, j, apart
    with nogil:
        for i in range(points.shape[0]):
            j = 0
            while j < line.count:
                to = sub(line.points[j], line.points[i])
                square, right = to.x * to.x + to.z * to.z, _to_right(forward[i], to)
                if fabs(to.y) >= headroom:
                    apart = max(i - j, j - i)
                    apart = min(apart, line.count - apart) if closed else apart
                    if to.y < 0.0 and square < 4.0 * reach * reach and apart * step > 4.0 * reach:
                        over[i] = True
                # A disc that touches the road here and passes through point j has the radius square / 2 right.
                elif square < 2.0 * fabs(right) * room[i, right > 0.0] and not _cross_here(zones, i, j, line.count):
                    room[i, right > 0.0] = square / (2.0 * fabs(right))
                j += _steps_within(sqrt(square) - 2.0 * reach, step)
    return rooms, above.view(np.bool_)


cdef int _count(const double[::1] values, bint closed, int radius) except -1:
    if not 2 <= values.shape[0] <= 1 << 24 or not 0 <= radius <= 1 << 16:
        raise BadValueError("a filter needs two values at least, and a radius from 0 to 65,536")
    return values.shape[0] - closed


def blurred(const double[::1] values not None, bint closed, int radius):
    cdef int i, k, count = _count(values, closed, radius), reach = radius
    result = np.empty(values.shape[0])
    cdef double[::1] out = result
    cdef double total
    for i in range(values.shape[0]):
        total = 0.0
        if not closed:
            reach = min(radius, i, count - 1 - i)  # even on both sides, so that a ramp stays a ramp
        for k in range(-reach, reach + 1):
            total += (reach + 1.0 - max(k, -k)) * (values[index_within(i + k, count, closed)] - values[i])
        out[i] = values[i] + total / ((reach + 1.0) * (reach + 1.0))
    return result


def tapered(const double[::1] values not None, bint closed, double slope, int radius):
    cdef int i, k, here, count = _count(values, closed, radius)
    result = np.array(values)
    cdef double[::1] out = result
    for i in range(count):
        for k in range(-radius, radius + 1):  # flat bottoms, which the blur then cannot lift
            out[i] = min(out[i], values[index_within(i + k, count, closed)])
    for i in range(1, count * (1 + closed)):
        here = i % count
        out[here] = min(out[here], out[(i - 1) % count] + slope)
    for i in range(count * (1 + closed) - 2, -1, -1):
        here = i % count
        out[here] = min(out[here], out[(i + 1) % count] + slope)
    if closed:
        out[count] = out[0]
    return blurred(out, closed, radius)


def graph_values(const double[:, ::1] points not None, int steps):
    if points.shape[0] < 2 or points.shape[1] != 2 or not 0 < steps <= 1 << 24:
        raise BadValueError("a graph needs two points of (x, y) at least, and one step")
    result = np.empty(steps + 1)
    cdef double[::1] out = result
    cdef double x, run, share
    cdef Py_ssize_t i, k = 1
    for i in range(steps + 1):
        x = <double>i / steps
        while k < points.shape[0] - 1 and points[k, 0] < x:
            k += 1
        run = points[k, 0] - points[k - 1, 0]
        share = min(max((x - points[k - 1, 0]) / run, 0.0), 1.0) if run > 0.0 else x > points[k, 0]
        out[i] = points[k - 1, 1] + share * (points[k, 1] - points[k - 1, 1])
    return result


def frames(const double[:, ::1] points not None, const double[:, ::1] headings not None, bint closed,
           const double[::1] banks not None):
    cdef Line line = _line(points, closed)
    cdef const V3* heading = _beside(headings, &line)
    if banks.shape[0] != points.shape[0]:
        raise BadValueError("each point of a road needs a bank")
    result = np.empty((2, points.shape[0], 3))
    cdef double[:, :, ::1] view = result
    cdef V3* forward = <V3*>&view[0, 0, 0]
    cdef V3* right = <V3*>&view[1, 0, 0]
    cdef V3 chord, across
    cdef double sine, cosine, slope
    cdef int i
    for i in range(points.shape[0]):
        chord, across = sub(_at(&line, i + 1), _at(&line, i - 1)), V3(0.0 - heading[i].z, 0.0, heading[i].x)
        slope = chord.y / norm(level(chord))
        forward[i] = unit(V3(heading[i].x, slope if isfinite(slope) else 0.0, heading[i].z))
        sincos_degrees(banks[i] if isfinite(banks[i]) else 0.0, &sine, &cosine)
        right[i] = sub(scaled(across, cosine), scaled(cross(across, forward[i]), sine))
    return result[0], result[1]
