# Arcade dynamics on a shaped road. A car moves on the chart, and the road's own turning is taken off its velocity.

cdef double FALL_SECONDS = 1.1  # until it is put back
cdef double LIP = 0.6  # metres under a landing from which a car still makes it


cdef inline void _swing(double* a, double* b, double angle) noexcept nogil:
    """Turns a towards b by a small angle, and keeps the length."""
    cdef double scale = 1.0 / sqrt(1.0 + angle * angle)
    a[0], b[0] = (a[0] - b[0] * angle) * scale, (b[0] + a[0] * angle) * scale


cdef void _glide(const Course* road, Car* car, double dt) noexcept nogil:
    cdef Motion* motion = &car.motion
    cdef int index = index_at(road, motion.spot.s), kinds = road.shape.kinds[index]
    cdef const Curve* curve = &road.curves[index]
    cdef V3* velocity = &motion.velocity
    cdef V3 forward = road.shape.forwards[index], right = road.shape.rights[index]
    # The inside of a bend or of a loop is shorter than the centre line.
    cdef double stretch = max(1.0 - curve.right * motion.position.x - curve.up * motion.position.y, 0.25)
    cdef double gone = -velocity.z * dt / stretch, bend = 0.0 if kinds & CARRIED else curve.right * gone
    cdef double speed, pull = car.handling.gravity * dt
    motion.position = add(motion.position, v3(velocity.x * dt, velocity.y * dt, -gone))
    _swing(&velocity.z, &velocity.x, bend)
    motion.heading = veered(motion.heading, motion.spin * dt - bend)
    if kinds & HELD:
        velocity.y -= 2.5 * pull
        return
    speed = velocity.z
    _swing(&velocity.z, &velocity.y, curve.up * gone)
    if motion.airborne or kinds & GAP:
        velocity.y -= pull * (right.z * forward.x - right.x * forward.z)
        velocity.z += pull * forward.y
    else:  # a dip takes no speed
        velocity.y, velocity.z = velocity.y - 2.5 * pull, speed + 9.81 * forward.y * dt


cdef int _start_falling(Field* field, Car* car) except -1 nogil:
    cdef const Course* road = road_under(field, car)
    cdef int steps = 0, index = index_at(road, car.motion.spot.s)
    while steps < road.count and road.shape.kinds[index_after(road, index, steps)] & GAP:
        steps += 1
    publish(field, car)
    car.ride.falling, car.motion.airborne = 1e-9, True
    car.ride.coast = max(steps * road.step - car.handling.length, 0.0) / max(-car.motion.velocity.z, 1e-3)
    if not road.shape.kinds[index] & GAP and car.motion.position.y > -LIP:  # over an edge, nothing is in its way
        car.ride.coast = INFINITY
    car.motion.velocity = v3(0.0, 0.0, 0.0)
    return tell(field, FALL, car, 0.0)


cdef int _plummet(Field* field, Car* car, double dt) except -1 nogil:
    cdef Ride* ride = &car.ride
    cdef V3 across = level(ride.velocity)
    ride.position = along(ride.position, across, clamp(ride.coast - ride.falling, 0.0, dt))
    ride.velocity.y -= car.handling.gravity * dt
    ride.position.y, ride.falling = ride.position.y + ride.velocity.y * dt, ride.falling + dt
    ride.upright = q_times(ride.upright, q_about(v3(1.0, 0.0, 0.0), -40.0 * dt))
    return respawn(field, car) if ride.falling > FALL_SECONDS else 0


cdef int _keep_between_barriers(Field* field, Car* car, double dt) except -1 nogil:
    """Returns whether it touched one."""
    cdef Motion* motion = &car.motion
    cdef double margin = radius_of(car) + spine_of(car) * fabs(motion.heading.x), s = -motion.position.z
    cdef const Course* road = road_under(field, car)
    set_spot(road, motion, chart_spot(road, &motion.position))
    if kinds_at(road, motion.spot.s) & FORK:
        find_way(field, car, margin)
        road, s = road_under(field, car), motion.spot.s
    cdef double shift = inside_walls(&motion.spot, motion.spot.d, margin) - motion.spot.d, ends
    if kinds_at(road, motion.spot.s) & (GAP | (OPEN_LEFT if shift > 0.0 else OPEN_RIGHT)):
        if not -motion.spot.left < motion.spot.d < motion.spot.right:
            _start_falling(field, car)
        return False
    if shift != 0.0:
        motion.position.x = motion.spot.d = motion.spot.d + shift
        _rebound(field, car, v3(copysign(1.0, shift), 0.0, 0.0), NO_ONE, dt)
    ends = min(radius_of(car) + spine_of(car), road.length / 2)
    if not (road.closed or road.main or ends <= s <= road.length - ends):
        motion.position.z = -clamp(s, ends, road.length - ends)
        _rebound(field, car, v3(0.0, 0.0, -1.0 if s < ends else 1.0), NO_ONE, dt)
    return shift != 0.0


cdef int _touch_down(Field* field, Car* car) except -1 nogil:
    cdef const Course* road = road_under(field, car)
    cdef Motion* motion = &car.motion
    cdef bint in_gap = kinds_at(road, motion.spot.s) & GAP
    cdef double ground = top_under(road, car, 0.0)
    if motion.position.y < -LIP and (in_gap or kinds_at(road, motion.spot.s - 2.0 * road.step) & GAP):
        return _start_falling(field, car)
    if motion.position.y <= ground and not in_gap:
        if motion.airborne:
            motion.airborne = False
            tell(field, LAND, car, max(-motion.velocity.y, 0.0))
        motion.position.y, motion.velocity.y = ground, 0.0
    elif (in_gap or motion.position.y > ground + HOVER) and not motion.airborne:
        motion.airborne = True
        tell(field, JUMP, car, max(motion.velocity.y, 0.0))
    return feel_surface(road, car)


cdef int _meet(Field* field, Car* a, Car* b) except -1 nogil:
    """Bumps two cars that may be on either side of the start line, or on two roads of a junction."""
    cdef const Course* road = road_under(field, a)
    cdef int way = b.ride.way
    cdef double was = b.motion.spot.s
    cdef Place place
    if way != a.ride.way:
        if not (norm(sub(a.ride.position, b.ride.position)) < 2.0 * (a.handling.length + b.handling.length)
                and place_on(field, b, a.ride.way, &place)):
            return 0
        change_way(field, b, a.ride.way, place)
    b.motion.position.z = a.motion.position.z - gap_along(road, -a.motion.position.z, -b.motion.position.z)
    _bump(field, a, b)
    if way != a.ride.way:
        change_way(field, b, way, project(field.road[way].shape, world_point(road, b.motion.position), was))
    return 0


cdef int _settle_on_chart(Field* field, Car* car, V3 before, double dt) except -1 nogil:
    cdef Motion* motion = &car.motion
    cdef const Course* road = road_under(field, car)
    cdef V3 moved = v3(motion.position.x - before.x, 0.0, -gap_along(road, -before.z, -motion.position.z))
    if road.prism_count and norm(moved) > radius_of(car):  # other cars must not shove it through an obstacle
        moved = scaled(unit(moved), radius_of(car))
        motion.position.x, motion.position.z = before.x + moved.x, before.z + moved.z
    if road.closed:
        motion.position.z = -on_course(road, -motion.position.z)
    _leave_obstacles(field, car, dt)
    _keep_between_barriers(field, car, dt)
    return 0 if car.ride.falling else _touch_down(field, car)


cdef int step_clinging(Field* field, double dt) except -1 nogil:
    cdef V3 before[CAR_ROOM]
    cdef Car* cars[CAR_ROOM]
    cdef Car* car
    cdef double strides = 1.0
    cdef int i, k, count = 0, _
    for car in field.cars[:field.count]:
        if car.ride.falling:
            _plummet(field, car, dt)
        elif not car.simulated:
            cars[count], count = car, count + 1
            drive(field, car, dt)
            car.motion.velocity = scaled(car.motion.velocity, 1.0 / (1.0 + car.ride.drag * dt))
            strides = max(strides, (norm(level(car.motion.velocity)) + fabs(car.motion.spin) * spine_of(car))
                          * dt / (STRIDE * radius_of(car)))
    strides = ceil(strides)
    for _ in range(<int>strides):
        for i in range(count):
            before[i] = cars[i].motion.position
            if not cars[i].ride.falling:
                _glide(road_under(field, cars[i]), cars[i], dt / strides)
        for i in range(count):
            for k in range(0 if cars[i].ride.falling else i):
                if not cars[k].ride.falling:
                    _meet(field, cars[i], cars[k])
        for i in range(count):
            if not cars[i].ride.falling:
                _settle_on_chart(field, cars[i], before[i], dt / strides)
    for car in cars[:count]:
        if not car.ride.falling:
            publish(field, car)
    return 0
