# A race's working table of a Road: level, compact and finely cut, with the race's obstacles. Every recording's hash
# depends on its rounding. Seen from above, a place on it is s metres along and d metres to the right.
#
# A shaped road cannot be seen from above. Its table is a chart instead: straight and flat, along -Z. See charts.pxi.

cdef double LONGEST_SPAN = 3.0  # metres between sections; drivers see no finer

ctypedef struct Section:
    V3 centre
    float ahead_x, ahead_z
    float tilt  # the rise for each metre to the right
    float paving, left, right  # from the centre
    float bend  # curvature; positive to the right
    bint cluttered  # an obstacle is near

ctypedef struct Prism:
    V3 centre
    double radius, base, top
    int first, count  # of its corners
    int number  # among the track's obstacles

ctypedef struct Curve:  # how the road that a chart stands for turns, in each metre
    float right, up
    float rush  # the speed, squared and over gravity, that a gap ahead needs
    float climb  # the same for a loop, and a car that does not cling

ctypedef struct Course:
    const Sections* shape  # NULL unless it is a chart
    const Course* main  # of a branch
    Curve* curves
    const Patch* patches
    const double* spans
    int patch_count
    Section* sections  # one more than `count`
    Prism* prisms
    V3* corners
    uint8_t* clearance  # for each section and lane, decimetres to the nearest obstacle
    int count, prism_count
    double length, step
    bint closed

ctypedef struct Spot:  # the road under a point
    double s, d, height
    V3 centre, ahead
    double slope, tilt, paving, left, right


cdef inline V3 ahead_of(const Section* section) noexcept nogil:
    return v3(section.ahead_x, 0.0, section.ahead_z)


cdef inline double on_course(const Course* road, double s) noexcept nogil:
    return wrapped(s, road.length) if road.closed else clamp(s, 0.0, road.length)


cdef inline double gap_along(const Course* road, double start, double end) noexcept nogil:
    return shortest(end - start, road.length) if road.closed else end - start


cdef inline int index_at(const Course* road, double s) noexcept nogil:
    return min(max(<int>(on_course(road, s) / road.step), 0), road.count - 1)


cdef inline int index_after(const Course* road, int index, int steps) noexcept nogil:
    return index_within(index + steps, road.count, road.closed)


cdef Spot _spot_between(const Course* road, int index, double share) noexcept nogil:
    cdef const Section* a = &road.sections[index]
    cdef const Section* b = a + 1
    cdef V3 centre = lerp(a.centre, b.centre, share)
    return Spot((index + share) * road.step, 0.0, centre.y, centre,
                unit_or(lerp(ahead_of(a), ahead_of(b), share), ahead_of(a)), (b.centre.y - a.centre.y) / road.step,
                mix(a.tilt, b.tilt, share), mix(a.paving, b.paving, share), mix(a.left, b.left, share),
                mix(a.right, b.right, share))


cdef Spot spot_at(const Course* road, double s) noexcept nogil:
    cdef int index = index_at(road, s)
    return _spot_between(road, index, on_course(road, s) / road.step - index)


cdef inline V3 point_at(const Spot* spot, double d) noexcept nogil:
    cdef V3 point = along(spot.centre, right_of(spot.ahead), d)
    point.y += spot.tilt * d
    return point


cdef inline V3 normal_at(const Spot* spot) noexcept nogil:
    return unit(along(along(v3(0.0, 1.0, 0.0), spot.ahead, -spot.slope), right_of(spot.ahead), -spot.tilt))


cdef inline double _past(const Section* section, V3 point) noexcept nogil:
    return dot(sub(point, section.centre), ahead_of(section))


cdef Spot locate(const Course* road, V3 point, double near) noexcept nogil:
    """Walks from `near` to the two sections that enclose the point, so it keeps to its branch at a bridge."""
    cdef int index = index_at(road, near), _
    cdef double behind = 0.0, beyond = 0.0
    cdef int direction = 1 if _past(&road.sections[index + 1], point) > 0.0 else -1
    for _ in range(road.count):
        behind, beyond = _past(&road.sections[index], point), _past(&road.sections[index + 1], point)
        if (beyond <= 0.0 if direction > 0 else behind >= 0.0) or index_after(road, index, direction) == index:
            break
        index = index_after(road, index, direction)
    cdef Spot spot = _spot_between(road, index, clamp(behind / max(behind - beyond, 1e-9), 0.0, 1.0))
    spot.d = dot(sub(point, spot.centre), right_of(spot.ahead))
    spot.height += spot.tilt * spot.d
    spot.slope += spot.d * (road.sections[index + 1].tilt - road.sections[index].tilt) / road.step
    return spot


cdef Spot locate_anywhere(const Course* road, V3 point) noexcept nogil:
    cdef double distance, least = INFINITY
    cdef int index, nearest = 0
    for index in range(road.count):
        distance = norm(sub(point, road.sections[index].centre))
        if distance < least:
            least, nearest = distance, index
    return locate(road, point, nearest * road.step)


cdef void _measure_bends(Course* road) noexcept nogil:
    """Over a few sections, since a car rounds off what is shorter."""
    cdef int index, k, reach = <int>clamp(4.0 / road.step + 0.5, 1.0, 64.0)
    cdef const Section* a
    cdef double angle
    for index in range(road.count):
        a = &road.sections[index]
        angle = atan2_radians(dot(ahead_of(a + 1), right_of(ahead_of(a))), dot(ahead_of(a + 1), ahead_of(a)))
        for k in range(1 - reach, reach + 1):
            road.sections[index_after(road, index, k)].bend += <float>(angle / (2 * reach * road.step))


cdef Section _section_of(Road road, int index, int cuts) noexcept:
    """With each of the road's steps cut in `cuts`."""
    cdef int step = index // cuts
    cdef double share = <double>(index % cuts) / cuts
    cdef const double* walls = road.sections.walls + 2 * step
    cdef V3 centre = road.sections.centres[step], across = road.sections.rights[step]
    cdef double paving = road.sections.half_widths[step], left = walls[0], right = walls[1]
    if cuts > 1 and step < road.steps:
        centre = lerp(centre, road.sections.centres[step + 1], share)
        across = lerp(across, road.sections.rights[step + 1], share)
        paving = mix(paving, road.sections.half_widths[step + 1], share)
        left, right = mix(left, walls[2], share), mix(right, walls[3], share)
    across = unit_or(across, v3(1.0, 0.0, 0.0))
    cdef double flat = max(norm(level(across)), 0.05)
    return Section(centre, across.z / flat, -across.x / flat, across.y / flat, paving * flat, left * flat, right * flat,
                   0.0, False)


cdef Py_ssize_t fill_course(Course* course, Road road) except -1:
    """Returns the bytes that it takes."""
    cdef int index, cuts = <int>(road.length / road.steps / LONGEST_SPAN) + 1
    course.count, course.length, course.closed = road.steps * cuts, road.length, road.closed
    course.step = course.length / course.count
    course.sections = <Section*>zeroed(course.count + 1, sizeof(Section))
    for index in range(course.count + 1):
        course.sections[index] = _section_of(road, index, cuts)
    _measure_bends(course)
    return (course.count + 1) * sizeof(Section)


cdef void free_course(Course* course) noexcept:
    free(course.curves)
    free(course.sections)
    free(course.prisms)
    free(course.corners)
    free(course.clearance)
