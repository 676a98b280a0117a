"""Lays out a road along points at near-equal steps: its corners, its crossings and the room beside it.

A closed road's last point repeats its first.
"""
from libc.math cimport INFINITY, M_PI, fabs, floor, isfinite, sqrt
from libc.stdint cimport int32_t, uint8_t

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport V3, add, cross, dot, lerp, norm, scaled, sub, unit
from pyengine.core.road.road cimport index_within, level

from pyengine.core.base.arrays import array_of, full, zeros
from pyengine.errors import BadValueError

include "graphs.pxi"
include "sections.pxi"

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
    result = array_of(points)
    cdef double[:, ::1] view = result
    cdef Line line = _line(view, closed)
    cdef V3* out = <V3*>&view[0, 0]
    cdef V3 before, here, after, first, chord, pull
    cdef double allowed
    cdef int i, _
    cdef bint moved
    with nogil:
        for _ in range(sweeps):
            first, before, moved = out[0], _at(&line, -1), False
            for i in range(not closed, line.count - (not closed)):
                here, after = out[i], out[i + 1] if i + 1 < line.count else first
                chord, pull = sub(after, before), sub(lerp(before, after, 0.5), here)
                allowed = dot(chord, chord) / (8.0 * radius)  # the sagitta of an arc of that radius
                if dot(pull, pull) > allowed * allowed:
                    out[i], moved = add(here, scaled(pull, 0.5 - 0.5 * allowed / norm(pull))), True
                before = here
            if not moved:
                break
        if closed:
            out[line.count] = out[0]
    return result


def headings(const double[:, ::1] points not None, bint closed):
    cdef Line line = _line(points, closed)
    forwards, curvatures = zeros("float64", points.shape[0], 3), zeros("float64", points.shape[0])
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


def cusps(const double[:, ::1] headings not None):
    _check_rows(headings, headings.shape[0], 3)
    cdef Py_ssize_t i
    return [i for i in range(headings.shape[0] - 1)
            if headings[i, 0] * headings[i + 1, 0] + headings[i, 2] * headings[i + 1, 2] < -0.5]


def neighbours(const double[:, ::1] points not None, double side):
    cdef Line line = _line(points, False)
    cdef int i, first = 0
    cdef V3 here, after
    counts = {}
    for i in range(line.count):
        here, after = _square_of(line.points[i], side), _square_of(_at(&line, i + 1), side)
        if i + 1 == line.count or here.x != after.x or here.z != after.z:
            counts[here.x, here.z] = counts.get((here.x, here.z), 0) + i + 1 - first
            first = i + 1
    return sum([count * count for count in counts.values()])


cdef inline V3 _square_of(V3 point, double side) noexcept nogil:
    return V3(floor(point.x / side), 0.0, floor(point.z / side))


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


def overlap(const double[:, ::1] points not None, bint closed, int here, int there, int most, double reach):
    cdef Line line = _line(points, closed)
    if not (0 <= here < line.count and 0 <= there < line.count and 0 <= most <= line.count):
        raise BadValueError("a crossing must lie on the road")
    cdef int before = 0, after = 0
    while before <= most and _passes(&line, there, most, _at(&line, here - before), reach):
        before += 1
    while after <= most and _passes(&line, there, most, _at(&line, here + after), reach):
        after += 1
    return before, after


cdef bint _passes(const Line* line, int middle, int most, V3 point, double reach) noexcept nogil:
    """Whether the run of `most` steps each way from `middle` comes within reach of a point."""
    cdef V3 to
    cdef int i
    for i in range(middle - most, middle + most + 1):
        to = sub(point, _at(line, i))
        if to.x * to.x + to.z * to.z < reach * reach:
            return True
    return False


def bend_room(const double[:, ::1] points not None, const double[:, ::1] forwards not None, bint closed):
    cdef Line line = _line(points, closed)
    cdef const V3* forward = _beside(forwards, &line)
    result = full(INFINITY, "float64", points.shape[0], 2)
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
    for side in range(2 if closed else 0):
        room[0, side] = room[line.count, side] = min(room[0, side], room[line.count, side])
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
    rooms, above = full(reach, "float64", points.shape[0], 2), zeros("uint8", points.shape[0])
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
    return rooms, above
