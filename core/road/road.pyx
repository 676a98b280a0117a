"""The road, as cross-sections at equal steps of t. Tracks, meshes, land, shadows, physics and races all read this."""
cimport cython
from libc.math cimport INFINITY, copysign, floor
from libc.stdint cimport uint8_t

from pyengine.core.base.arrays cimport Array
from pyengine.core.base.elementary cimport atan2_degrees
from pyengine.core.base.linear cimport Affine, V3, add, cross, dot, largest, lerp, norm, scaled, sub, unit
from pyengine.core.base.vectors cimport finite, new_vec3, vec3_of
from pyengine.core.road.frames cimport Place, frame_at, point_of, project, reach_at, step_at

from pyengine.core.base.arrays import array_of, full, zeros
from pyengine.errors import BadValueError

cdef double HEADROOM = 1.5  # a road this far above a point still counts as under it
cdef double PIT = 9.0  # metres by which the land drops beside an open edge, and in a gap


cdef Array _column(values, tuple shape, dtype="float64"):
    """A copy that cannot be written, since the road points into it."""
    column = array_of(values, dtype)
    if column.shape != shape or column.first_misfit(dtype) is not None:
        raise BadValueError(f"a road's sections need finite numbers of the shape {shape}")
    return column.frozen()


cdef Array _table(rows, int columns):
    return zeros("float64", 0, columns) if rows is None or not len(rows) else _column(rows, (len(rows), columns))


cdef inline const void* _start(Array column) noexcept:
    return column.at.data


@cython.final
cdef class Road:
    def __cinit__(self, double length, bint closed, centres, forwards, rights, half_widths, walls, bridged, drawn,
                  kinds=None, progress=None, tuple branches not None=(), patches=None, spans=None):
        count = len(centres)
        if not (2 <= count <= 1 << 24 and 0.0 < length <= 1e7):
            raise BadValueError("a road needs a length, and two or more sections")
        self.length, self.closed, self.steps = length, closed, count - 1
        self.drawn, self.centres = _column(drawn, (count, 3)), _column(centres, (count, 3))
        self.forwards, self.rights = _column(forwards, (count, 3)), _column(rights, (count, 3))
        self.half_widths, self.walls = _column(half_widths, (count,)), _column(walls, (count, 2))
        self.bridged = _column(bridged, (count,), "uint8")
        self.sections = Sections(
            <const V3*>_start(self.drawn), <const V3*>_start(self.centres), <const V3*>_start(self.forwards),
            <const V3*>_start(self.rights), <const double*>_start(self.half_widths), <const double*>_start(self.walls),
            <const uint8_t*>_start(self.bridged), NULL, NULL, self.steps, length, length / self.steps, closed)
        if kinds is not None:
            self.kinds = _column(kinds, (count,), "uint8")
            self.sections.kinds = <const uint8_t*>_start(self.kinds)
        if progress is not None:
            self.progress = _column(progress, (count,))
            self.sections.progress = <const double*>_start(self.progress)
        self.branches = branches
        if branches and (kinds is None or any([each.progress is None or each.kinds is None for each in branches])
                         or not all([type(each) is Road for each in branches])):
            raise BadValueError("only a shaped road has branches, and each needs its progress")
        self.patches, self.spans = _table(patches, 6), _table(spans, 2)
        for first, rows, row, _, _, _ in self.patches.tolist():
            if not (0 <= first < count and 0 <= rows <= count and 0 <= row <= len(self.spans) - rows):
                raise BadValueError("a patch must lie on its road, and have a span for each section")
        self.widest = self.walls.max()
        self.longest_step = 1e-9
        cdef const V3* centre = self.sections.centres
        cdef int i
        for i in range(self.steps):
            self.longest_step = max(self.longest_step, norm(sub(centre[i + 1], centre[i])))

    # Along it, by t

    def at(self, double t):
        cdef const Sections* sections = &self.sections
        cdef double share = _place(self, t)
        cdef int i = min(<int>share, self.steps - 1)
        share -= i
        cdef V3 forward = unit(lerp(sections.forwards[i], sections.forwards[i + 1], share))
        if not largest(forward):
            forward = sections.forwards[i]
        cdef V3 normal = unit(cross(lerp(sections.rights[i], sections.rights[i + 1], share), forward))
        if not normal.y > 0.0 and self.kinds is None:  # the line doubles back
            forward, normal = sections.forwards[i], cross(sections.rights[i], sections.forwards[i])
        return (new_vec3(lerp(sections.centres[i], sections.centres[i + 1], share)), new_vec3(forward),
                new_vec3(cross(forward, normal)), new_vec3(normal),
                sections.half_widths[i] + share * (sections.half_widths[i + 1] - sections.half_widths[i]))

    def nearest(self, point, near, int window):
        cdef V3 target = vec3_of(point, "point")
        cdef double gap, least = INFINITY
        cdef int i, k, best = 0, last = -1
        if near is None:
            for i in range(self.steps + 1):
                gap = _gap(self, i, target, 3.0)  # a road's edge may be nearer to the deck above than to its centre
                if gap < least:
                    least, best = gap, i
        else:
            best = <int>(_place(self, finite(near, "near")) + 0.5)
        least, window = _gap(self, best, target, 0.0), min(max(window, 1), self.steps)
        while best != last:  # downhill only, so never across to another stretch
            last = best
            for k in range(last - window, last + window + 1):
                i = (k + self.steps) % self.steps if self.closed else min(max(k, 0), self.steps)
                gap = _gap(self, i, target, 0.0)
                if gap < least:
                    least, best = gap, i
        return <double>best / self.steps

    def locate(self, point, near=None):
        cdef V3 target = vec3_of(point, "point")
        cdef double _, s = self.closest(target, &_) if near is None else finite(near, "near") * self.length
        cdef Place place = project(&self.sections, target, s)
        return place.s / self.length, place.d, place.h

    cdef double closest(self, V3 point, double* distance) noexcept nogil:
        """The s of the cross-section that is nearest in space, and how far that is."""
        cdef int i, sweep, best = 0
        cdef double across, gap, bound = 0.0  # on the distance; a first sweep, in long strides, finds a true one
        cdef V3 to
        for sweep in range(2):
            i, distance[0] = 0, INFINITY
            while i <= self.steps:
                to = sub(point, self.sections.centres[i])
                across = min(max(dot(to, self.sections.rights[i]), -self.sections.walls[2 * i]),
                             self.sections.walls[2 * i + 1])
                gap = norm(sub(to, scaled(self.sections.rights[i], across)))
                if gap < distance[0]:
                    distance[0], best = gap, i
                i += 1 + _steps_within(self, norm(to) - (self.widest + min(bound, distance[0]) if sweep else 0.0))
            bound = distance[0] + 1e-6
        return best * self.sections.step

    cdef bint surface_near(self, V3 point, V3* ground, V3* normal) noexcept:
        """For a shaped road: the nearest place on it or a branch that the point is over, if there is one."""
        cdef double distance, least = INFINITY
        cdef Place place
        cdef Affine frame
        cdef Road road = self
        cdef int i
        for i in range(-1, len(self.branches)):
            road = self if i < 0 else self.branches[i]
            place = project(&road.sections, point, road.closest(point, &distance))
            if (-HEADROOM < place.h < least and place.beyond < 1.0
                    and abs(place.d) <= reach_at(&road.sections, place.s, place.d)
                    and not road.sections.kinds[step_at(&road.sections, place.s)] & GAP):
                least, frame = place.h, frame_at(&road.sections, place.s)
                ground[0], normal[0] = point_of(&frame, place.d, 0.0), frame.y
        return least < INFINITY

    def nearest_in_plan(self, double x, double z):
        cdef double square, least = INFINITY, lowest = INFINITY
        cdef int i, nearest = 0, paved = -1
        cdef V3 to
        for i in range(self.steps + 1):
            to = sub(self.sections.centres[i], V3(x, 0.0, z))
            square = to.x * to.x + to.z * to.z
            if square < least:
                least, nearest = square, i
            if square <= self.sections.half_widths[i] * self.sections.half_widths[i] and to.y < lowest:
                lowest, paved = to.y, i
        return <double>(nearest if paved < 0 else paved) / self.steps

    # From the land around it

    cdef V3 edge(self, int section, int side, double extra) noexcept nogil:
        """Where the land should be, `extra` metres beyond the left (0) or the right (1) barrier."""
        cdef V3 point = _rail(self, section, (self.sections.walls[2 * section + side] + extra) * (2 * side - 1))
        if self.sections.kinds and self.sections.kinds[section] & (GAP | OPEN_LEFT | OPEN_RIGHT):
            point.y -= PIT
        return point

    cdef Foot foot(self, int step, V3 point) noexcept nogil:
        cdef V3 ahead = level(sub(self.sections.centres[step + 1], self.sections.centres[step]))
        cdef V3 offset = level(sub(point, self.sections.centres[step]))
        cdef double along = min(max(dot(offset, ahead) / max(dot(ahead, ahead), 1e-30), 0.0), 1.0)
        offset = sub(offset, scaled(ahead, along))
        cdef double distance = norm(offset), across = copysign(distance, dot(offset, self.sections.rights[step]))
        cdef const double* wall = self.sections.walls + 2 * step + (across > 0.0)
        return Foot(along, across, distance - wall[0] - (wall[2] - wall[0]) * along)

    cdef bint surface_under(self, V3 point, double* height, V3* normal) noexcept nogil:
        """The highest stretch that the point is on or over, if there is one."""
        cdef int step = 0
        cdef double y, gap, last = INFINITY  # the distance from the step before
        cdef Foot foot
        cdef V3 right
        cdef const V3* centres = self.sections.centres
        height[0] = -INFINITY
        while step < self.steps:
            gap = norm(level(sub(point, centres[step]))) - self.widest - self.longest_step
            if gap > 0.0:
                step, last = step + 1 + _steps_within(self, gap), INFINITY
                continue
            foot = self.foot(step, point)
            gap = abs(foot.across)
            if foot.beyond <= 0.0 and gap <= last and _is_abreast(self, step, point, gap):
                right = lerp(self.sections.rights[step], self.sections.rights[step + 1], foot.along)
                y = lerp(centres[step], centres[step + 1], foot.along).y
                y += foot.across * right.y / max(norm(level(right)), 1e-3)
                if height[0] < y < point.y + HEADROOM:
                    height[0], normal[0] = y, cross(right, sub(centres[step + 1], centres[step]))
            step, last = step + 1, gap
        return height[0] > -INFINITY

    def clearances(self, const double[:, ::1] points not None, double enough):
        if points.shape[1] != 3:
            raise BadValueError("points must have the shape (n, 3)")
        result = full(enough, "float64", points.shape[0])
        cdef double[::1] out = result
        cdef Py_ssize_t i
        cdef int step
        cdef Foot foot
        for branch in self.branches:
            for i, clearance in enumerate(branch.clearances(points, enough).tolist()):
                out[i] = min(out[i], <double>clearance)
        for i in range(points.shape[0]):
            step = 0
            while step < self.steps:
                foot = self.foot(step, (<const V3*>&points[i, 0])[0])
                out[i] = min(out[i], foot.beyond)
                step += 1 + _steps_within(self, abs(foot.across) - self.widest - out[i])
        return result

    def beside(self, const double[::1] places not None, const double[::1] offsets not None):
        if places.shape[0] != offsets.shape[0]:
            raise BadValueError("each place needs an offset")
        points, headings = zeros("float64", places.shape[0], 3), zeros("float64", places.shape[0])
        cdef double[:, ::1] out = points
        cdef double[::1] heading = headings
        cdef Py_ssize_t i
        cdef int step, side
        cdef double along
        cdef V3 right, centre, point
        cdef const double* walls = self.sections.walls
        for i in range(places.shape[0]):
            along = min(places[i], 1.0) * self.steps if places[i] > 0.0 else 0.0
            step, side = min(<int>along, self.steps - 1), copysign(1.0, offsets[i]) > 0.0
            along -= step
            right = unit(level(lerp(self.sections.rights[step], self.sections.rights[step + 1], along)))
            centre = lerp(self.sections.centres[step], self.sections.centres[step + 1], along)
            point = add(centre, scaled(right, offsets[i] + (2 * side - 1) * (
                walls[2 * step + side] * (1.0 - along) + walls[2 * step + 2 + side] * along)))
            point.y = lerp(self.edge(step, side, 0.0), self.edge(step + 1, side, 0.0), along).y
            (<V3*>&out[i, 0])[0], heading[i] = point, atan2_degrees(-right.z, right.x)
        return points, headings


cdef double _place(Road road, double t) except -1.0:
    finite(t, "t")
    return road.steps * (t - floor(t) if road.closed else min(max(t, 0.0), 1.0))


cdef inline double _gap(Road road, int i, V3 target, double height_weight) noexcept nogil:
    cdef V3 to = sub(road.sections.drawn[i], target)
    to.y *= height_weight
    return dot(to, to)


cdef inline V3 _rail(Road road, int i, double offset) noexcept nogil:
    return add(road.sections.centres[i], scaled(road.sections.rights[i], offset))


cdef inline int _steps_within(Road road, double distance) noexcept nogil:
    """How many can be skipped by a search that is this far from anything of interest."""
    return <int>min(distance / road.longest_step, <double>road.steps) if distance > 0.0 else 0


cdef inline bint _is_abreast(Road road, int step, V3 point, double distance) noexcept nogil:
    """Whether neither neighbouring step is nearer. An open road's ends are neighbours of nothing near."""
    return (distance <= abs(road.foot(step + 1 if step + 1 < road.steps else 0, point).across)
            and distance <= abs(road.foot((step or road.steps) - 1, point).across))
