# A shaped road is raced on a chart of itself, where x is d, y is h and z is -s. Barriers, obstacles, bumps and
# lanes then work as on a straight, level road. What is here leads between a chart and the world, or another chart.

cdef double RUN_UP = 220.0  # metres before a gap or a loop, in which a driver gathers speed
cdef double SURE_OF_WAY = 0.3  # metres by which another road must suit a car better before it changes over


cdef Py_ssize_t fill_chart(Course* course, Road road, const Course* main) except -1:
    """Returns the bytes that it takes."""
    cdef const Sections* shape = &road.sections
    cdef const double[:, ::1] patches = road.patches, spans = road.spans
    course.shape, course.main, course.patch_count = shape, main, patches.shape[0]
    if course.patch_count:
        course.patches, course.spans = <const Patch*>&patches[0, 0], &spans[0, 0]
    course.count, course.length, course.closed, course.step = road.steps, road.length, road.closed, shape.step
    course.sections = <Section*>zeroed(course.count + 1, sizeof(Section))
    course.curves = <Curve*>zeroed(course.count + 1, sizeof(Curve))
    cdef int i, k, reach = <int>clamp(4.0 / course.step + 0.5, 1.0, 64.0)
    cdef Affine frame
    cdef V3 change
    for i in range(course.count + 1):
        course.sections[i] = Section(v3(0.0, 0.0, -i * course.step), 0.0, -1.0, 0.0, shape.half_widths[i],
                                     shape.walls[2 * i], shape.walls[2 * i + 1], 0.0, False)
    for i in range(course.count):
        frame = frame_at(shape, (i + 0.5) * course.step)
        change = scaled(sub(shape.forwards[i + 1], shape.forwards[i]), 1.0 / course.step)
        course.curves[i].right, course.curves[i].up = dot(change, frame.x), dot(change, frame.y)
        for k in range(1 - reach, 1 - reach if shape.kinds[i] & CARRIED else reach + 1):
            course.sections[index_after(course, i, k)].bend += course.curves[i].right / (2 * reach)
    _mark_run_ups(course)
    return (course.count + 1) * (sizeof(Section) + sizeof(Curve))


cdef void _mark_run_ups(Course* course) noexcept nogil:
    cdef const Sections* shape = course.shape
    cdef int i, k, began, ahead
    cdef double top
    cdef Curve* curve
    for i in range(course.count):
        began, top, ahead = shape.kinds[i] & ~shape.kinds[index_after(course, i, -1)] & (GAP | HELD), -INFINITY, 0
        if not began:
            continue
        while ahead < course.count and shape.kinds[index_after(course, i, ahead)] & began & HELD:
            top, ahead = max(top, shape.centres[index_after(course, i, ahead)].y), ahead + 1
        for k in range(-<int>(RUN_UP / course.step), ahead + 1):
            curve = &course.curves[index_after(course, i, k)]
            if began & GAP:
                curve.rush = max(curve.rush, <float>leap_over(shape, i))
            else:  # to reach the top of a loop, and still press on it there
                curve.climb = max(curve.climb, <float>(2.5 * (top - shape.centres[i].y)))


cdef inline int kinds_at(const Course* road, double s) noexcept nogil:
    return road.shape.kinds[index_at(road, s)]


cdef inline V3 world_point(const Course* road, V3 point) noexcept nogil:
    if not road.shape:
        return point
    cdef Affine frame = frame_at(road.shape, -point.z)
    return point_of(&frame, point.x, point.y)


cdef inline Q world_rotation(const Course* road, double s, Q rotation) noexcept nogil:
    if not road.shape:
        return rotation
    cdef Affine frame = frame_at(road.shape, s)
    return q_times(q_from_axes(frame.x, frame.y, frame.z), rotation)


cdef inline Spot chart_spot(const Course* road, V3* position) noexcept nogil:
    """It also brings the position onto the lap."""
    position.z = -on_course(road, -position.z)
    cdef Spot spot = spot_at(road, -position.z)
    spot.d = position.x
    return spot


cdef void publish(const Field* field, Car* car) noexcept nogil:
    """Works out where a car is in the world."""
    cdef const Motion* motion = &car.motion
    cdef Affine frame = frame_at(road_under(field, car).shape, -motion.position.z)
    cdef V3 ahead = motion.heading
    ahead.y = -dot(ahead, motion.up) / max(motion.up.y, 1e-3)
    car.ride.position = point_of(&frame, motion.position.x, motion.position.y)
    car.ride.velocity = turn(&frame, motion.velocity)
    car.ride.upright = q_looking(turn(&frame, ahead), turn(&frame, motion.up))


cdef void enter_chart(const Field* field, Car* car, int way, Place place, V3 velocity, V3 heading) noexcept nogil:
    """The velocity and the heading are the world's."""
    cdef const Course* road = field.road + way
    cdef Affine frame = frame_at(road.shape, place.s)
    cdef Motion* motion = &car.motion
    motion.travelled += gap_along(field.road, lap_place(road_under(field, car), motion.spot.s),
                                  lap_place(road, place.s))
    car.ride.way, motion.position = way, v3(place.d, place.h, -place.s)
    motion.spot, motion.velocity = chart_spot(road, &motion.position), turn_back(&frame, velocity)
    motion.heading = unit_or(level(turn_back(&frame, heading)), motion.heading)


cdef void change_way(const Field* field, Car* car, int way, Place place) noexcept nogil:
    cdef Affine frame = frame_at(road_under(field, car).shape, car.motion.spot.s)
    cdef double height = car.motion.position.y, climb = car.motion.velocity.y
    enter_chart(field, car, way, place, turn(&frame, car.motion.velocity), turn(&frame, car.motion.heading))
    car.motion.position.y, car.motion.velocity.y = height, climb  # the two surfaces are one here


cdef bint place_on(const Field* field, const Car* car, int way, Place* place) noexcept nogil:
    """Where a car that is in a junction lies on another road, if that has the same junction."""
    cdef const Course* own = road_under(field, car)
    cdef const Course* other = field.road + way
    cdef double near = lap_place(own, car.motion.spot.s), past_start, past_end
    if other.main:
        past_start = gap_along(field.road, lap_place(other, 0.0), near)
        past_end = gap_along(field.road, lap_place(other, other.length), near)
        near = past_start if fabs(past_start) < fabs(past_end) else other.length + past_end
        if not (-1.0 < near < other.length + 1.0 and kinds_at(other, near) & FORK):
            return False
    place[0] = project(other.shape, world_point(own, car.motion.position), near)
    return (place.beyond < 0.5 and fabs(place.h - car.motion.position.y) < 1.0 and kinds_at(other, place.s) & FORK)


cdef inline double _footing(const Course* road, double s, double d, double margin) noexcept nogil:
    """How well a place suits a car: by how far inside the paving it is, and far less if it is against a barrier."""
    return (between(road.shape, road.shape.half_widths, 1, s) - fabs(d)
            - 100.0 * max(fabs(d) + margin - reach_at(road.shape, s, d), 0.0))


cdef void find_way(const Field* field, Car* car, double margin) noexcept nogil:
    """In a junction a car may be on either road, so no barrier stands where the other road is."""
    cdef const Course* road = road_under(field, car)
    cdef double footing, s = car.motion.spot.s, best = _footing(road, s, car.motion.spot.d, margin)
    cdef int way, found = -1, wanted = car.ride.next_way
    cdef Place place, chosen
    if road.main and not 2.0 < s < road.length - 2.0 and (s > 2.0 or car.motion.velocity.z > 0.0):
        wanted, best = 0, -INFINITY  # it is driving off one end
    elif wanted and place_on(field, car, wanted, &place) and 2.0 < place.s < field.road[wanted].length / 2:
        if _footing(field.road + wanted, place.s, place.d, margin) > min(best, margin) - SURE_OF_WAY:
            car.ride.next_way = 0
            change_way(field, car, wanted, place)
            return
    for way in range(field.way_count if best < margin else 0):
        if way != car.ride.way and place_on(field, car, way, &place):
            footing = _footing(field.road + way, place.s, place.d, margin)
            if footing > best + SURE_OF_WAY and not (way and best == -INFINITY):
                best, found, chosen = footing, way, place
    if found >= 0:
        change_way(field, car, found, chosen)


cdef int feel_surface(const Course* road, Car* car) except -1 nogil:
    cdef const Patch* patch
    cdef const double* span
    cdef int i, row, index = index_at(road, car.motion.spot.s)
    cdef double slack = 0.5 * radius_of(car)
    car.ride.grip, car.ride.drag = 1.0, 0.0
    for i in range(0 if car.motion.airborne else road.patch_count):
        patch = road.patches + i
        row = index - <int>patch.first
        row += road.count if row < 0 and road.closed else 0
        if not 0 <= row < <int>patch.count - 1:
            continue
        span = road.spans + 2 * (<int>patch.row + row)
        if min(span[0], span[2]) - slack < car.motion.spot.d < max(span[1], span[3]) + slack:
            car.ride.grip, car.ride.drag = car.ride.grip * patch.grip, car.ride.drag + patch.drag
            car.arcade.free_boost = max(car.arcade.free_boost, patch.boost)
    return 0


cdef double past_stunt(const Course* road, double s, int kinds) noexcept nogil:
    """A vehicle that stands in a stunt of these kinds, or at its foot, cannot go on from there."""
    cdef int i, index = index_at(road, s)
    cdef double after = s
    for i in range(road.count):
        if not road.shape.kinds[index_after(road, index, i)] & (CARRIED | HELD):
            break
        if road.shape.kinds[index_after(road, index, i)] & kinds:
            after = s + i * road.step + 12.0
    return after
