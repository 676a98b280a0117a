# Upright prisms on the road: exactly for cars, and as a map of lanes for drivers.

cdef enum:
    LANES = 32  # evenly from barrier to barrier

cdef double HEADROOM = 1.5  # a car's height
cdef double KERB = 0.1  # a car rides over what is this low


cdef inline double lane_offset(double left, double right, int lane) noexcept nogil:
    return (left + right) * (lane + 0.5) / <int>LANES - left


cdef inline bint in_the_way(const Prism* prism, double y) noexcept nogil:
    return prism.base - HEADROOM < y < prism.top - KERB


cdef inline bint is_near(const Prism* prism, V3 point, double reach) noexcept nogil:
    cdef V3 apart = level(sub(point, prism.centre))
    return dot(apart, apart) < (prism.radius + reach) * (prism.radius + reach)


cdef bint _encloses(const Course* road, const Prism* prism, V3 point) noexcept nogil:
    cdef V3 b, a = road.corners[prism.first + prism.count - 1]
    cdef bint inside = False
    for b in road.corners[prism.first:prism.first + prism.count]:
        if (a.z > point.z) != (b.z > point.z) and point.x < mix(a.x, b.x, (point.z - a.z) / (b.z - a.z)):
            inside = not inside
        a = b
    return inside


cdef V3 from_outline(const Course* road, const Prism* prism, V3 nose, V3 tail) noexcept nogil:
    """The shortest way from a prism to a level segment; zero if they overlap."""
    cdef V3 b, a = road.corners[prism.first + prism.count - 1], way = v3(1e18, 0.0, 0.0)
    if _encloses(road, prism, nose):
        return v3(0.0, 0.0, 0.0)
    for b in road.corners[prism.first:prism.first + prism.count]:
        way, a = shorter(way, between_segments(nose, tail, a, b)), b
    return way


cdef double sunk_depth(const Course* road, const Capsule* shape, double y) noexcept nogil:
    """How far a capsule is into the obstacle that it is furthest into."""
    cdef V3 middle = lerp(shape.nose, shape.tail, 0.5)
    cdef double depth = 0.0, reach = norm(sub(shape.nose, middle)) + shape.radius
    cdef int i
    for i in range(road.prism_count):
        if is_near(&road.prisms[i], middle, reach) and in_the_way(&road.prisms[i], y):
            depth = max(depth, shape.radius - norm(from_outline(road, &road.prisms[i], shape.nose, shape.tail)))
    return depth


cdef void _map_clearance(Course* road, const Prism* prism) noexcept nogil:
    cdef Spot spot
    cdef V3 point
    cdef uint8_t* cell
    cdef int index, lane
    for index in range(road.count):
        if not is_near(prism, road.sections[index].centre,
                       max(road.sections[index].left, road.sections[index].right) + road.step):
            continue
        spot = _spot_between(road, index, 0.5)
        for lane in range(LANES):
            point = point_at(&spot, lane_offset(spot.left, spot.right, lane))
            if in_the_way(prism, point.y):
                point, cell = level(point), &road.clearance[index * LANES + lane]
                cell[0] = <uint8_t>min(<double>cell[0], 10.0 * norm(from_outline(
                    road, prism, along(point, spot.ahead, road.step / 2), along(point, spot.ahead, -road.step / 2))))
                road.sections[index].cluttered = True


cdef Py_ssize_t add_obstacles(Course* road, const double[:, ::1] prisms, const double[:, ::1] corners) except -1:
    """Rows of (corner count, base, top, number), and of (x, z). Returns the bytes that they take."""
    cdef int i, first = 0
    cdef Prism* prism
    cdef V3 corner
    if prisms is None or corners is None or not prisms.shape[0]:
        return 0
    if prisms.shape[1] != 4 or corners.shape[1] != 2:
        raise BadValueError("a prism is 4 numbers, and a corner 2")
    road.prisms = <Prism*>zeroed(prisms.shape[0], sizeof(Prism))
    road.corners = <V3*>zeroed(corners.shape[0], sizeof(V3))
    road.clearance = <uint8_t*>zeroed(road.count, LANES)
    memset(road.clearance, 255, <size_t>road.count * LANES)
    for i in range(corners.shape[0]):
        road.corners[i] = v3(corners[i, 0], 0.0, corners[i, 1])
    for i in range(prisms.shape[0]):
        if not 1 <= prisms[i, 0] <= corners.shape[0] - first:
            raise BadValueError(f"obstacle {i} has no outline")
        prism = &road.prisms[i]
        prism.first, prism.count, prism.base, prism.top = first, <int>prisms[i, 0], prisms[i, 1], prisms[i, 2]
        first, prism.number = first + prism.count, <int>clamp(prisms[i, 3], 0.0, 1e9)
        for corner in road.corners[prism.first:first]:
            prism.centre = along(prism.centre, corner, 1.0 / prism.count)
        for corner in road.corners[prism.first:first]:
            prism.radius = max(prism.radius, norm(sub(corner, prism.centre)))
        _map_clearance(road, prism)
    road.prism_count = prisms.shape[0]
    return road.prism_count * sizeof(Prism) + first * sizeof(V3) + road.count * LANES
