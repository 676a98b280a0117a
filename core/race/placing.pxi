# Puts a car on the road at rest: on the grid, after a crash, or where a script says.

cdef bint _is_free(const Field* field, const Car* car, V3 position, V3 heading, double run_up) noexcept nogil:
    cdef Capsule other, shape = capsule_at(car, position, heading)
    cdef int i
    for i in range(field.count):
        if (field.cars[i] != car and field.cars[i].ride.way == car.ride.way
                and fabs(field.cars[i].motion.position.y - position.y) < HEADROOM):
            other = capsule_of(field.cars[i])
            if norm(between_segments(shape.nose, shape.tail, other.nose, other.tail)) < shape.radius + other.radius:
                return False
    shape.nose = along(shape.nose, heading, run_up)
    return sunk_depth(road_under(field, car), &shape, position.y) <= 0.0


cdef inline double inside_walls(const Spot* spot, double d, double margin) noexcept nogil:
    if spot.left + spot.right < 2 * margin:
        return (spot.right - spot.left) / 2
    return clamp(d, margin - spot.left, spot.right - margin)


cdef Spot _free_spot(const Field* field, const Car* car, double s, double d, double run_up) noexcept nogil:
    """Looks to the sides and then further back, asking for less of a clear run with each row.

    It looks ahead only where an open road leaves no room behind.
    """
    cdef const Course* road = road_under(field, car)
    cdef Spot spot
    cdef double back
    cdef int row, column
    for row in range(200):
        back = row * car.handling.width
        spot = spot_at(road, s - back if road.closed or back <= s else back)
        if road.shape and kinds_at(road, spot.s) & GAP:
            s += 2 * car.handling.width  # so the next row is further on
            continue
        for column in range(1, 18):
            spot.d = inside_walls(&spot, d + column // 2 * (column % 2 * 2 - 1) * radius_of(car), radius_of(car))
            if _is_free(field, car, point_at(&spot, spot.d), spot.ahead, run_up / (1 + row)):
                return spot
    spot = spot_at(road, s)
    spot.d = inside_walls(&spot, d, radius_of(car))
    return spot


cdef void put(const Field* field, Car* car, double s, double d, double run_up) noexcept nogil:
    """On the road that it is on."""
    cdef const Course* road = road_under(field, car)
    cdef Spot spot = _free_spot(field, car, on_course(road, s), d, run_up)
    cdef Motion* motion = &car.motion
    motion.position, motion.heading, motion.up = point_at(&spot, spot.d), spot.ahead, normal_at(&spot)
    motion.velocity, motion.roll, motion.airborne, motion.jumped = v3(0.0, 0.0, 0.0), 0.0, False, True
    spot.height = motion.position.y
    set_spot(road, motion, spot)
    car.arcade.wheel = motion.spin = 0.0
    car.mind.furthest = motion.travelled
    car.mind.until_plan = car.mind.stalled = car.mind.backing = car.mind.fruitless = 0.0
    if road.shape:
        car.ride.falling = 0.0
        publish(field, car)


cdef int respawn(Field* field, Car* car) except -1 nogil:
    cdef double s = car.motion.spot.s
    if car.ride.charted:
        s = past_stunt(road_under(field, car), s, GAP | HELD if car.simulated else GAP)
    put(field, car, s, 0.0, 8 * car.handling.length)
    car.progress.backwards = 0.0
    switch(field, WRONG_WAY, car, &car.progress.wrong_way, False)
    return tell(field, RESPAWN, car, 0.0)


cdef void adopt(const Field* field, Car* car, const Pose* pose) noexcept nogil:
    """Takes over where a script has moved or turned its object. Off the road or in an obstacle, it is put back."""
    cdef Motion* motion = &car.motion
    cdef Affine axes = turning(pose.rotation)
    cdef V3 position = v3(clamp(pose.position.x, -1e9, 1e9), clamp(pose.position.y, -1e9, 1e9),
                          clamp(pose.position.z, -1e9, 1e9))
    cdef bint nudged = norm(sub(position, motion.position)) < 2 * car.handling.length
    set_spot(field.road, motion,
             locate(field.road, position, motion.spot.s) if nudged else locate_anywhere(field.road, position))
    motion.position, motion.heading = position, unit_or(level(scaled(axes.z, -1.0)), motion.heading)
    motion.position.y = max(position.y, motion.spot.height)
    motion.jumped |= not nudged
    cdef Capsule shape = capsule_of(car)
    if (not -motion.spot.left <= motion.spot.d <= motion.spot.right
            or sunk_depth(field.road, &shape, motion.position.y) >= shape.radius):
        put(field, car, motion.spot.s, motion.spot.d, 0.0)


cdef void return_to_main(const Field* field, Car* car) noexcept nogil:
    car.motion.spot.s, car.ride.way = on_course(field.road, lap_place(road_under(field, car), car.motion.spot.s)), 0


cdef Place place_anywhere(const Field* field, V3 point, int* way) noexcept nogil:
    """On whichever of a shaped road and its branches is nearest."""
    cdef double distance, least = INFINITY
    cdef int i, k, nearest = 0
    for k in range(field.way_count):
        for i in range(field.road[k].count):
            distance = norm(sub(point, field.road[k].shape.centres[i])) + (0.5 if k else 0.0)
            if distance < least:
                least, nearest, way[0] = distance, i, k
    return project(field.road[way[0]].shape, point, nearest * field.road[way[0]].step)


cdef void adopt_on_chart(const Field* field, Car* car, const Pose* pose) noexcept nogil:
    """As `adopt`."""
    cdef Motion* motion = &car.motion
    cdef V3 position = v3(clamp(pose.position.x, -1e9, 1e9), clamp(pose.position.y, -1e9, 1e9),
                          clamp(pose.position.z, -1e9, 1e9))
    cdef bint nudged = norm(sub(position, car.ride.position)) < 2 * car.handling.length and not car.ride.falling
    cdef int way = car.ride.way
    cdef Place place = (project(road_under(field, car).shape, position, motion.spot.s) if nudged
                        else place_anywhere(field, position, &way))
    place.h, car.ride.falling = max(place.h, 0.0), 0.0
    enter_chart(field, car, way, place, car.ride.velocity, scaled(turning(pose.rotation).z, -1.0))
    motion.jumped |= not nudged
    publish(field, car)
    cdef Capsule shape = capsule_of(car)
    if (not -motion.spot.left <= place.d <= motion.spot.right
            or sunk_depth(field.road + way, &shape, place.h) >= shape.radius):
        put(field, car, place.s, place.d, 0.0)
