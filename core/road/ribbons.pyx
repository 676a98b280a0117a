"""A road while it is being shaped: ramps and gaps, twists and loops, and the joining of a branch to its road."""
cimport cython
from libc.math cimport INFINITY, M_PI, fabs, floor, sqrt
from libc.stdint cimport uint8_t

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport Affine, V3, add, cross, dot, lerp, norm, scaled, sub, unit, v3
from pyengine.core.road.frames cimport Place, between, frame_at, leap_over, project, reach_at
from pyengine.core.road.road cimport (CARRIED, FORK, GAP, HELD, OPEN_LEFT, OPEN_RIGHT, Road, TWISTED, index_within,
                                      level)

from pyengine.core.base.arrays import concatenate, zeros
from pyengine.errors import BadValueError

cdef double JUMP_FALL = 25.0 / (2 * 40.0 * 40.0)  # a ramp suits 40 m/s under the default gravity
cdef double GENTLEST_RAMP = 0.16, STEEPEST_RAMP = 0.36
cdef double HEADROOM = 4.5
cdef double EASING = 40.0  # metres in which a branch lets go of its road's slope and banking
cdef double STEEP = 0.5  # the cosine beyond which a vehicle must cling

cdef enum:
    COLUMNS = 17
    MOST_ROWS = 1 << 20

ctypedef struct Row:
    V3 centre, forward, right
    double half, left_wall, right_wall
    double source  # metres along the road that it was made from
    double kinds, bridged, overhead, kerbed

KINDS = {"gap": GAP, "left": OPEN_LEFT, "right": OPEN_RIGHT, "held": HELD, "carried": CARRIED, "fork": FORK}


cdef inline double _smooth(double u) noexcept nogil:
    u = min(u, 1.0) if u > 0.0 else 0.0
    return u * u * (3.0 - 2.0 * u)


cdef inline V3 _along(V3 start, V3 direction, double distance) noexcept nogil:
    return add(start, scaled(direction, distance))


cdef inline V3 _square_to(V3 a, V3 axis) noexcept nogil:
    return unit(_along(a, axis, -dot(a, axis)))


cdef inline V3 _rolled(V3 right, V3 forward, double degrees) noexcept nogil:
    """Positive lowers the right side."""
    cdef double sine, cosine
    sincos_degrees(degrees, &sine, &cosine)
    return _along(scaled(right, cosine), cross(right, forward), -sine)


cdef inline V3 _spline(V3 a, V3 b, V3 c, V3 d, double u) noexcept nogil:
    """Between b and c. Its tangents are scaled to that chord, so uneven steps cause no overshoot."""
    cdef double chord = norm(sub(c, b)) / 3.0
    cdef V3 first = _along(b, unit(add(unit(sub(b, a)), unit(sub(c, b)))), chord)
    cdef V3 second = _along(c, unit(add(unit(sub(c, b)), unit(sub(d, c)))), -chord)
    cdef V3 middle = lerp(first, second, u)
    return lerp(lerp(lerp(b, first, u), middle, u), lerp(middle, lerp(second, c, u), u), u)


@cython.final
cdef class Ribbon:
    cdef object table
    cdef Row* rows
    cdef int steps
    cdef bint closed
    cdef double step  # of the road that it was made from

    def __cinit__(self, Road road not None, const uint8_t[::1] kerbed not None, const uint8_t[::1] overhead not None):
        if not kerbed.shape[0] == overhead.shape[0] == road.steps + 1:
            raise BadValueError("each section must say whether it has kerbs, and whether it is over another")
        self._hold(zeros("float64", road.steps + 1, COLUMNS))
        self.closed, self.step = road.closed, road.sections.step
        cdef int i
        for i in range(self.steps + 1):
            self.rows[i] = Row(road.sections.centres[i], road.sections.forwards[i], road.sections.rights[i],
                               road.sections.half_widths[i], road.sections.walls[2 * i], road.sections.walls[2 * i + 1],
                               i * self.step, road.sections.kinds[i] if road.sections.kinds else 0,
                               road.sections.bridged[i], overhead[i], kerbed[i])

    cdef int _hold(self, table) except -1:
        cdef double[:, ::1] view = table
        self.table, self.rows, self.steps = table, <Row*>&view[0, 0], view.shape[0] - 1
        return 0

    cdef Row* _row(self, int i) noexcept nogil:
        return &self.rows[index_within(i, self.steps if self.closed else self.steps + 1, self.closed)]

    cdef (int, int) _rows_in(self, double start, double end) except *:
        """Past the start of a lap they go below 0, or beyond the last."""
        if not -2.0 * self.steps <= start / self.step <= end / self.step <= 3.0 * self.steps:
            raise BadValueError("that stretch is not on the road")
        cdef int first = <int>floor(start / self.step + 0.5), last = <int>floor(end / self.step + 0.5)
        if self.closed:
            return first, min(last, first + self.steps)
        return max(first, 0), min(last, self.steps)

    cdef void _mark(self, int i, int kinds) noexcept nogil:
        self._row(i).kinds = <int>self._row(i).kinds | kinds

    def mark(self, double start, double end, uint8_t kinds):
        cdef int i, first, last
        first, last = self._rows_in(start, end)
        for i in range(first, last):
            self._mark(i, kinds)

    def has(self, double start, double end, uint8_t kinds):
        cdef int first, last
        first, last = self._rows_in(start, end)
        return any([<int>self._row(i).kinds & kinds for i in range(first, last + 1)])

    # These three go by rows as they were made, so loops are put in after them, from the last to the first.

    def cut_gap(self, double start, double end, double ramp):
        """The missing road is the flight of a vehicle that only just clears it."""
        cdef int i, first, last, lip, landing
        first, last = self._rows_in(start - ramp, end + ramp)
        lip, landing = self._rows_in(start, end)
        cdef double x, span = max(landing - lip, 1) * self.step
        cdef double slope = min(max(JUMP_FALL * span, GENTLEST_RAMP), STEEPEST_RAMP), top = slope * ramp / 2.0
        for i in range(first, last):
            self._mark(i, CARRIED | (GAP if lip <= i < landing else 0))
            x = max(ramp - self.step * max(lip - i, i - landing, 0), 0.0) / ramp
            self._row(i).centre.y += top * x * x
            if lip < i < landing:
                self._row(i).centre.y += slope * (i - lip) * self.step * (landing - i) / (landing - lip)

    def twist(self, double start, double end, double degrees):
        """It rises first, to keep its edge off the ground."""
        cdef int i, first, last
        first, last = self._rows_in(start, end)
        cdef double u, lift = 0.0
        cdef Row* row
        for i in range(first, last):
            lift = max(lift, self._row(i).left_wall + 1.5, self._row(i).right_wall + 1.5)
        for i in range(first, last):
            row, u = self._row(i), <double>(i - first) / (last - first)
            row.right, row.kerbed = _rolled(row.right, row.forward, degrees * _smooth(u)), False
            row.centre.y += lift * _smooth(3.0 * min(u, 1.0 - u))
            row.bridged = row.overhead = True
            self._mark(i, HELD | CARRIED | TWISTED)

    def swerve(self, double at, double before, double after):
        """Parts the road for a loop, whose way out lies beside its way in."""
        cdef int i, first, middle, last
        first, middle = self._rows_in(at - before, at)
        last = self._rows_in(at, at + after)[1]
        cdef double shift = (self._row(middle).left_wall + self._row(middle).right_wall) / 2.0 + 0.5, share
        cdef Row* row
        for i in range(first, last):
            share = (-_smooth((i - first) / max(middle - first, 1.0)) if i <= middle
                     else _smooth((last - i) / max(last - middle - 1.0, 1.0)))
            row = self._row(i)
            row.centre = _along(row.centre, unit(level(row.right)), shift * share)
            self._mark(i, CARRIED)

    def loop(self, double at, double radius):
        cdef int k, count, i = index_within(self._rows_in(at, at)[0], self.steps, self.closed)
        if not 0.0 < 2 * M_PI * radius / self.step < MOST_ROWS - self.steps:
            raise BadValueError("the loop is too large")
        count = <int>(2 * M_PI * radius / self.step) + 8
        self.rows[self.steps].centre = self._row(self.steps).centre
        cdef Row entry = self.rows[i]
        cdef V3 leaving = self.rows[i + 1].centre, up = cross(entry.right, entry.forward)
        cdef double u, sine, cosine
        self._hold(concatenate([self.table[:i + 1], zeros("float64", count - 1, COLUMNS), self.table[i + 1:]]))
        entry.kinds, entry.bridged, entry.overhead, entry.kerbed = <int>entry.kinds | HELD, True, True, False
        for k in range(count):
            u, self.rows[i + k] = <double>k / count, entry
            sincos_degrees(360.0 * u, &sine, &cosine)
            self.rows[i + k].centre = _along(_along(lerp(entry.centre, leaving, _smooth(u)), entry.forward,
                                                    radius * sine), up, radius * (1.0 - cosine))
            self.rows[i + k].source += u * self.step

    # Branches

    cdef int _lay_on(self, Road main, int first, int direction, double near) noexcept:
        """Puts one end on the main road's surface, for as long as the two overlap. Returns the last such row."""
        cdef int _, i = first
        cdef double height = frame_at(&main.sections, near).origin.y, wall, allowed
        cdef Place place
        cdef Affine frame
        cdef Row* row
        while 0 <= i <= self.steps:
            row = &self.rows[i]
            row.centre.y = height
            for _ in range(3):
                place = project(&main.sections, row.centre, near)
                frame, near = frame_at(&main.sections, place.s), place.s
                row.centre.y -= place.h / max(frame.y.y, STEEP)
            row.right.y, height = -dot(level(row.right), frame.y) / max(frame.y.y, STEEP), row.centre.y
            row.right, wall = unit(row.right), reach_at(&main.sections, near, place.d)
            # It comes out from within the main road, so that the two have no edge in common.
            allowed = fabs(place.d) + min(wall, reach_at(&main.sections, near, -place.d)) - 0.3
            row.left_wall, row.right_wall = min(row.left_wall, allowed), min(row.right_wall, allowed)
            row.half = min(row.half, row.left_wall, row.right_wall,
                           fabs(place.d) + between(&main.sections, main.sections.half_widths, 1, near) - 0.1)
            self._mark(i, FORK)
            if fabs(place.d) > wall + max(row.left_wall, row.right_wall) + 1.0 or place.beyond > 1.0:
                break
            i += direction
        return i

    def graft(self, Road main not None, double start, double end, double rise):
        """Returns the metres along it at which it has left the main road, and at which it meets it again."""
        cdef int i, out = self._lay_on(main, 0, 1, start), back = self._lay_on(main, self.steps, -1, end)
        if not 0 < out < back - 2 < self.steps - 2:
            return None
        cdef Row first = self.rows[out], last = self.rows[back]
        cdef double u, x, fade, span = (back - out) * self.step, easing = min(EASING, span / 2.0)
        cdef double mean = (last.centre.y - first.centre.y) / span
        cdef double leaving = (first.centre.y - self.rows[out - 1].centre.y) / self.step - mean
        cdef double arriving = (self.rows[back + 1].centre.y - last.centre.y) / self.step - mean
        cdef Row* row
        for i in range(out + 1, back):
            row, u = &self.rows[i], <double>(i - out) / (back - out)
            x = min(u, 1.0 - u) * span
            fade = 1.0 - _smooth(x / easing)
            row.centre.y = first.centre.y + mean * u * span + fade * x * (leaving if u < 0.5 else -arriving)
            row.centre.y += rise * _smooth(x / min(10.0 * fabs(rise) + 1.0, span / 2.0))
            row.right.y += ((first if u < 0.5 else last).right.y - row.right.y) * fade
            row.right, row.bridged = unit(row.right), rise * _smooth(x / min(10.0 * fabs(rise) + 1.0, span / 2.0)) > 1.0
        return out * self.step, back * self.step

    def clash_with(self, Road other not None):
        """Finds what it passes over. Returns a point where it runs into the other road, if there is one."""
        cdef int i, k
        cdef V3 to
        cdef double reach
        cdef Row* row
        found = None
        for i in range(self.steps + 1):
            row, k = &self.rows[i], 0
            reach = max(row.left_wall, row.right_wall)
            while k <= other.steps and not <int>row.kinds & FORK:
                to = sub(row.centre, other.sections.centres[k])
                if norm(level(to)) < reach + other.sections.walls[2 * k + (dot(to, other.sections.rights[k]) > 0.0)]:
                    if fabs(to.y) < HEADROOM and not (other.sections.progress and other.sections.kinds[k] & FORK):
                        found = found or (row.centre.x, row.centre.z)
                    elif to.y > 0.0:
                        row.bridged = row.overhead = True
                k += 1 + <int>max(min((norm(level(to)) - reach - other.widest) / other.longest_step, 1e8), 0.0)
        return found

    def finished(self, double step):
        cdef int i, k, column, count
        cdef double[::1] metres = zeros("float64", self.steps + 1)
        self.rows[self.steps] = self._row(self.steps)[0]
        self.rows[self.steps].source = self.rows[self.steps - 1].source + self.step
        for i in range(self.steps):
            metres[i + 1] = metres[i] + norm(sub(self.rows[i + 1].centre, self.rows[i].centre))
        cdef double share, length = metres[self.steps]
        if not (step > 0.0 and 0.0 < length < INFINITY):
            raise BadValueError("a road needs a length")
        count = <int>min(max(length / step + 0.5, 16.0), <double>MOST_ROWS)
        table = zeros("float64", count + 1, COLUMNS)
        cdef double[:, ::1] view = table
        cdef Row* out = <Row*>&view[0, 0]
        i = 0
        for k in range(count + 1):
            while i < self.steps - 1 and metres[i + 1] <= length * k / count:
                i += 1
            share, out[k] = (length * k / count - metres[i]) / max(metres[i + 1] - metres[i], 1e-12), self.rows[i]
            for column in range(6, 13):  # from the right to the source
                view[k, column] += share * ((<double*>&self.rows[i + 1])[column] - view[k, column])
            out[k].centre = _spline(self._row(i - 1).centre, self.rows[i].centre, self.rows[i + 1].centre,
                                    self._row(i + 2).centre, share)
        _set_frames(out, count, self.closed, <int>(10.0 * count / length))
        return length, table


cdef void _set_frames(Row* rows, int count, bint closed, int margin) noexcept nogil:
    cdef int i, k, rounds = count if closed else count + 1
    for i in range(count + 1):
        rows[i].forward = unit(sub(rows[index_within(i + 1, rounds, closed)].centre,
                                   rows[index_within(i - 1, rounds, closed)].centre))
        rows[i].right = _square_to(rows[i].right, rows[i].forward)
    for i in range(count):
        if fabs(dot(rows[i + 1].right, cross(rows[i].right, rows[i].forward))) * rows[i].half > 0.05:
            rows[i].kinds = <int>rows[i].kinds | TWISTED
        if cross(rows[i].right, rows[i].forward).y < STEEP:
            rows[i].bridged = rows[i].overhead = True
            for k in range(i - margin, i + margin + 1):
                rows[index_within(k, rounds, closed)].kinds = <int>rows[index_within(k, rounds, closed)].kinds | HELD
    if closed:
        rows[count].centre, rows[count].right, rows[count].kinds = rows[0].centre, rows[0].right, rows[0].kinds


def carried_frames(const double[:, ::1] points not None, bint closed, const double[::1] banks not None):
    cdef int i, _, count = points.shape[0], rounds = count - closed
    if not 3 <= count <= MOST_ROWS or points.shape[1] != 3 or banks.shape[0] != count:
        raise BadValueError("a line needs three points or more, and a banking for each")
    result = zeros("float64", 2, count, 3)
    cdef double[:, :, ::1] view = result
    cdef const V3* point = <const V3*>&points[0, 0]
    cdef V3* forwards = <V3*>&view[0, 0, 0]
    cdef V3* rights = <V3*>&view[1, 0, 0]
    cdef V3 flat, right = v3(0.0, 0.0, 0.0)
    cdef double metres
    for i in range(count):
        forwards[i] = unit(sub(point[index_within(i + 1, rounds, closed)], point[index_within(i - 1, rounds, closed)]))
    for _ in range(1 + closed):  # the second lap begins as the first ended
        for i in range(count):
            flat, metres = v3(-forwards[i].z, 0.0, forwards[i].x), norm(sub(point[i], point[max(i - 1, 0)]))
            right = _square_to(right, forwards[i])
            if not norm(right):
                right = unit(flat) if norm(flat) else v3(1.0, 0.0, 0.0)
            if dot(right, flat) > 0.0 or fabs(right.y) > 0.02:  # upside down and level, as atop a loop, it stays so
                flat = scaled(flat, -1.0) if dot(right, flat) < -0.5 else flat
                right = _square_to(_along(right, flat, min(0.3 * metres * dot(flat, flat), 1.0)), forwards[i])
            rights[i] = right
    for i in range(count):
        rights[i] = _rolled(rights[i], forwards[i], banks[i])
    return result[0], result[1]


def jumps(Road road not None, double speed, double top_speed, double acceleration, double cornering, double gravity):
    cdef const uint8_t* kinds = road.sections.kinds
    cdef double bend, square = speed * speed
    cdef int i
    found = []
    for i in range(road.steps if kinds else 0):
        if kinds[i] & GAP and not (i and kinds[i - 1] & GAP):
            found.append((i, sqrt(gravity * leap_over(&road.sections, i)), sqrt(square)))
        square += 2.0 * acceleration * (1.0 - square / (top_speed * top_speed)) * road.sections.step
        bend = fabs(dot(road.sections.forwards[i + 1], road.sections.rights[i])) / road.sections.step
        if bend * square > cornering and not kinds[i] & CARRIED:
            square = cornering / bend
    return found
