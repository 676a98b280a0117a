"""Ground as a regular grid of heights. Each cell is cut from its north-east corner to its south-west one."""
cimport cython
from libc.math cimport INFINITY, floor
from libc.stdint cimport int32_t, uint32_t, uint8_t

from pyengine.core.base.linear cimport V3, add, lerp, scaled, unit, v3

from pyengine.core.base.arrays import array_of, full, zeros
from pyengine.errors import BadValueError

cdef enum:
    MOST_POINTS = 1 << 28

cdef double FLARE = 0.05  # a skirt leans out, so that it also closes a seam seen from straight above


cdef inline double _hash(int x, int y, uint32_t seed) noexcept nogil:
    cdef uint32_t bits = (<uint32_t>x * 0x9E3779B1U ^ <uint32_t>y * 0x85EBCA77U) + seed * 0xC2B2AE3DU
    bits = (bits ^ bits >> 16) * 0x7FEB352DU
    bits = (bits ^ bits >> 15) * 0x846CA68BU
    return (bits ^ bits >> 16) * (1.0 / 4294967295.0)


def fractal_noise(int rows, int columns, int features, uint32_t seed, double height=1.0):
    if not (0 < features <= 1 << 16 and 0 < rows <= 1 << 13 and 0 < columns <= 1 << 13):
        raise BadValueError(f"noise cannot have {features} features a side in {rows} x {columns} points")
    result = zeros("float64", rows, columns)
    cdef double[:, ::1] out = result
    cdef double strength = 1.0, x, y, across, down, top, bottom
    cdef int row, column, left, right, upper, lower
    while strength == 1.0 or 2 * features <= max(rows, columns):
        for row in range(rows):
            y = (row + 0.5) * features / rows
            upper, lower, down = <int>y, (<int>y + 1) % features, smoothstep(y - floor(y))
            for column in range(columns):
                x = (column + 0.5) * features / columns
                left, across = <int>x, smoothstep(x - floor(x))
                right = left + 1 if left + 1 < features else 0
                top = _hash(left, upper, seed) * (1.0 - across) + _hash(right, upper, seed) * across
                bottom = _hash(left, lower, seed) * (1.0 - across) + _hash(right, lower, seed) * across
                out[row, column] += strength * (top + (bottom - top) * down)
        features, strength, seed = 2 * features, 0.45 * strength, seed + 0x632BE5ABU
    cdef double least = result.min(), span = result.max() - least or 1.0
    for row in range(rows):
        for column in range(columns):
            out[row, column] = (out[row, column] - least) / span * height
    return result


def scale_heights(float[:, ::1] heights not None, double factor):
    cdef Py_ssize_t i
    for i in range(heights.shape[0] * heights.shape[1]):
        (&heights[0, 0])[i] = <float>((&heights[0, 0])[i] * factor)


def resample(const float[:, ::1] source not None, int rows, int columns, double base):
    if rows < 2 or columns < 2 or <double>rows * columns > MOST_POINTS or not source.shape[0] or not source.shape[1]:
        raise BadValueError(f"resampling needs a point to read, and 2 x 2 to {<int>MOST_POINTS:,} to write")
    result = zeros("float64", rows, columns)
    cdef double[:, ::1] out = result
    cdef Py_ssize_t row, column, left, right, upper, lower
    cdef double x, y, top, bottom
    for row in range(rows):
        y = <double>row * (source.shape[0] - 1) / (rows - 1.0)
        upper, lower = <int>y, min(<int>y + 1, source.shape[0] - 1)
        for column in range(columns):
            x = <double>column * (source.shape[1] - 1) / (columns - 1.0)
            left, right = <int>x, min(<int>x + 1, source.shape[1] - 1)
            top = source[upper, left] + (<double>source[upper, right] - source[upper, left]) * (x - left)
            bottom = source[lower, left] + (<double>source[lower, right] - source[lower, left]) * (x - left)
            out[row, column] = top + (bottom - top) * (y - upper) + base
    return result


@cython.final
cdef class Heightfield:
    def __cinit__(self, heights, double west, double north, double step_x, double step_z):
        self.heights = array_of(heights, "float64")
        cdef double[:, ::1] view = self.heights
        if view.shape[0] < 2 or view.shape[1] < 2 or self.heights.size > MOST_POINTS or not (step_x > 0.0 < step_z):
            raise BadValueError("a height field needs at least 2 x 2 points, some way apart")
        self.points, self.rows, self.columns = &view[0, 0], view.shape[0], view.shape[1]
        self.west, self.north, self.step_x, self.step_z = west, north, step_x, step_z

    cdef Facet facet(self, double x, double z) noexcept nogil:
        """Beyond the edge, that of the nearest point on it."""
        x = clamp((x - self.west) / self.step_x, 0.0, self.columns - 1)
        z = clamp((z - self.north) / self.step_z, 0.0, self.rows - 1)
        cdef int column = min(<int>x, self.columns - 2), row = min(<int>z, self.rows - 2)
        cdef double* first = self.points + row * self.columns + column
        cdef int way = 1
        cdef Facet facet
        x, z = x - column, z - row
        if x + z > 1.0:
            first, x, z, way = first + self.columns + 1, 1.0 - x, 1.0 - z, -1
        facet.corners[:] = [first, first + way, first + way * self.columns]
        facet.weights[:] = [1.0 - x - z, x, z]
        facet.normal = v3(way * (first[0] - facet.corners[1][0]) / self.step_x, 1.0,
                          way * (first[0] - facet.corners[2][0]) / self.step_z)
        return facet

    cdef double height(self, double x, double z) noexcept nogil:
        cdef Facet f = self.facet(x, z)
        return f.corners[0][0] * f.weights[0] + f.corners[1][0] * f.weights[1] + f.corners[2][0] * f.weights[2]

    cdef V3 point(self, int row, int column) noexcept nogil:
        return v3(self.west + column * self.step_x, self.points[row * self.columns + column],
                  self.north + row * self.step_z)

    def height_at(self, double x, double z):
        return self.height(x, z)

    def coarser(self):
        return Heightfield(self.heights[::2, ::2], self.west, self.north, 2.0 * self.step_x, 2.0 * self.step_z)

    def bounds(self):
        cdef V3 last = self.point(self.rows - 1, self.columns - 1)
        return (self.west, self.heights.min(), self.north), (last.x, self.heights.max(), last.z)

    def vertices(self, int top=0, int bottom=MOST_POINTS):
        cdef int i, first = min(max(top, 0), self.rows) * self.columns
        cdef int count = max(min(max(bottom, 0), self.rows) * self.columns - first, 0)
        positions, normals = zeros("float64", count, 3), zeros("float32", count, 3)
        cdef double[:, ::1] points = positions
        cdef float[:, ::1] out = normals
        for i in range(count):
            (<V3*>&points[i, 0])[0] = self.point((first + i) // self.columns, i % self.columns)
            _put_normal(self, first + i, &out[i, 0])
        return positions, normals

    def normals_of(self, const int32_t[::1] points not None):
        result = zeros("float32", points.shape[0], 3)
        cdef float[:, ::1] out = result
        cdef Py_ssize_t i
        for i in range(points.shape[0]):
            if not 0 <= points[i] < self.rows * self.columns:
                raise BadValueError(f"the field has no point {points[i]}")
            _put_normal(self, points[i], &out[i, 0])
        return result

    def uvs_of(self, const int32_t[::1] points not None, double across, double down):
        result = zeros("float64", points.shape[0], 2)
        cdef double[:, ::1] out = result
        cdef Py_ssize_t i
        for i in range(points.shape[0]):
            out[i, 0] = (self.west + points[i] % self.columns * self.step_x - self.west) / across
            out[i, 1] = (self.north + points[i] // self.columns * self.step_z - self.north) / down
        return result

    def chunk(self, int top, int left, int bottom, int right, double skirt, int level):
        _check_window(self, top, left, bottom, right)
        if not 0 <= level < 8:
            raise BadValueError(f"a field has no level {level}")
        cdef int rows = bottom - top + 1, columns = right - left + 1, inner = rows * columns
        cdef int rim = 2 * (rows + columns - 2), row, column, i, k, following
        cdef long long finest_columns = (<long long>(self.columns - 1) << level) + 1
        positions, places = zeros("float64", inner + rim, 3), zeros("int32", inner + rim)
        skirts = zeros("int32", 2 * rim, 3)
        cdef double[:, ::1] position_view = positions
        cdef int32_t[::1] place = places
        cdef int32_t[:, ::1] out = skirts
        cdef V3* points = <V3*>&position_view[0, 0]
        cdef V3 outwards
        for i in range(inner):
            row, column = top + i // columns, left + i % columns
            points[i], place[i] = self.point(row, column), (row * finest_columns + column) << level
        row = column = 0
        for k in range(rim):  # clockwise, seen from above
            i = row * columns + column
            outwards = v3((column == columns - 1) - (column == 0), 0.0, (row == rows - 1) - (row == 0))
            points[inner + k] = add(points[i], scaled(add(scaled(outwards, FLARE), v3(0.0, -1.0, 0.0)), skirt))
            place[inner + k] = place[i]
            if row == 0 and column < columns - 1:
                column += 1
            elif column == columns - 1 and row < rows - 1:
                row += 1
            elif column > 0:
                column -= 1
            else:
                row -= 1
            following = row * columns + column
            out[2 * k, 0], out[2 * k, 1], out[2 * k, 2] = i, following, inner + k
            out[2 * k + 1, 0], out[2 * k + 1, 1], out[2 * k + 1, 2] = following, inner + (k + 1) % rim, inner + k
        return positions, places, skirts


cdef int _check_window(Heightfield field, int top, int left, int bottom, int right) except -1:
    if not (0 <= top < bottom < field.rows and 0 <= left < right < field.columns):
        raise BadValueError("the chunk is not within the field")
    return 0


cdef void _put_normal(Heightfield field, int point, float* out) noexcept nogil:
    cdef int row = point // field.columns, column = point % field.columns
    cdef V3 west = field.point(row, max(column - 1, 0)), east = field.point(row, min(column + 1, field.columns - 1))
    cdef V3 north = field.point(max(row - 1, 0), column), south = field.point(min(row + 1, field.rows - 1), column)
    cdef V3 normal = unit(v3((west.y - east.y) / (east.x - west.x), 1.0, (north.y - south.y) / (south.z - north.z)))
    out[0], out[1], out[2] = normal.x, normal.y, normal.z


def widest_seam(levels, int top, int left, int bottom, int right):
    cdef list fields = [<Heightfield?>field for field in levels if field is not None]
    if not fields:
        raise BadValueError("land needs a level")
    cdef Heightfield finest = fields[0], level
    _check_window(finest, top, left, bottom, right)
    cdef double widest = 0.0, low, high, height
    cdef int row, column
    cdef V3 point
    for row in range(top, bottom + 1):
        column = left
        while column <= right:
            point, low, high = finest.point(row, column), INFINITY, -INFINITY
            for level in fields:
                height = level.height(point.x, point.z)
                low, high = min(low, height), max(high, height)
            widest = max(widest, high - low)
            column += 1 if row == top or row == bottom else right - left
    return widest


def paint_ground(const double[:, ::1] positions not None, const float[:, ::1] normals not None,
                 const double[:, ::1] bands not None, const double[::1] cliff):
    if (positions.shape[1] != 3 or normals.shape[1] != 3 or normals.shape[0] != positions.shape[0]
            or not bands.shape[0] or bands.shape[1] != 4 or cliff is not None and cliff.shape[0] < 3):
        raise BadValueError("painting needs a normal for each position, and bands of (height, red, green, blue)")
    result = full(255, "uint8", positions.shape[0], 4)
    cdef uint8_t[:, ::1] out = result
    cdef Py_ssize_t i, k, below, above
    cdef double share
    cdef V3 color
    for i in range(positions.shape[0]):
        above = 0
        while above < bands.shape[0] - 1 and bands[above, 0] < positions[i, 1]:
            above += 1
        below = max(above - 1, 0)
        share = clamp((positions[i, 1] - bands[below, 0]) / (bands[above, 0] - bands[below, 0]), 0.0, 1.0)
        color = lerp((<const V3*>&bands[below, 1])[0], (<const V3*>&bands[above, 1])[0], share)
        if cliff is not None:  # from about 26 degrees to 41
            color = lerp(color, (<const V3*>&cliff[0])[0], smoothstep((0.9 - normals[i, 1]) / 0.15))
        for k in range(3):
            out[i, k] = <uint8_t>((&color.x)[k] + 0.5)
    return result
