# The outlines of obstacles.

cdef int LONGEST_SPAN = 2048  # points that are simplified together, which takes quadratic time on a zigzag
cdef int HOLE_PROBES = 200  # corners of an outline by which it is told to be a hole


def simplified(const double[:, :] points not None, double tolerance):
    cdef int i, last, middle, first = 0, corners = 1, count = _count(points, 2)
    cdef uint8_t[::1] kept = zeros("uint8", count)
    result = zeros("float64", count, 2)
    cdef double[:, ::1] out = result
    for i in range(count):
        kept[i] = i % LONGEST_SPAN == 0 or i == count - 1
    _put(&out[0, 0], _at(points, 0))
    while first < count - 1:
        last = first + 1
        while not kept[last]:
            last += 1
        middle = _furthest(points, first, last, tolerance)
        if middle != first:
            kept[middle] = True
        else:
            _put(&out[corners, 0], _at(points, last))
            first, corners = last, corners + 1
    return result[:corners].copy()


cdef int _furthest(const double[:, :] points, int first, int last, double tolerance) noexcept nogil:
    """From the chord; `first` if none is beyond the tolerance."""
    cdef V3 start = _at(points, first), chord = sub(_at(points, last), start)
    cdef double most = 0.0
    cdef int i
    for i in range(first + 1, last):
        most = max(most, _square_off(sub(_at(points, i), start), chord))
    if most > tolerance * tolerance:
        for i in range(first + 1, last):  # points along a side that is parallel to the chord tie with its corner
            if _square_off(sub(_at(points, i), start), chord) >= most * (1.0 - 1e-6):
                return i
    return first


cdef inline double _square_off(V3 offset, V3 chord) noexcept nogil:
    cdef double share = min(max(dot(offset, chord) / max(dot(chord, chord), 1e-18), 0.0), 1.0)
    offset = sub(offset, scaled(chord, share))
    return dot(offset, offset)


def thickened(const double[:, :] points not None, double thickness):
    cdef int i, count = _count(points, 2)
    result = zeros("float64", 2 * count, 2)
    cdef double[:, ::1] out = result
    cdef V3 mean, mitre
    for i in range(count):
        mean = scaled(add(_normal(points, max(i - 1, 0)), _normal(points, min(i, count - 2))), 0.5)
        mitre = scaled(scaled(_divided(mean, max(dot(mean, mean), 0.25)), thickness), 0.5)
        _put(&out[i, 0], add(_at(points, i), mitre))
        _put(&out[2 * count - 1 - i, 0], sub(_at(points, i), mitre))
    return result


cdef inline V3 _normal(const double[:, :] points, int i) noexcept nogil:
    cdef V3 edge = sub(_at(points, i + 1), _at(points, i))
    return _divided(V3(-edge.y, edge.x, 0.0), norm(edge))


def boxes_around(const double[:, ::1] boxes not None, double left, double top, double right, double bottom):
    if boxes.shape[1] != 4:
        raise BadValueError("a box is four numbers")
    cdef Py_ssize_t i
    return [i for i in range(boxes.shape[0])
            if boxes[i, 0] < left and boxes[i, 1] < top and boxes[i, 2] > right and boxes[i, 3] > bottom]


def contains(const double[:, :] outer not None, const double[:, :] inner not None):
    cdef int i, probe = 0, count = _count(outer, 1), stride = _count(inner, 1) // HOLE_PROBES + 1
    cdef bint inside = True
    cdef V3 a, b
    while inside and probe < inner.shape[0]:
        inside = False
        for i in range(count):  # the sides that a ray to the right crosses
            a, b = sub(_at(outer, i), _at(inner, probe)), sub(_at(outer, (i + 1) % count), _at(inner, probe))
            inside ^= (a.y > 0.0) != (b.y > 0.0) and (a.x * b.y > a.y * b.x) == (b.y > a.y)
        probe += stride
    return inside
