"""Static geometry at load: copies put in place, and sunlight and shadow worked into their colours."""
cimport cython
from libc.math cimport INFINITY, ceil, floor, sqrt
from libc.stdint cimport int32_t, uint8_t

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport (Affine, Box, V3, add, apply, box_between, compose, cross, dot, lower, moved_box,
                                        q_looking, scaled, sub, turn, turning, unit, upper, v3)
from pyengine.core.base.vectors cimport vec3_of
from pyengine.core.meshing.heightfield cimport Heightfield
from pyengine.core.meshing.triangles cimport check_triangles

from mmap import mmap

from pyengine.core.base.arrays import over, zeros
from pyengine.errors import BadValueError

cdef enum:
    SIDE = 1024  # of the shadow map
    TAPS = 4


cdef Affine _placing(const double* place) noexcept nogil:
    """A place is x, y, z, yaw and scale."""
    cdef double sine, cosine, scale = place[4]
    sincos_degrees(place[3], &sine, &cosine)
    return Affine(v3(cosine * scale, 0.0, -sine * scale), v3(0.0, scale, 0.0), v3(sine * scale, 0.0, cosine * scale),
                  v3(place[0], place[1], place[2]))


def place_copies(const double[:, ::1] positions not None, const float[:, ::1] normals not None,
                 const double[:, ::1] places not None):
    cdef Py_ssize_t count = positions.shape[0], copy, i, at
    if positions.shape[1] != 3 or normals.shape[1] != 3 or normals.shape[0] != count or places.shape[1] != 5:
        raise BadValueError("copies need a normal for each position, and places of five numbers")
    if <double>places.shape[0] * count > 1 << 26:  # which also keeps the product within 32 bits
        raise BadValueError(f"{places.shape[0]:,} copies of {count:,} vertices are too many to merge; use a crowd")
    moved, turned = zeros("float64", places.shape[0] * count, 3), zeros("float32", places.shape[0] * count, 3)
    cdef double[:, ::1] points = moved
    cdef float[:, ::1] out = turned
    cdef Affine placing
    cdef V3 normal
    for copy in range(places.shape[0]):
        placing = _placing(&places[copy, 0])
        for i in range(count):
            at = copy * count + i
            (<V3*>&points[at, 0])[0] = apply(&placing, (<const V3*>&positions[i, 0])[0])
            normal = scaled(turn(&placing, v3(normals[i, 0], normals[i, 1], normals[i, 2])), 1.0 / places[copy, 4])
            out[at, 0], out[at, 1], out[at, 2] = normal.x, normal.y, normal.z
    return moved, turned


def ground_quads(const double[:, ::1] places not None, Heightfield land not None, double away_x, double away_z,
                 double offset, double half_length, double half_width):
    if places.shape[1] != 5:
        raise BadValueError("a place has five numbers")
    result = zeros("float64", 4 * places.shape[0], 3)
    cdef double[:, ::1] out = result
    cdef double along, across, sag
    cdef V3* corners
    cdef Py_ssize_t i, k
    for i in range(places.shape[0]):
        corners = <V3*>&out[4 * i, 0]
        for k in range(4):
            along = places[i, 4] * (offset + half_length * (2 * (k % 2) - 1))
            across = places[i, 4] * half_width * (2 * (k // 2) - 1)
            corners[k].x = places[i, 0] + away_x * along - away_z * across
            corners[k].z = places[i, 2] + away_z * along + away_x * across
            corners[k].y = land.height(corners[k].x, corners[k].z)
        sag = (land.height((corners[1].x + corners[2].x) / 2, (corners[1].z + corners[2].z) / 2)
               - (corners[1].y + corners[2].y) / 2)
        for k in range(4):
            corners[k].y += max(sag, 0.0) + 0.01 * half_length * places[i, 4] + 0.05
    return result


def box_around_copies(const double[:, ::1] positions not None, const double[:, ::1] places not None):
    if positions.shape[1] != 3 or places.shape[1] != 5:
        raise BadValueError("a position has three numbers, and a place five")
    cdef V3 low = v3(INFINITY, INFINITY, INFINITY), high = scaled(low, -1.0), least = low, most = high, point
    cdef Py_ssize_t i
    for i in range(positions.shape[0]):
        point = (<const V3*>&positions[i, 0])[0]
        low, high = lower(low, point), upper(high, point)
    for i in range(places.shape[0]):
        if places[i, 3] != 0.0:  # make room for any yaw
            point = upper(scaled(low, -1.0), high)
            high.x = high.z = sqrt(point.x * point.x + point.z * point.z)
            low.x = low.z = -high.x
            break
    for i in range(places.shape[0]):
        point = (<const V3*>&places[i, 0])[0]
        least = lower(least, add(point, scaled(low, places[i, 4])))
        most = upper(most, add(point, scaled(high, places[i, 4])))
    return (least.x, least.y, least.z), (most.x, most.y, most.z)


cdef inline int _texel(double place) noexcept nogil:
    return <int>min(place, <double>SIDE) if place > -1.0 else -1


@cython.final
cdef class Sunlight:
    cdef float[:, ::1] nearest  # for each ray, how far towards the sun its first surface is
    cdef Affine to_map
    cdef V3 to_sun, direct, ambient
    cdef double texel

    def __cinit__(self, direction, direct, ambient, low, high):
        self.to_sun = unit(scaled(vec3_of(direction, "direction"), -1.0))
        self.direct, self.ambient = vec3_of(direct, "direct"), vec3_of(ambient, "ambient")
        cdef Affine axes = turning(q_looking(scaled(self.to_sun, -1.0), v3(0.0, 1.0, 0.0)))
        cdef Affine to_light = Affine(v3(axes.x.x, axes.y.x, axes.z.x), v3(axes.x.y, axes.y.y, axes.z.y),
                                      v3(axes.x.z, axes.y.z, axes.z.z), v3(0.0, 0.0, 0.0))
        cdef Box box = box_between(vec3_of(low, "low"), vec3_of(high, "high"))
        box = moved_box(&to_light, &box)
        self.texel = max(box.half.x, box.half.y, 1e-6) * 2.0 / (SIDE - 2)
        cdef double scale = 1.0 / self.texel
        self.to_map = Affine(scaled(to_light.x, scale), scaled(to_light.y, scale), scaled(to_light.z, scale),
                             sub(v3(SIDE / 2.0, SIDE / 2.0, 0.0), scaled(box.centre, scale)))
        # Pages of its own, which go back to the system with it. In the heap they would stay for good.
        self.nearest = over(mmap(-1, SIDE * SIDE * sizeof(float)), "float32", SIDE, SIDE)
        self.nearest[:, :] = -INFINITY

    cdef void _draw(self, V3 a, V3 b, V3 c) noexcept nogil:
        cdef int top = max(_texel(ceil(min(a.y, b.y, c.y))), 0), bottom = _texel(floor(max(a.y, b.y, c.y)))
        cdef int left = max(_texel(ceil(min(a.x, b.x, c.x))), 0), right = _texel(floor(max(a.x, b.x, c.x)))
        if top > bottom or left > right:
            return
        b, c = sub(b, a), sub(c, a)
        cdef double per_area = 1.0 / (b.x * c.y - b.y * c.x), u, v
        cdef int x, y
        for y in range(top, min(bottom + 1, <int>SIDE)):
            for x in range(left, min(right + 1, <int>SIDE)):
                u = ((x - a.x) * c.y - (y - a.y) * c.x) * per_area
                v = ((y - a.y) * b.x - (x - a.x) * b.y) * per_area
                if min(u, v, 1.0 - u - v) >= -1e-9:
                    self.nearest[y, x] = max(self.nearest[y, x], <float>(a.z + b.z * u + c.z * v))

    def cast(self, const double[:, ::1] positions not None, const int32_t[:, ::1] triangles not None,
             const double[:, ::1] places not None):
        check_triangles(positions, triangles)
        if places.shape[1] != 5:
            raise BadValueError("a place has five numbers")
        cdef double[:, ::1] room = zeros("float64", positions.shape[0], 3)
        cdef V3* points = <V3*>&room[0, 0]
        cdef Affine placing, to_map
        cdef Py_ssize_t copy, i
        for copy in range(places.shape[0]):
            placing = _placing(&places[copy, 0])
            to_map = compose(&self.to_map, &placing)
            for i in range(positions.shape[0]):
                points[i] = apply(&to_map, (<const V3*>&positions[i, 0])[0])
            for i in range(triangles.shape[0]):
                self._draw(points[triangles[i, 0]], points[triangles[i, 1]], points[triangles[i, 2]])

    def cast_land(self, Heightfield land not None):
        cdef V3[4] corners
        cdef int row, column, k
        for row in range(land.rows - 1):
            for column in range(land.columns - 1):
                for k in range(4):
                    corners[k] = apply(&self.to_map, land.point(row + k // 2, column + k % 2))
                self._draw(corners[0], corners[2], corners[1])
                self._draw(corners[1], corners[2], corners[3])

    cdef bint _reaches(self, V3 point) noexcept nogil:
        point = apply(&self.to_map, point)
        cdef int x = _texel(floor(point.x + 0.5)), y = _texel(floor(point.y + 0.5))
        return not (0 <= x < SIDE and 0 <= y < SIDE and self.nearest[y, x] > point.z)

    cdef double _sunny_share(self, V3 point, V3 normal, double spread) noexcept nogil:
        """Taps around the point, lifted off its surface so that it does not shade itself."""
        cdef V3 east = unit(cross(normal, v3(0.0, 0.0, 1.0) if abs(normal.z) < 0.9 else v3(0.0, 1.0, 0.0)))
        cdef V3 north = cross(normal, east), tap
        cdef int k, sunny = 0
        point = add(point, scaled(normal, self.texel + 0.2 * spread))
        for k in range(TAPS):
            tap = add(scaled(east, spread * (2 * (k % 2) - 1)), scaled(north, spread * (2 * (k // 2) - 1)))
            sunny += self._reaches(add(point, tap))
        return sunny / <double>TAPS

    def shade(self, const double[:, ::1] positions not None, const float[:, ::1] normals not None,
              const uint8_t[:, ::1] colors not None, tint, double spread, bint lit):
        cdef Py_ssize_t count = positions.shape[0], i, k
        if (positions.shape[1] != 3 or normals.shape[1] != 3 or colors.shape[1] != 4
                or normals.shape[0] != count or colors.shape[0] != count):
            raise BadValueError("each position needs a normal and a colour")
        result = zeros("uint8", count, 4)
        cdef uint8_t[:, ::1] out = result
        cdef double[4] factors = [part / 255.0 for part in tint]
        cdef double[4] light = [1.0, 1.0, 1.0, 1.0]
        cdef double cosine, share, full, value
        cdef V3 normal
        spread = max(spread, self.texel / 2.0)
        for i in range(count):
            normal = unit(v3(normals[i, 0], normals[i, 1], normals[i, 2]))
            cosine, share = max(dot(normal, self.to_sun), 0.0), 1.0
            if cosine > 0.0:
                share = self._sunny_share((<const V3*>&positions[i, 0])[0], normal, spread)
            for k in range(3):
                light[k] = (&self.ambient.x)[k] + (&self.direct.x)[k] * cosine * share
                if not lit:  # it keeps its colour in the sun, and darkens as a lit surface would
                    full = (&self.ambient.x)[k] + (&self.direct.x)[k] * cosine
                    light[k] = light[k] / full if full > 0.0 else 1.0
            for k in range(4):
                value = colors[i, k] * factors[k] * light[k] + 0.5
                out[i, k] = <uint8_t>min(value, 255.0) if value > 0.0 else 0
        return result
