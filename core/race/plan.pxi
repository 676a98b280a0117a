# Geometry seen from above. A level vector is a V3 whose y is 0.

ctypedef struct Capsule:
    V3 nose, tail  # level; the centres of its round ends
    double radius


cdef inline double clamp(double value, double low, double high) noexcept nogil:
    return min(max(value, low), high)


cdef inline double mix(double a, double b, double share) noexcept nogil:
    return a + (b - a) * share


cdef inline double blend(double rate, double dt) noexcept nogil:
    """The share of a gap that closes in dt, so that easing is the same at any tick rate."""
    return 1.0 - exponential(-rate * dt)


cdef inline double wrapped(double value, double period) noexcept nogil:
    return clamp(value - period * floored(value / period), 0.0, period)


cdef inline double shortest(double gap, double period) noexcept nogil:
    return gap - period * floored(gap / period + 0.5)


cdef inline V3 along(V3 start, V3 direction, double distance) noexcept nogil:
    return add(start, scaled(direction, distance))


cdef inline V3 right_of(V3 ahead) noexcept nogil:
    return v3(-ahead.z, 0.0, ahead.x)


cdef inline V3 unit_or(V3 a, V3 fallback) noexcept nogil:
    cdef double size = norm(a)
    return scaled(a, 1.0 / size) if size > 1e-9 else fallback


cdef inline V3 veered(V3 ahead, double angle) noexcept nogil:
    """Turned right by a small angle in radians."""
    return unit_or(along(ahead, right_of(ahead), angle), ahead)


cdef inline double yaw_of(V3 ahead) noexcept nogil:
    return atan2_degrees(0.0 - ahead.x, 0.0 - ahead.z)


cdef inline V3 from_segment(V3 point, V3 a, V3 b) noexcept nogil:
    """The shortest way from a segment to a point."""
    cdef V3 edge = sub(b, a), offset = sub(point, a)
    return along(offset, edge, -clamp(dot(offset, edge) / max(dot(edge, edge), 1e-18), 0.0, 1.0))


cdef inline V3 shorter(V3 a, V3 b) noexcept nogil:
    return a if dot(a, a) <= dot(b, b) else b


cdef inline bint straddles(V3 a, V3 b, V3 c, V3 d) noexcept nogil:
    cdef V3 side = right_of(sub(b, a))
    return dot(side, sub(c, a)) * dot(side, sub(d, a)) < 0.0


cdef V3 between_segments(V3 a, V3 b, V3 c, V3 d) noexcept nogil:
    """The shortest way from cd to ab; zero if they cross."""
    if straddles(a, b, c, d) and straddles(c, d, a, b):
        return v3(0.0, 0.0, 0.0)
    return shorter(shorter(from_segment(a, c, d), from_segment(b, c, d)),
                   scaled(shorter(from_segment(c, a, b), from_segment(d, a, b)), -1.0))


cdef void* zeroed(size_t count, size_t item) except NULL:
    cdef void* memory = calloc(count + 1, item)
    if memory == NULL:
        raise MemoryError()
    return memory


cdef int set_pose(Node node, V3 position, Q rotation, bint jump) except -1:
    cdef Record* record = node.changing()
    record.pose.position, record.pose.rotation, record.angles = position, rotation, q_angles(rotation)
    if jump:
        record.movement = JUMPED
    return 0
