# Drivers plan a lane and a speed several times a second, and steer by pure pursuit every step.
# They only fill in `mind.advice`, so the same mind can drive a rival or advise the player's autopilot.

cdef double PATIENCE = 6.0  # seconds without progress before it asks to respawn


cdef double _speed_for_bends(const Course* road, const Car* car) noexcept nogil:
    """The fastest from which it can still brake for each bend ahead, and for the end of an open road."""
    cdef const Handling* handling = &car.handling
    cdef double nerve = mix(0.45, 0.92, car.mind.style.skill), speed = fabs(speed_of(car))
    cdef double braking = handling.braking * nerve, turn = handling.turn_rate * (M_PI / 180.0) * 0.8 * nerve
    cdef double square = FASTEST * FASTEST, radius, distance, late = 2 * PLAN_EVERY * speed
    cdef int step, first = index_at(road, car.motion.spot.s)
    for step in range(<int>min((speed * speed / (2 * braking) + late) / road.step + 3, road.count)):
        radius = 1.0 / max(fabs(road.sections[index_after(road, first, step)].bend), 1e-6)
        distance = max(step * road.step - late, 0.0)
        square = min(square, min(handling.cornering * nerve, turn * turn * radius) * radius + 2 * braking * distance)
    square = max(square, 16.0)
    if not road.closed:
        square = min(square, 2 * braking * max(road.length - car.motion.spot.s - handling.length - late, 0.0))
    return sqrt(square)


cdef bint _can_see(const Course* road, const Car* car, const Car* prey) noexcept nogil:
    """Within sight along the road, with no barrier or obstacle on the straight line between."""
    cdef V3 eye = car.motion.position, target = prey.motion.position
    cdef double gap = fabs(gap_along(road, car.motion.spot.s, prey.motion.spot.s))
    cdef Spot spot = car.motion.spot
    cdef Capsule line = Capsule(level(eye), level(target), 0.01)
    cdef int i, looks = <int>min(gap / 6.0, 64.0) + 1
    if gap > car.mind.style.sight * (1.2 if car.mind.sees else 1.0):
        return False
    if road.shape:
        return car.ride.way == prey.ride.way
    for i in range(1, looks):
        spot = locate(road, lerp(eye, target, <double>i / looks), spot.s)
        if not -spot.left - 1.0 < spot.d < spot.right + 1.0:
            return False
    return sunk_depth(road, &line, (eye.y + target.y + HEADROOM) / 2) <= 0.0


cdef const Car* _spotted_prey(Field* field, Car* car) except? NULL nogil:
    cdef const Car* prey = NULL
    cdef int i
    for i in range(field.count if car.mind.prey != NO_ONE else 0):
        if field.cars[i].serial == car.mind.prey and _can_see(road_under(field, car), car, field.cars[i]):
            prey = field.cars[i]
    if car.mind.sees != (prey != NULL):
        car.mind.sees = prey != NULL
        tell(field, SIGHT, car, car.mind.sees, car.mind.prey)
    return prey


cdef int _plan(Field* field, Car* car) except -1 nogil:
    cdef const Course* road = road_under(field, car)
    cdef Mind* mind = &car.mind
    cdef const Spot* spot = &car.motion.spot
    cdef const Car* prey = _spotted_prey(field, car)
    if field.way_count > 1:
        choose_way(field, car)
    cdef double top = car.handling.top_speed, gap
    cdef double bends = speed_for_route(field, car) if road.shape else _speed_for_bends(road, car)
    cdef double coming = road.sections[index_at(road, spot.s + 0.35 * speed_of(car))].bend
    cdef double pace = mind.style.pace * mix(0.8, 1.0, mind.style.skill)
    cdef double wanted = (clamp(mind.style.lane + clamp(60.0 * coming, -0.6, 0.6) * mind.style.skill, -1.0, 1.0)
                          * max(spot.paving - car.handling.width, 0.0))
    cdef double limit = top * pace
    if wanted * coming > 0.0:  # the inside of a hairpin is too tight to drive
        wanted = copysign(min(fabs(wanted), max(1.0 / fabs(coming) - 8.0, 0.0)), wanted)
    cdef bint eager = mind.style.pace >= 1.0 and mind.style.skill >= 0.5 and not car.progress.finished
    if prey:
        # It runs down a prey that is ahead, and holds back to block one that is behind.
        gap, wanted = gap_along(road, spot.s, prey.motion.spot.s), prey.motion.spot.d
        limit = max(dot(prey.motion.velocity, prey.motion.spot.ahead), 0.0)
        limit = limit + 6.0 + gap if gap > 0.0 else 0.7 * limit
        eager, gap = gap > mind.style.reach, norm(sub(place_of(prey), place_of(car)))
        if gap <= mind.style.reach and mind.until_attack <= 0.0:
            mind.until_attack = mind.style.reload
            tell(field, ATTACK, car, gap, prey.serial)
    elif eager and car.arcade.boosting:
        limit *= car.handling.boost
    mind.speed = min(limit, bends, choose_lane(field, car, wanted))
    mind.advice.boost = (eager and mind.clear_run and bends > top * car.handling.boost and speed_of(car) > 0.6 * top
                         and (mind.advice.boost and car.arcade.energy > 0.0 or car.arcade.energy > 0.7))
    cdef double needed = speed_for_stunt(field, car) if road.shape and limit > 0.0 else 0.0
    if needed:  # it brakes for bends still, but no longer for its pace, or for traffic
        mind.speed = max(mind.speed, min(needed, bends))
        mind.advice.boost = needed > 0.9 * top or mind.advice.boost and bends > needed
        mind.advice.boost &= not car.simulated or speed_of(car) < needed
    return 0


cdef double _bearing(const Field* field, const Car* car, double* distance) noexcept nogil:
    """Radians to the right of its nose, of a point a little way along its lane."""
    cdef const Course* road = road_under(field, car)
    cdef const Motion* motion = &car.motion
    cdef double speed = fabs(speed_of(car)), reach = 3.5 + 0.26 * speed, shift = SWERVE * reach / max(speed, 1.0), d
    cdef Spot spot
    cdef V3 way
    cdef int further
    for further in range(12):  # on the inside of a hairpin, a point well along the road can be right beside it
        spot = (spot_ahead(field, car, reach + 2.0 * further) if road.shape
                else spot_at(road, motion.spot.s + reach + 2.0 * further))
        d = clamp(lane_offset(spot.left, spot.right, car.mind.lane), motion.spot.d - shift, motion.spot.d + shift)
        way = level(sub(point_at(&spot, inside_walls(&spot, d, radius_of(car) + 0.5)), motion.position))
        if norm(way) > 3.0:
            break
    # It goes where it slides, not quite where it points.
    cdef V3 course = along(level(motion.velocity), motion.heading, 10.0 + speed)
    distance[0] = max(norm(way), 1.0)
    # A turn takes a moment to stop, so allow for what it has beyond the road's own; otherwise it overshoots.
    cdef double overturn = motion.spin - speed * road.sections[index_at(road, motion.spot.s)].bend
    return atan2_radians(dot(way, right_of(course)), dot(way, course)) - 0.05 * clamp(overturn, -1.5, 1.5)


cdef void _get_unstuck(Car* car, double dt) noexcept nogil:
    cdef Mind* mind = &car.mind
    cdef bint trying = mind.speed > 2.0
    cdef bint pushing = trying and mind.advice.thrust > 0.0 and mind.backing == 0.0
    mind.stalled = mind.stalled + dt if pushing and speed_of(car) < 1.0 else 0.0
    mind.backing = 0.8 if mind.stalled > 0.7 else max(mind.backing - dt, 0.0)
    if mind.backing > 0.0:
        mind.advice.thrust, mind.advice.brake, mind.advice.boost = 0.0, 1.0, False
        if car.simulated:  # wheels turn it the other way in reverse
            mind.advice.steer = -mind.advice.steer
    mind.fruitless += dt
    if not trying or car.motion.travelled > mind.furthest + 3.0:
        mind.furthest, mind.fruitless = car.motion.travelled, 0.0
    mind.advice.respawn = mind.fruitless > PATIENCE


cdef int think(Field* field, Car* car, double dt) except -1 nogil:
    cdef Mind* mind = &car.mind
    mind.until_plan -= dt
    mind.until_attack -= dt
    if mind.until_plan <= 0.0:
        mind.until_plan = PLAN_EVERY
        _plan(field, car)
    cdef double distance, speed = speed_of(car), bearing = _bearing(field, car, &distance)
    cdef double steer = 2.4 * max(speed, 5.0) * bearing / distance / turn_rate(&car.handling, speed)
    cdef double limit = mind.speed
    if fabs(steer) > 1.5:  # it cannot make the turn at this speed
        limit = min(limit, 0.0 if fabs(bearing) > 1.2 else max(0.9 * speed, 4.0))
    mind.advice.steer = clamp(steer, -1.0, 1.0) if mind.speed > 0.0 or speed > 1.0 else 0.0
    mind.advice.thrust = speed < limit * (1.0 if mind.advice.thrust else 0.97) and limit > 0.0  # so it does not flutter
    mind.advice.brake = speed > limit + 1.5
    mind.advice.boost &= mind.advice.brake == 0.0
    _get_unstuck(car, dt)
    return 0
