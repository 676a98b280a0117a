"""Fewer triangles, by collapsing edges in the order of Garland and Heckbert's quadric error.

Vertices at one place are one point. A collapse moves a point onto its neighbour, so no place is invented, and a vertex
that has no partner there keeps its own attributes.
"""
from libc.math cimport sqrt
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t
from libc.string cimport memcmp, memcpy, memset

from pyengine.core.base.linear cimport V3, add, cross, dot, largest, scaled, sub, v3
from pyengine.core.base.sorting cimport Keyed, depth_key, sort_keyed
from pyengine.core.meshing.triangles cimport check_triangles

from pyengine.core.base.arrays import full, zeros
from pyengine.errors import BadValueError

cdef enum:
    MOST_TRIES = 8  # of one point in a round, or the hub of a fan would take quadratic time
    MOST_SEARCHED = 64  # triangles around a point, for the same reason

# How firmly an open border and a seam hold their line, against a face's own plane.
cdef double BORDER = 10.0, SEAM = 1.0
cdef double EVENNESS = 1e-6  # on a flat face, short edges go first

ctypedef struct Quadric:  # the sum of weighted squares of distances from planes
    V3 squares, products, linear
    double constant, weight

ctypedef struct Surface:
    int vertices, triangles
    V3* places  # in a box of size 1
    const float* uvs
    const uint8_t* colors
    const int32_t* parts
    int32_t* corners
    int32_t* point  # of each vertex: the first vertex at the place where it now is
    int32_t* first  # the corners at a point are around[first[point]:first[point + 1]]
    int32_t* around
    uint8_t* tries
    Quadric* quadrics


cdef inline void _add_plane(Quadric* q, V3 normal, V3 through, double weight) noexcept nogil:
    cdef double length = sqrt(dot(normal, normal))
    if length < 1e-150:
        return
    cdef V3 n = scaled(normal, 1.0 / length)
    cdef double d = -dot(n, through)
    cdef Quadric plane = Quadric(scaled(v3(n.x * n.x, n.y * n.y, n.z * n.z), weight),
                                 scaled(v3(n.x * n.y, n.y * n.z, n.z * n.x), weight),
                                 scaled(n, d * weight), d * d * weight, weight)
    _add_quadric(q, &plane)


cdef inline void _add_quadric(Quadric* q, const Quadric* more) noexcept nogil:
    q[0] = Quadric(add(q.squares, more.squares), add(q.products, more.products), add(q.linear, more.linear),
                   q.constant + more.constant, q.weight + more.weight)


cdef inline double _error(const Quadric* q, V3 p) noexcept nogil:
    return (dot(q.squares, v3(p.x * p.x, p.y * p.y, p.z * p.z)) + q.constant
            + 2.0 * (dot(q.products, v3(p.x * p.y, p.y * p.z, p.z * p.x)) + dot(q.linear, p)))


cdef inline int _next(int corner) noexcept nogil:
    return corner - 2 if corner % 3 == 2 else corner + 1


cdef inline int _at(const Surface* s, int corner) noexcept nogil:
    return s.point[s.corners[corner]]


cdef inline bint _is_gone(const Surface* s, int corner) noexcept nogil:
    cdef int a = _at(s, corner), b = _at(s, _next(corner)), c = _at(s, _next(_next(corner)))
    return a == b or b == c or c == a


cdef void _weld(Surface* s, int32_t* table, uint32_t mask) noexcept nogil:
    """To a ten-millionth of the size, which closes the gaps that rounding leaves along a seam."""
    cdef int32_t cell[3]
    cdef uint64_t hashed
    cdef uint32_t slot
    cdef int vertex, k
    for vertex in range(s.vertices):
        hashed = 0
        for k in range(3):
            cell[k] = <int32_t>((<double*>&s.places[vertex])[k] * 1e7 + 2e7 + 0.5)
            (<double*>&s.places[vertex])[k] = cell[k] * 1e-7 - 2.0
            hashed = (hashed ^ hashed >> 29) * 0xBF58476D1CE4E5B9ULL + <uint64_t>cell[k]
        slot = <uint32_t>(hashed * 0x9E3779B97F4A7C15ULL >> 32) & mask
        while table[slot] >= 0 and memcmp(&s.places[table[slot]], &s.places[vertex], sizeof(V3)):
            slot = slot + 1 & mask
        if table[slot] < 0:
            table[slot] = vertex
        s.point[vertex] = table[slot]


cdef void _connect(Surface* s) noexcept nogil:
    """Drops the triangles that are gone, and lists the corners at each point."""
    cdef int i, kept = 0
    for i in range(s.triangles):
        if not _is_gone(s, 3 * i):
            s.corners[3 * kept], s.corners[3 * kept + 1], s.corners[3 * kept + 2] = (
                s.corners[3 * i], s.corners[3 * i + 1], s.corners[3 * i + 2])
            kept += 1
    s.triangles = kept
    memset(s.first, 0, (s.vertices + 1) * sizeof(int32_t))
    for i in range(3 * kept):
        s.first[_at(s, i)] += 1
    for i in range(s.vertices):
        s.first[i + 1] += s.first[i]
    for i in range(3 * kept):
        s.first[_at(s, i)] -= 1
        s.around[s.first[_at(s, i)]] = i


cdef inline bint _look_alike(const Surface* s, int a, int b) noexcept nogil:
    return ((s.parts == NULL or s.parts[a] == s.parts[b])
            and (s.uvs == NULL or (s.uvs[2 * a] == s.uvs[2 * b] and s.uvs[2 * a + 1] == s.uvs[2 * b + 1]))
            and (s.colors == NULL or not memcmp(s.colors + 4 * a, s.colors + 4 * b, 4)))


cdef double _firmness(const Surface* s, int corner) noexcept nogil:
    """Of the edge that starts at a corner: 0 if the same surface goes on across it."""
    cdef int a = _at(s, corner), b = _at(s, _next(corner)), other, i
    cdef int end = a if s.first[a + 1] - s.first[a] < s.first[b + 1] - s.first[b] else b
    for i in range(s.first[end], min(s.first[end + 1], s.first[end] + MOST_SEARCHED)):
        other = s.around[i] if end == b else _next(_next(s.around[i]))
        if _at(s, other) == b and _at(s, _next(other)) == a:
            return 0.0 if (_look_alike(s, s.corners[corner], s.corners[_next(other)])
                           and _look_alike(s, s.corners[_next(corner)], s.corners[other])) else SEAM
    return BORDER


cdef double _shading(const Surface* s, int a, int b) noexcept nogil:
    """How much the colour changes from one vertex to another. From black to white holds about as a fold would."""
    cdef double change = 0.0
    cdef int k
    for k in range(4 if s.colors else 0):
        change += ((s.colors[4 * a + k] - s.colors[4 * b + k]) / 510.0) ** 2
    return change


cdef void _sum_planes(Surface* s) noexcept nogil:
    cdef V3 here, edge, face
    cdef double hold
    cdef int corner
    for corner in range(3 * s.triangles):
        here = s.places[_at(s, corner)]
        edge = sub(s.places[_at(s, _next(corner))], here)
        face = cross(edge, sub(s.places[_at(s, _next(_next(corner)))], here))
        _add_plane(&s.quadrics[_at(s, corner)], face, here, sqrt(dot(face, face)))
        hold = _firmness(s, corner) * dot(edge, edge)
        if hold:
            _add_plane(&s.quadrics[_at(s, corner)], cross(edge, face), here, hold)
            _add_plane(&s.quadrics[_at(s, _next(corner))], cross(edge, face), here, hold)
        hold = _shading(s, s.corners[corner], s.corners[_next(corner)]) * sqrt(dot(face, face))
        if hold:
            _add_plane(&s.quadrics[_at(s, corner)], edge, here, hold)
            _add_plane(&s.quadrics[_at(s, _next(corner))], edge, add(here, edge), hold)


cdef inline double _cost(const Surface* s, int corner, int onto) noexcept nogil:
    cdef const Quadric* q = &s.quadrics[_at(s, corner)]
    cdef V3 edge = sub(s.places[_at(s, onto)], s.places[_at(s, corner)])
    return _error(q, s.places[_at(s, onto)]) + EVENNESS * dot(edge, edge) * q.weight


cdef int _lost_by(const Surface* s, int a, int b) noexcept nogil:
    """The triangles that go if one point moves onto another, or 0 if any other would turn over."""
    cdef V3 p, q, before, after
    cdef int corner, one, two, lost = 0
    for corner in s.around[s.first[a]:s.first[a + 1]]:
        one, two = _at(s, _next(corner)), _at(s, _next(_next(corner)))
        if one == two:
            continue
        if one == b or two == b:
            lost += 1
            continue
        p, q = s.places[one], s.places[two]
        before, after = cross(sub(p, s.places[a]), sub(q, s.places[a])), cross(sub(p, s.places[b]), sub(q, s.places[b]))
        if largest(before) and dot(before, after) <= 0.25 * sqrt(dot(before, before) * dot(after, after)):
            return 0
    return lost


cdef void _collapse(Surface* s, int a, int b, int32_t* partner) noexcept nogil:
    """A vertex that shares an edge with one at the other point gives way to it."""
    cdef int corner, other, _
    for corner in s.around[s.first[a]:s.first[a + 1]]:
        other = corner
        for _ in range(2):
            other = _next(other)
            if _at(s, other) == b:
                partner[s.corners[corner]] = s.corners[other]
    for corner in s.around[s.first[a]:s.first[a + 1]]:
        s.point[s.corners[corner]] = b
        if partner[s.corners[corner]] >= 0:
            s.corners[corner] = partner[s.corners[corner]]
    _add_quadric(&s.quadrics[b], &s.quadrics[a])


cdef bint _round(Surface* s, int wanted, Keyed* edges, int32_t* partner) noexcept nogil:
    """Returns whether any edge went. A point's list of corners holds only until it has had a part in a collapse."""
    cdef int count = 3 * s.triangles, left = s.triangles, excess = left - wanted, i, corner, a, b, lost
    cdef double forth, back
    for corner in range(count):
        forth, back = _cost(s, corner, _next(corner)), _cost(s, _next(corner), corner)
        edges[corner] = Keyed(depth_key(<float>sqrt(max(min(forth, back), 0.0))), 2 * corner + (back < forth))
    sort_keyed(edges, edges + count, count)
    memset(s.tries, 0, s.vertices)
    for i in range(count):
        # An edge is listed twice and takes two triangles along. Dearer ones wait, as this round may bring cheaper.
        if left <= wanted or (i > min(excess, count // 4) and s.triangles - left > min(excess, count // 4) // 16):
            break
        corner = edges[i].item // 2
        a, b = _at(s, corner), _at(s, _next(corner))
        if edges[i].item % 2:
            a, b = b, a
        if a == b or s.tries[a] >= MOST_TRIES:
            continue
        s.tries[a] += 1
        lost = _lost_by(s, a, b)
        if 0 < lost < left:
            _collapse(s, a, b, partner)
            s.tries[a] = s.tries[b] = MOST_TRIES
            left -= lost
    return left < s.triangles


def simplify(const double[:, ::1] positions not None, const int32_t[:, ::1] triangles not None,
             const float[:, ::1] uvs, const uint8_t[:, ::1] colors, const int32_t[::1] parts, int wanted):
    check_triangles(positions, triangles)
    cdef int count = positions.shape[0], corners = 3 * triangles.shape[0], slots = 1 << count.bit_length() + 1, i
    if ((uvs is not None and (uvs.shape[0], uvs.shape[1]) != (count, 2)) or (parts is not None and len(parts) != count)
            or (colors is not None and (colors.shape[0], colors.shape[1]) != (count, 4))):
        raise BadValueError("each vertex needs two UVs, four channels and a part, or none")
    result, points = zeros("int32", corners // 3, 3), zeros("int32", count)
    cdef int32_t[:, ::1] out = result
    cdef int32_t[::1] point = points, first = zeros("int32", count + 1), around = zeros("int32", corners)
    cdef int32_t[::1] table = full(-1, "int32", slots), edges = zeros("int32", 4 * corners)
    cdef double[:, ::1] places = zeros("float64", count, 3)
    cdef double[:, ::1] quadrics = zeros("float64", count, sizeof(Quadric) // sizeof(double))
    cdef uint8_t[::1] tries = zeros("uint8", count)
    cdef const V3* given = <const V3*>&positions[0, 0]
    cdef double size = 1e-150
    cdef Surface s = Surface(count, corners // 3, <V3*>&places[0, 0], NULL, NULL, NULL, &out[0, 0], &point[0],
                             &first[0], &around[0], &tries[0], <Quadric*>&quadrics[0, 0])
    if uvs is not None:
        s.uvs = &uvs[0, 0]
    if colors is not None:
        s.colors = &colors[0, 0]
    if parts is not None:
        s.parts = &parts[0]
    with nogil:
        memcpy(s.corners, &triangles[0, 0], corners * sizeof(int32_t))
        for i in range(count):
            size = max(size, largest(sub(given[i], given[0])))
        for i in range(count):
            s.places[i] = scaled(sub(given[i], given[0]), 1.0 / size)
        _weld(&s, &table[0], slots - 1)
        _connect(&s)
        _sum_planes(&s)
        memset(&table[0], 0xFF, count * sizeof(int32_t))  # from here on it holds each vertex's partner
        while s.triangles > wanted and _round(&s, wanted, <Keyed*>&edges[0], &table[0]):
            _connect(&s)
    return result[:s.triangles], points


def used_vertices(const int32_t[:, ::1] triangles not None, int low, int high):
    if triangles.shape[1] != 3 or not 0 <= low <= high:
        raise BadValueError("triangles needs 3 columns, and the range must not run backwards")
    result, used = zeros("int32", triangles.shape[0], 3), zeros("int32", high - low)
    cdef int32_t[:, ::1] out = result
    cdef int32_t[::1] vertices = used, number = zeros("int32", high - low)
    cdef int i, k, vertex, kept = 0, count = 0
    for i in range(triangles.shape[0]):
        if not (low <= min(triangles[i, 0], triangles[i, 1], triangles[i, 2])
                and max(triangles[i, 0], triangles[i, 1], triangles[i, 2]) < high):
            continue
        for k in range(3):
            vertex = triangles[i, k]
            if not number[vertex - low]:
                vertices[count], number[vertex - low] = vertex, count + 1
                count += 1
            out[kept, k] = number[vertex - low] - 1
        kept += 1
    return result[:kept], used[:count]
