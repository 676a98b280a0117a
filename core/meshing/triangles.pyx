"""Mesh building: triangles from polygons and grids, normals from triangles, and moved vertices."""
from libc.math cimport INFINITY, fabs, sqrt
from libc.stdint cimport int32_t, uint8_t

from pyengine.core.base.linear cimport (Affine, V3, add, apply, cofactors, cross, determinant, dot, largest, lower,
                                        scaled, sub, turn, unit, upper, v3)
from pyengine.core.base.matrices cimport Mat4

from pyengine.core.base.arrays import array_of, zeros
from pyengine.errors import BadValueError

cdef enum:
    MOST_TRIANGLES = 1 << 24


cdef int _check_indices(const double[:, ::1] positions, const int32_t* indices, Py_ssize_t count) except -1:
    cdef Py_ssize_t i
    if positions.shape[1] != 3:
        raise BadValueError(f"positions needs 3 columns, got {positions.shape[1]}")
    for i in range(count):
        if not 0 <= indices[i] < positions.shape[0]:
            raise BadValueError(f"a face uses vertex {indices[i]}, but there are {positions.shape[0]}")
    return 0


cdef int check_triangles(const double[:, ::1] positions, const int32_t[:, ::1] triangles) except -1:
    if triangles.shape[1] != 3 or not 0 < triangles.shape[0] <= MOST_TRIANGLES:
        raise BadValueError(f"triangles needs 3 columns and 1 to {<int>MOST_TRIANGLES:,} rows")
    return _check_indices(positions, &triangles[0, 0], 3 * triangles.shape[0])


def smooth_normals(const double[:, ::1] positions not None, const int32_t[:, ::1] triangles not None):
    check_triangles(positions, triangles)
    result = zeros("float64", positions.shape[0], 3)
    cdef double[:, ::1] out = result
    cdef const V3* points = <const V3*>&positions[0, 0]
    cdef V3* normals = <V3*>&out[0, 0]
    cdef V3 face
    cdef Py_ssize_t i, k
    with nogil:
        for i in range(triangles.shape[0]):  # the cross product weighs each face by its area
            face = cross(sub(points[triangles[i, 1]], points[triangles[i, 0]]),
                         sub(points[triangles[i, 2]], points[triangles[i, 0]]))
            for k in range(3):
                normals[triangles[i, k]] = add(normals[triangles[i, k]], face)
        for i in range(positions.shape[0]):
            normals[i] = unit(normals[i]) if largest(normals[i]) else v3(0.0, 1.0, 0.0)
    return result


def transform_vertices(Mat4 matrix not None, const double[:, ::1] positions not None,
                       const float[:, ::1] normals not None):
    if positions.shape[1] != 3 or normals.shape[1] != 3 or normals.shape[0] != positions.shape[0]:
        raise BadValueError("positions and normals must both have the shape (n, 3)")
    if matrix.rows[3] != (0.0, 0.0, 0.0, 1.0):
        raise BadValueError("the matrix must be affine: its last row is (0, 0, 0, 1)")
    moved, turned = zeros("float64", positions.shape[0], 3), zeros("float64", positions.shape[0], 3)
    cdef double[:, ::1] points = moved, directions = turned
    cdef Affine m
    cdef Py_ssize_t i
    for i in range(4):
        (&m.x)[i] = v3(matrix.m[0][i], matrix.m[1][i], matrix.m[2][i])
    cdef Affine for_normals = cofactors(&m)
    cdef bint mirrored = determinant(&m) < 0.0
    cdef V3 normal
    with nogil:
        for i in range(positions.shape[0]):
            normal = turn(&for_normals, v3(normals[i, 0], normals[i, 1], normals[i, 2]))
            (<V3*>&points[i, 0])[0] = apply(&m, (<const V3*>&positions[i, 0])[0])
            (<V3*>&directions[i, 0])[0] = unit(scaled(normal, -1.0 if mirrored else 1.0))
    return moved, turned, mirrored


def extent_along(const double[:, ::1] positions not None, double x, double y, double z):
    if positions.shape[1] != 3:
        raise BadValueError("a position has three numbers")
    cdef double along, low = INFINITY, high = -INFINITY
    cdef Py_ssize_t i
    for i in range(positions.shape[0]):
        along = dot((<const V3*>&positions[i, 0])[0], v3(x, y, z))
        low, high = min(low, along), max(high, along)
    return high - low


def cylinder_around(const double[:, ::1] positions not None, const int32_t[:, ::1] triangles not None):
    check_triangles(positions, triangles)
    cdef double square = 0.0, low = INFINITY, high = -INFINITY
    cdef V3 point
    cdef int32_t vertex
    for vertex in (&triangles[0, 0])[:3 * triangles.shape[0]]:
        point = (<const V3*>&positions[vertex, 0])[0]
        square, low, high = max(square, point.x * point.x + point.z * point.z), min(low, point.y), max(high, point.y)
    return sqrt(square), low, high


def box_around(const double[:, ::1] positions not None, const int32_t[:, ::1] triangles not None):
    check_triangles(positions, triangles)
    cdef const V3* points = <const V3*>&positions[0, 0]
    cdef V3 low = points[triangles[0, 0]], high = low
    cdef int32_t vertex
    for vertex in (&triangles[0, 0])[:3 * triangles.shape[0]]:
        low, high = lower(low, points[vertex]), upper(high, points[vertex])
    return (low.x, low.y, low.z), (high.x, high.y, high.z)


def shifted(const int32_t[:, ::1] triangles not None, int by):
    result = zeros("int32", triangles.shape[0], triangles.shape[1])
    cdef int32_t[:, ::1] out = result
    cdef Py_ssize_t i
    for i in range(triangles.shape[0] * triangles.shape[1]):
        (&out[0, 0])[i] = (&triangles[0, 0])[i] + by
    return result


def flipped(const int32_t[:, ::1] triangles not None, const uint8_t[::1] mirrored not None):
    result = array_of(triangles, "int32")
    if triangles.shape[1] != 3 or (result.size and not 0 <= result.min() <= result.max() < mirrored.shape[0]):
        raise BadValueError("triangles needs 3 columns, and a flag for each of their vertices")
    cdef int32_t[:, ::1] out = result
    cdef Py_ssize_t i
    for i in range(out.shape[0]):
        if mirrored[out[i, 0]] + mirrored[out[i, 1]] + mirrored[out[i, 2]] >= 2:
            out[i, 0], out[i, 2] = out[i, 2], out[i, 0]
    return result


def repeated(const int32_t[:, ::1] triangles not None, int copies, int vertices):
    result = zeros("int32", copies, triangles.shape[0] * triangles.shape[1])
    cdef int32_t[:, ::1] out = result
    cdef Py_ssize_t copy, i
    for copy in range(copies):
        for i in range(out.shape[1]):
            out[copy, i] = (&triangles[0, 0])[i] + <long long>copy * vertices
    return result.reshape(-1, 3)


def separate_triangles(int count):
    result = zeros("int32", count, 3)
    cdef int32_t[:, ::1] out = result
    cdef Py_ssize_t i
    for i in range(3 * <Py_ssize_t>count):
        (&out[0, 0])[i] = i
    return result


def grid_triangles(int rows, int columns):
    if rows < 2 or columns < 2 or 2.0 * rows * columns > MOST_TRIANGLES:
        raise BadValueError(f"a grid needs at least 2 x 2 points and at most {<int>MOST_TRIANGLES // 2:,}")
    result = zeros("int32", 2 * (rows - 1) * (columns - 1), 3)
    cdef int32_t[:, ::1] out = result
    cdef int row, column, corner, i = 0
    with nogil:
        for row in range(rows - 1):
            for column in range(columns - 1):
                corner = row * columns + column
                out[i, 0], out[i, 1], out[i, 2] = corner, corner + columns, corner + 1
                out[i + 1, 0], out[i + 1, 1], out[i + 1, 2] = corner + 1, corner + columns, corner + columns + 1
                i += 2
    return result


ctypedef struct Polygon:
    const V3* points
    const int32_t* vertices
    int32_t* after  # a ring of the corners that are left
    int32_t* back  # the same ring, the other way round
    V3 normal


cdef inline V3 _corner(const Polygon* p, int corner) noexcept nogil:
    return p.points[p.vertices[corner]]


cdef inline double _turn(const Polygon* p, V3 a, V3 b, V3 c) noexcept nogil:
    """Positive where a, b, c turn the way that the polygon does."""
    return dot(cross(sub(b, a), sub(c, a)), p.normal)


cdef inline bint _same(V3 a, V3 b) noexcept nogil:
    return largest(sub(a, b)) == 0.0


cdef bint _is_ear(const Polygon* p, int before) noexcept nogil:
    cdef int last = p.after[p.after[before]], other = p.after[last]
    cdef V3 a = _corner(p, before), b = _corner(p, p.after[before]), c = _corner(p, last), point
    if _turn(p, a, b, c) <= 0.0:
        return False
    while other != before:
        point = _corner(p, other)
        # A corner may stand twice, where a bridge joins the outline to a hole.
        if (_turn(p, a, b, point) >= 0.0 and _turn(p, b, c, point) >= 0.0 and _turn(p, c, a, point) >= 0.0
                and not (_same(point, a) or _same(point, b) or _same(point, c))):
            return False
        other = p.after[other]
    return True


cdef int _flattest(const Polygon* p, int before, int left) noexcept nogil:
    cdef int best = before, _
    cdef double area, least = -1.0
    for _ in range(left):
        area = fabs(_turn(p, _corner(p, before), _corner(p, p.after[before]),
                          _corner(p, p.after[p.after[before]])))
        if least < 0.0 or area < least:
            best, least = before, area
        before = p.after[before]
    return best


cdef void _clip_ears(Polygon* p, int count, int first, int32_t* out) noexcept nogil:
    cdef int i, left, tried, before = 0
    cdef bint crossed = False
    p.normal = v3(0.0, 0.0, 0.0)
    for i in range(count):
        p.after[i], p.back[i] = (i + 1) % count, (i + count - 1) % count
        p.normal = add(p.normal, cross(sub(_corner(p, i), _corner(p, 0)),
                                       sub(_corner(p, p.after[i]), _corner(p, 0))))
    for left in range(count, 2, -1):
        tried = 0
        while left > 3 and not crossed and not _is_ear(p, before):
            before, tried = p.after[before], tried + 1
            if tried == left:  # no ear: the outline is degenerate here, or it crosses itself
                before = _flattest(p, before, left)
                crossed = left > 256  # searching again for each corner would take cubic time
                break
        i = p.after[before]
        out[0], out[1], out[2] = first + before, first + i, first + p.after[i]
        out += 3
        p.after[before] = p.after[i]
        p.back[p.after[i]] = before
        if left > 256:  # the next ear of a spiral is just behind, and going right round for each takes cubic time
            before = p.back[before]


def triangulate(const double[:, ::1] positions not None, const int32_t[::1] vertices not None,
                const int32_t[::1] sizes not None):
    cdef int i, first = 0, least = 3, most = 0
    cdef long long corners = 0
    for i in range(sizes.shape[0]):
        least, most, corners = min(least, sizes[i]), max(most, sizes[i]), corners + sizes[i]
    if not corners or least < 3 or corners != vertices.shape[0]:
        raise BadValueError("each polygon needs 3 corners or more, and the sizes must add up to the corners")
    _check_indices(positions, &vertices[0], vertices.shape[0])
    result = zeros("int32", vertices.shape[0] - 2 * sizes.shape[0], 3)
    cdef int32_t[:, ::1] out = result
    cdef int32_t[::1] ring = zeros("int32", 2 * most)
    cdef Polygon polygon
    polygon.back = &ring[ring.shape[0] // 2]
    polygon.points, polygon.after = <const V3*>&positions[0, 0], &ring[0]
    with nogil:
        for i in range(sizes.shape[0]):
            polygon.vertices = &vertices[first]
            _clip_ears(&polygon, sizes[i], first, &out[first - 2 * i, 0])
            first += sizes[i]
    return result
