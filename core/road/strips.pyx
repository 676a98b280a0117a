"""The vertices of a road: strips of quads between rails that run along it, and the prisms that stand by it."""
cimport cython
from libc.math cimport INFINITY, fabs, rint, sqrt
from libc.stdint cimport int32_t, uint8_t

from pyengine.core.base.linear cimport V3, add, cross, dot, largest, norm, scaled, sub, unit
from pyengine.core.road.road cimport (CARRIED, FORK, GAP, OPEN_LEFT, OPEN_RIGHT, Road, Sections, TWISTED,
                                      index_within)

from pyengine.core.base.arrays import array_of, full, zeros
from pyengine.core.meshing.triangles import grid_triangles, triangulate
from pyengine.errors import BadValueError

cdef double TOLERANCE = 0.0035  # widths by which the drawn road may be off in height
cdef double LONGEST_QUAD = 2.5  # widths
cdef double KERB_WIDTH = 0.09  # widths
cdef double SKIRT = 1.0  # metres that a barrier reaches below the road, to meet the ground or be a bridge's side
cdef double PIER_SPACING = 22.0  # metres

cdef enum:  # what a section is, besides its road's own kinds
    KERBED = 256
    JUNCTION = 512
    BRIDGED = 1024
    BARE = 1 | 2 | 4  # a gap, or an open edge

cdef enum:
    TWISTED_COLUMNS = 4  # a twisted quad's diagonal leaves the surface by less, the narrower it is
    FORK_STEPS = 3  # in one quad at most, where another road is cut to fit this one

cdef enum Edge:
    PAVING, KERB, BARRIER

cdef enum Face:
    TOP, TILED_TOP, UNDERSIDE, LEFT_WALL, RIGHT_WALL  # a tiled top repeats its texture across the strip

ctypedef struct Rail:
    Edge edge
    double share  # of the way from the centre to the edge; negative on the left
    double up, u


@cython.final
cdef class Strips:
    cdef readonly object stations
    cdef Road road
    cdef const int32_t[::1] at
    cdef int32_t[::1] kinds
    cdef double width, step

    def __cinit__(self, Road road not None, const uint8_t[::1] kerbed not None, const uint8_t[::1] junction not None,
                  double width):
        if kerbed.shape[0] != road.steps + 1 or junction.shape[0] != road.steps + 1:
            raise BadValueError("each section must say whether it has kerbs, and whether it is in a junction")
        self.road, self.width, self.step = road, width, road.length / road.steps
        self.kinds = zeros("int32", road.steps + 1)
        cdef int i, k, last, first = 0
        for i in range(road.steps + 1):
            self.kinds[i] = ((KERBED if kerbed[i] else 0) | (JUNCTION if junction[i] else 0)
                             | (BRIDGED if road.sections.bridged[i] else 0))
            if road.sections.kinds:  # what can be seen from beside or below needs an underside
                self.kinds[i] |= road.sections.kinds[i] & ~CARRIED
                for k in range(-2 * <int>(width / self.step), 2 * <int>(width / self.step)):
                    if road.sections.kinds[index_within(i + k, road.steps, road.closed)] & BARE:
                        self.kinds[i] |= BRIDGED
        found = [0]
        while first < road.steps:
            last = first + 1
            while (last < road.steps and last + 1 - first <= LONGEST_QUAD * width / self.step
                   and self.kinds[last] == self.kinds[first] and self._spans(first, last + 1)):
                last += 1
            found.append(last)
            first = last
        self.at = self.stations = array_of(found, "int32").frozen()

    cdef bint _spans(self, int first, int last) noexcept nogil:
        """Whether one row of quads may stand for all the sections between two."""
        cdef const Sections* sections = &self.road.sections
        cdef double a = sections.half_widths[first], b = sections.half_widths[last], tolerance = TOLERANCE * self.width
        cdef V3 start, chord, off
        cdef Rail rail
        cdef int i, k
        # A twisted quad's diagonal leaves the surface, and a tapered one's kinks the lines on it.
        cdef double twist = sections.rights[first].y * a - sections.rights[last].y * b
        if sections.kinds:
            twist = dot(sections.rights[last], self._normal(first)) * b
            twist /= 2 * TWISTED_COLUMNS if self.kinds[first] & TWISTED else 1
        if (fabs(twist) > 2.0 * tolerance or fabs(a - b) > 6.0 * tolerance
                or self.kinds[first] & FORK and last - first > FORK_STEPS):
            return False
        for k in range(4):
            rail = Rail(BARRIER if k & 2 else PAVING, 1.0 if k & 1 else -1.0, 0.0, 0.0)
            start = self._on(rail, first)
            chord = sub(self._on(rail, last), start)
            if dot(chord, sections.forwards[first]) <= 0.0 or dot(chord, sections.forwards[last]) <= 0.0:
                return False
            chord = unit(chord)
            for i in range(first + 1, last):
                off = sub(self._on(rail, i), start)
                off = sub(off, scaled(chord, dot(off, chord)))
                # A wheel in the road shows sooner than an edge out of line.
                if sections.kinds:
                    off = add(off, scaled(self._normal(i), 2.0 * dot(off, self._normal(i))))
                else:
                    off.y *= 3.0
                if norm(off) > 3.0 * tolerance:
                    return False
        return True

    cdef inline double _offset(self, Rail rail, int i) noexcept nogil:
        cdef double half = self.road.sections.half_widths[i], wall = self.road.sections.walls[2 * i + (rail.share > 0)]
        if rail.edge == KERB:
            return rail.share * min(half + KERB_WIDTH * self.width, wall)
        return rail.share * (half if rail.edge == PAVING else wall)

    cdef inline V3 _beside(self, int i, double offset, double up) noexcept nogil:
        cdef V3 lift = scaled(self._normal(i), up) if self.road.sections.kinds else V3(0.0, up, 0.0)
        return add(add(self.road.sections.centres[i], scaled(self.road.sections.rights[i], offset)), lift)

    cdef inline V3 _on(self, Rail rail, int i) noexcept nogil:
        return self._beside(i, self._offset(rail, i), rail.up)

    cdef inline V3 _normal(self, int i) noexcept nogil:
        return cross(self.road.sections.rights[i], self.road.sections.forwards[i])

    cdef inline double _v(self, int i, double repeat) noexcept nogil:
        """A whole number of repeats, so that a lap has no seam."""
        return <double>-i / self.road.steps * max(rint(self.road.length / repeat), 1.0)

    cdef list _strip(self, Rail left, Rail right, Face face, double repeat, int needs, int barred):
        """The rows of quads that are of the kinds it `needs`, without the triangles that have no width."""
        cdef int row, i, k, side, kind, used = 0, count = 0, stations = self.at.shape[0]
        triangles = grid_triangles(stations, 2)
        cdef int32_t[:, ::1] corners = triangles
        cdef int32_t[::1] numbers = zeros("int32", 2 * stations)
        for k in range(corners.shape[0]):
            kind, i = self.kinds[self.at[k // 2]], self.at[(k + 1) // 2]
            if (kind & (needs | barred | GAP) == needs
                    and largest(sub(self._on(right, i), self._on(left, i))) > 1e-6 * self.width):
                # The grid's rows run along the road, towards -v; reversing the corners turns its faces up.
                corners[count, 0], corners[count, 1], corners[count, 2] = corners[k, 2], corners[k, 1], corners[k, 0]
                numbers[corners[count, 0]] = numbers[corners[count, 1]] = numbers[corners[count, 2]] = True
                count += 1
        for k in range(2 * stations):
            numbers[k], used = used if numbers[k] else -1, used + numbers[k]
        for k in range(count):
            for side in range(3):
                corners[k, side] = numbers[corners[k, side]]

        positions, uvs, normals = zeros("float64", used, 3), zeros("float32", used, 2), zeros("float32", used, 3)
        cdef double[:, ::1] points = positions
        cdef float[:, ::1] places = uvs, directions = normals
        cdef double u, v, outwards = -1.0 if face == LEFT_WALL else 1.0
        cdef V3 normal
        for k in range(2 * stations):
            row, i = numbers[k], self.at[k // 2]
            if row < 0:
                continue
            (<V3*>&points[row, 0])[0] = self._on(right if k & 1 else left, i)
            u, v, normal = right.u if k & 1 else left.u, self._v(i, repeat), self._normal(i)
            if face == TILED_TOP:
                u *= (self._offset(right, i) - self._offset(left, i)) / repeat
            elif face == UNDERSIDE:
                normal = scaled(normal, -1.0)
            elif face != TOP:  # a sign must read from the road; both faces get one light, so the normal leans up
                u, v = v * outwards, u
                normal = sub(scaled(normal, 0.8), scaled(self.road.sections.rights[i], 0.6 * outwards))
            places[row, 0], places[row, 1] = u, v
            directions[row, 0], directions[row, 1], directions[row, 2] = normal.x, normal.y, normal.z
        return [(positions, triangles[:count], uvs, normals)] if count else []

    cdef list _both_sides(self, Edge inner, Edge outer, Face face, int needs, int barred):
        cdef double repeat = self.width / 3.0
        barred |= JUNCTION
        return (self._strip(Rail(outer, -1.0, 0.0, 1.0), Rail(inner, -1.0, 0.0, 0.0), face, repeat, needs, barred)
                + self._strip(Rail(inner, 1.0, 0.0, 0.0), Rail(outer, 1.0, 0.0, 1.0), face, repeat, needs, barred))

    def paving(self):
        strips = self._strip(Rail(PAVING, -1.0, 0.0, 0.0), Rail(PAVING, 1.0, 0.0, 1.0), TOP, self.width, 0, TWISTED)
        cdef double left, right
        for k in range(TWISTED_COLUMNS if self.road.sections.kinds else 0):
            left, right = k / <double>TWISTED_COLUMNS, (k + 1) / <double>TWISTED_COLUMNS
            strips += self._strip(Rail(PAVING, 2 * left - 1, 0.0, left), Rail(PAVING, 2 * right - 1, 0.0, right), TOP,
                                  self.width, TWISTED, 0)
        return strips

    def kerbs(self):
        return self._both_sides(PAVING, KERB, TOP, KERBED, 0)

    def verges(self, bint beside_kerbs):
        if not beside_kerbs:
            return self._both_sides(PAVING, BARRIER, TILED_TOP, 0, 0)
        return (self._both_sides(PAVING, BARRIER, TILED_TOP, 0, KERBED)
                + self._both_sides(KERB, BARRIER, TILED_TOP, KERBED, 0))

    def barriers(self, double height):
        cdef double foot = 1.0 + SKIRT / height, repeat = 8.0 * height
        return (self._strip(Rail(BARRIER, -1.0, height, 0.0), Rail(BARRIER, -1.0, -SKIRT, foot), LEFT_WALL, repeat, 0,
                            JUNCTION | OPEN_LEFT)
                + self._strip(Rail(BARRIER, 1.0, -SKIRT, foot), Rail(BARRIER, 1.0, height, 0.0), RIGHT_WALL, repeat, 0,
                              JUNCTION | OPEN_RIGHT))

    cdef list _underside(self, Rail first, Rail second):
        return self._strip(first, second, UNDERSIDE, 4.0, BRIDGED, 0)

    def decks(self):
        return (self._underside(Rail(BARRIER, 1.0, 0.0, 0.0), Rail(BARRIER, 0.8, -SKIRT, 0.5))
                + self._underside(Rail(BARRIER, 0.8, -SKIRT, 0.0), Rail(BARRIER, -0.8, -SKIRT, 4.0))
                + self._underside(Rail(BARRIER, -0.8, -SKIRT, 0.0), Rail(BARRIER, -1.0, 0.0, 0.5)))

    def piers(self, const uint8_t[::1] overhead not None):
        if overhead.shape[0] != self.road.steps + 1:
            raise BadValueError("each section must say whether it is over another")
        cdef const Sections* sections = &self.road.sections
        cdef double top, last = -INFINITY, ground = self.road.centres[:, 1].min() - SKIRT
        cdef V3 centre, across, along
        cdef V3[4] corners
        cdef int i, k
        found = []
        for i in range(overhead.shape[0]):
            centre, across = sections.centres[i], scaled(sections.rights[i], 0.5 * sections.half_widths[i])
            top, along = centre.y - fabs(across.y) - SKIRT / 2.0, scaled(sections.forwards[i], 0.7)
            if (sections.bridged[i] and not (overhead[i] or self.kinds[i] & (GAP | FORK))
                    and (i - last) * self.step >= PIER_SPACING and top > ground + 2.0 * SKIRT):
                corners = [sub(scaled(across, -1.0), along), sub(across, along), add(across, along), sub(along, across)]
                outline = array_of([(centre.x + corners[k].x, centre.z + corners[k].z) for k in range(4)])
                found.append((outline, ground, top))
                last = i
        return found

    def sweep(self, const double[:, ::1] profile not None, const double[:, ::1] room not None, double repeat):
        cdef int row, column, i, k, rows = self.at.shape[0], columns = min(profile.shape[0], 1 << 30)
        if profile.shape[1] != 3 or room.shape[0] != rows or room.shape[1] != 2:
            raise BadValueError("a profile has rows of three numbers, and each station needs its room on both sides")
        triangles = grid_triangles(rows, columns)
        positions, uvs = zeros("float64", rows * columns, 3), zeros("float64", rows * columns, 2)
        cdef double[:, ::1] points = positions, places = uvs
        cdef double offset
        for row in range(rows):
            for column in range(columns):
                i, k = self.at[row], row * columns + column
                offset = min(max(profile[column, 0], -0.95 * room[row, 0]), 0.95 * room[row, 1])
                (<V3*>&points[k, 0])[0] = add(self._beside(i, offset, 0.0), scaled(self._normal(i), profile[column, 1]))
                places[k, 0], places[k, 1] = profile[column, 2], self._v(i, repeat)
        return positions, triangles[:, ::-1], uvs


cdef object _anticlockwise(const double[:, :] outline):
    """Seen from above."""
    if not 0 < outline.shape[0] <= 1 << 24 or outline.shape[1] != 2:
        raise BadValueError("an outline needs corners of (x, z)")
    cdef int i, after, count = outline.shape[0]
    cdef double area = 0.0
    for i in range(count):
        after = (i + 1) % count
        area += (outline[i, 0] * (outline[after, 1] - outline[i, 1])
                 - outline[i, 1] * (outline[after, 0] - outline[i, 0]))
    return outline[::-1] if area > 0.0 else outline


def prism_sides(const double[:, :] outline not None, double base, double top, double repeat):
    cdef const double[:, :] ring = _anticlockwise(outline)
    cdef int i, k, end, count = ring.shape[0]
    positions, uvs = zeros("float64", 4 * count, 3), zeros("float64", 4 * count, 2)
    triangles = zeros("int32", 2 * count, 3)
    cdef double[:, ::1] points = positions, places = uvs
    cdef int32_t[:, ::1] corners = triangles
    cdef double dx, dz, length, around = 0.0
    for i in range(count):
        dx, dz = ring[(i + 1) % count, 0] - ring[i, 0], ring[(i + 1) % count, 1] - ring[i, 1]
        length = sqrt(dx * dx + dz * dz)
        around += length
        for k in range(4):  # along the foot, and back along the top
            end = (i + 1) % count if k in (1, 2) else i
            (<V3*>&points[4 * i + k, 0])[0] = V3(ring[end, 0], base if k < 2 else top, ring[end, 1])
            places[4 * i + k, 0] = (around if k in (1, 2) else around - length) / repeat
            places[4 * i + k, 1] = (top - base) / repeat if k < 2 else 0.0
        for k in range(2):
            corners[2 * i + k, 0], corners[2 * i + k, 1], corners[2 * i + k, 2] = 4 * i, 4 * i + k + 1, 4 * i + k + 2
    return positions, triangles, uvs


def prism_lid(const double[:, :] outline not None, double top, double repeat):
    cdef const double[:, :] ring = _anticlockwise(outline)
    cdef int i, count = ring.shape[0]
    positions, uvs, order = zeros("float64", count, 3), zeros("float64", count, 2), zeros("int32", count)
    cdef double[:, ::1] points = positions, places = uvs
    cdef int32_t[::1] corners = order
    for i in range(count):
        (<V3*>&points[i, 0])[0], corners[i] = V3(ring[i, 0], top, ring[i, 1]), i
        places[i, 0], places[i, 1] = (ring[i, 0] - ring[0, 0]) / repeat, (ring[i, 1] - ring[0, 1]) / repeat
    return positions, triangulate(positions, order, full(count, "int32", 1)), uvs, full((0, 1, 0), "float32", count, 3)
