# Arcade dynamics: a capsule that slides over the road, seen from above, with a height of its own.
# Nothing tunnels, because no move is as long as the capsule's radius.

cdef double FASTEST = 2000.0  # m/s
cdef double STRIDE = 0.7  # of a radius: the longest move
cdef double HOVER = 0.35  # within this many metres of the road a car still grips, and is pulled down harder
cdef double ROLLING = 3.0  # m/s² lost with no thrust
cdef double REVERSE = 0.18  # of the top speed
cdef double GENTLEST_IMPACT = 3.0  # m/s; less is not worth an event
cdef double BUMP_BOUNCE = 0.35


cdef int _use_boost(Field* field, Car* car, double dt) except -1 nogil:
    cdef Arcade* state = &car.arcade
    # An empty tank must refill a little, or holding the button would stutter.
    cdef bint burning = car.controls.boost and state.energy > (0.0 if state.boosting else 0.2)
    switch(field, BOOST, car, &state.boosting, burning or state.free_boost > 0.0)
    if state.free_boost > 0.0:
        state.free_boost -= dt
    elif burning:
        state.energy = max(state.energy - dt / car.handling.boost_time, 0.0)
    else:
        state.energy = min(state.energy + (3.0 if state.drifting else 1.0) * dt / car.handling.recharge_time, 1.0)
    return 0


cdef double _next_speed(const Car* car, double speed, double dt) noexcept nogil:
    cdef const Handling* handling = &car.handling
    cdef double top = handling.top_speed, thrust = car.controls.thrust, push = handling.acceleration
    cdef double brake = car.controls.brake
    if car.arcade.boosting:
        top, push, thrust = top * handling.boost, push * handling.boost * handling.boost, 1.0
    elif car.arcade.off_road:
        top *= handling.off_road
    if brake > 0.0 and speed > 0.0:
        speed = max(speed - brake * handling.braking * dt, 0.0)
    elif brake > 0.0 and thrust == 0.0:
        return speed + (-REVERSE * top * brake - speed) * blend(2.0, dt)
    else:
        speed += thrust * push * dt
    # Drag balances full thrust at the top speed. Far above it, it is capped so that a boost fades slowly.
    cdef double drag = push * min(speed * speed / (top * top), 1.6)
    return copysign(max(fabs(speed) - (mix(0.4, 1.0, thrust) * drag + (1.0 - thrust) * ROLLING) * dt, 0.0), speed)


cdef int drive(Field* field, Car* car, double dt) except -1 nogil:
    """From controls to a velocity and a rate of turn."""
    cdef Motion* motion = &car.motion
    cdef Arcade* state = &car.arcade
    cdef const Handling* handling = &car.handling
    cdef V3 right = right_of(motion.heading), up = normal_at(&motion.spot)
    cdef double speed = speed_of(car), slip = dot(motion.velocity, right), kept, total
    cdef double steer = car.controls.steer
    # A key is all or nothing, so the wheel takes a moment to turn, and centres faster.
    state.wheel = mix(state.wheel, steer, blend(10.0 if steer * state.wheel > state.wheel * state.wheel else 16.0, dt))
    state.since_scrape += dt
    state.since_impact += dt
    switch(field, SCRAPE, car, &state.scraping, state.since_scrape < 0.2 and fabs(speed) > 3.0)
    switch(field, OFF_ROAD, car, &state.off_road, fabs(motion.spot.d) > motion.spot.paving and not motion.airborne)
    switch(field, DRIFT, car, &state.drifting, car.controls.drift and not motion.airborne
           and speed > 0.2 * handling.top_speed and (fabs(state.wheel) > 0.2 or fabs(slip) > 0.1 * speed))
    _use_boost(field, car, dt)
    motion.spin = state.wheel * turn_rate(handling, speed) * (handling.drift_turn if state.drifting else 1.0)
    if motion.airborne:
        motion.spin *= 0.6
        if speed < 0.25 * handling.top_speed:  # enough to hop onto something
            speed += 0.3 * car.controls.thrust * handling.acceleration * dt
        kept = slip * exponential(-1.5 * dt)
        up = unit(along(v3(0.0, 1.0, 0.0), motion.heading, clamp(-motion.velocity.y / max(speed, 20.0), -0.4, 0.4)))
    else:
        motion.spin *= 1.0 + max(copysign(1.0, state.wheel) * dot(up, right), 0.0)  # banking helps a turn
        kept = slip * exponential(-(handling.drift_grip if state.drifting else handling.grip) * car.ride.grip * dt)
        speed = _next_speed(car, speed + 9.81 * up.y * dot(up, motion.heading) * dt, dt)
    if speed > fabs(slip):  # grip turns most of a slide into speed, so that bends do not feel like brakes
        speed = sqrt(speed * speed + 0.8 * (slip * slip - kept * kept))
    motion.velocity = along(along(v3(0.0, motion.velocity.y, 0.0), motion.heading, speed), right, kept)
    total = norm(motion.velocity)
    if total > FASTEST:
        motion.velocity = scaled(motion.velocity, FASTEST / total)
    motion.up = unit(lerp(motion.up, up, blend(3.0 if motion.airborne else 18.0, dt)))
    motion.roll = mix(motion.roll, -handling.lean * state.wheel * min(fabs(speed) / (0.4 * handling.top_speed), 1.0)
                      * (1.5 if state.drifting else 1.0), blend(8.0, dt))
    return 0


cdef int _report_impact(Field* field, Car* car, double strength, V3 point, int other, int prism) except -1 nogil:
    """One crash is one event, unless a much harder blow follows."""
    cdef Arcade* state = &car.arcade
    if strength < GENTLEST_IMPACT or state.since_impact < 0.25 and strength < 2 * state.last_impact:
        return 0
    state.since_impact, state.last_impact = 0.0, strength
    if tell(field, IMPACT, car, strength, other):
        point.y = car.motion.position.y + HEADROOM / 3
        point = place_of(car) if car.simulated and car.ride.charted else world_point(road_under(field, car), point)
        field.events[field.event_count - 1].point, field.events[field.event_count - 1].prism = point, prism
    return 0


cdef int _rebound(Field* field, Car* car, V3 normal, int prism, double dt) except -1 nogil:
    """Off something fixed. A glancing car is turned to slide along it."""
    cdef Motion* motion = &car.motion
    cdef V3 tangent = right_of(normal)
    cdef double closing = -dot(motion.velocity, normal), sliding = dot(motion.velocity, tangent)
    cdef double facing = -dot(motion.heading, normal), swing
    car.arcade.since_scrape = 0.0
    if closing <= 0.0:
        return 0
    motion.velocity = along(motion.velocity, normal, closing * (1.0 + car.handling.bounce))
    motion.velocity = along(motion.velocity, tangent, -copysign(min(0.35 * closing, fabs(sliding)), sliding))
    if 0.0 < facing < 0.9:
        swing = min(facing, 0.03 * closing + 2.0 * dt, 0.15 * radius_of(car) / max(spine_of(car), 1e-3))
        motion.heading = veered(motion.heading, copysign(swing, dot(right_of(motion.heading), normal)))
    cdef V3 end = along(motion.position, motion.heading, copysign(spine_of(car), facing))
    return _report_impact(field, car, closing, along(end, normal, -radius_of(car)), NO_ONE, prism)


cdef int _bump(Field* field, Car* a, Car* b) except -1 nogil:
    cdef V3 apart = sub(a.motion.position, b.motion.position), normal
    cdef double reach = spine_of(a) + spine_of(b) + radius_of(a) + radius_of(b)
    if fabs(apart.x) > reach or fabs(apart.z) > reach or fabs(apart.y) > HEADROOM:
        return 0
    cdef Capsule first = capsule_of(a), second = capsule_of(b)
    cdef V3 way = between_segments(first.nose, first.tail, second.nose, second.tail)
    cdef double depth = first.radius + second.radius - norm(way)
    if depth <= 0.0:
        return 0
    normal = unit_or(way, unit_or(level(apart), right_of(a.motion.heading)))
    cdef double share = b.handling.mass / (a.handling.mass + b.handling.mass)
    cdef double closing = max(dot(sub(b.motion.velocity, a.motion.velocity), normal), 0.0)
    a.motion.position = along(a.motion.position, normal, depth * share)
    b.motion.position = along(b.motion.position, normal, depth * (share - 1.0))
    a.motion.velocity = along(a.motion.velocity, normal, closing * (1.0 + BUMP_BOUNCE) * share)
    b.motion.velocity = along(b.motion.velocity, normal, closing * (1.0 + BUMP_BOUNCE) * (share - 1.0))
    cdef V3 point = lerp(a.motion.position, b.motion.position, 0.5)
    _report_impact(field, a, closing, point, b.serial, NO_ONE)
    return _report_impact(field, b, closing, point, a.serial, NO_ONE)


cdef int _leave_obstacles(Field* field, Car* car, double dt) except -1 nogil:
    """Returns whether it touched one."""
    cdef const Course* road = road_under(field, car)
    cdef const Prism* prism
    cdef Capsule shape
    cdef V3 way
    cdef bint touched = False
    cdef int i
    for i in range(road.prism_count):
        prism = &road.prisms[i]
        if is_near(prism, car.motion.position, spine_of(car) + radius_of(car)) and in_the_way(
                prism, car.motion.position.y):
            shape = capsule_of(car)
            way = from_outline(road, prism, shape.nose, shape.tail)
            if norm(way) < shape.radius:
                touched = True
                car.motion.position = along(car.motion.position, unit(way), shape.radius - norm(way))
                _rebound(field, car, unit(way), prism.number, dt)
    return touched


cdef int _leave_barriers(Field* field, Car* car, double dt) except -1 nogil:
    """Returns whether it touched one."""
    cdef const Course* road = field.road
    cdef Motion* motion = &car.motion
    cdef Spot spot = locate(road, motion.position, motion.spot.s)
    cdef const Section* section = &road.sections[index_at(road, spot.s)]
    cdef V3 right = right_of(spot.ahead)
    cdef double margin = radius_of(car) + spine_of(car) * fabs(dot(motion.heading, right))
    cdef double shift = inside_walls(&spot, spot.d, margin) - spot.d, widening, beyond
    if shift != 0.0:
        widening = section[1].left - section.left if shift > 0.0 else section[1].right - section.right
        motion.position = along(motion.position, right, shift)
        spot.d, spot.height = spot.d + shift, spot.height + shift * spot.tilt
        _rebound(field, car, unit(along(scaled(right, copysign(1.0, shift)), spot.ahead,
                                        clamp(widening / road.step, -1.0, 1.0))), NO_ONE, dt)
    if not road.closed:  # its ends are barriers too
        margin = min(radius_of(car) + spine_of(car), road.length / 2)
        beyond = spot.s + dot(sub(motion.position, spot.centre), spot.ahead)
        beyond -= clamp(beyond, margin, road.length - margin)
        if beyond != 0.0:
            motion.position = along(motion.position, spot.ahead, -beyond)
            _rebound(field, car, scaled(spot.ahead, copysign(1.0, -beyond)), NO_ONE, dt)
    set_spot(road, motion, spot)
    return shift != 0.0


cdef double top_under(const Course* road, const Car* car, double ground) noexcept nogil:
    """A car can land on an obstacle, and drive off again."""
    cdef const Prism* prism
    cdef Capsule shape
    cdef int i
    for i in range(road.prism_count):
        prism = &road.prisms[i]
        if (ground < prism.top <= car.motion.position.y + KERB
                and is_near(prism, car.motion.position, spine_of(car) + radius_of(car))):
            shape = capsule_of(car)
            if norm(from_outline(road, prism, shape.nose, shape.tail)) < shape.radius:
                ground = prism.top
    return ground


cdef int _fall(Field* field, Car* car, double dt) except -1 nogil:
    cdef Motion* motion = &car.motion
    cdef double ground = top_under(field.road, car, motion.spot.height), landing
    cdef double climb = (motion.spot.slope * dot(motion.velocity, motion.spot.ahead)
                         + motion.spot.tilt * dot(motion.velocity, right_of(motion.spot.ahead)))
    if ground > motion.spot.height:
        climb = 0.0
    cdef double pull = car.handling.gravity * dt
    if not motion.airborne:
        pull *= 2.5
    motion.position.y += (motion.velocity.y - pull / 2) * dt
    motion.velocity.y -= pull
    if motion.position.y <= ground:
        landing = max(climb - motion.velocity.y, 0.0)
        motion.position.y, motion.velocity.y = ground, climb
        if motion.airborne:
            motion.airborne = False
            tell(field, LAND, car, landing)
    elif motion.position.y > ground + HOVER and not motion.airborne:
        motion.airborne = True
        tell(field, JUMP, car, max(motion.velocity.y - climb, 0.0))
    return 0


cdef int _settle(Field* field, Car* car, const Motion* before, double dt) except -1 nogil:
    cdef Motion* motion = &car.motion
    cdef V3 moved = sub(motion.position, before.position)
    cdef double longest = (STRIDE + 0.1) * radius_of(car), depth
    cdef Capsule shape
    if dot(moved, moved) > longest * longest:  # other cars must not shove it through anything
        motion.position = along(before.position, unit(moved), longest)
    if _leave_obstacles(field, car, dt) | _leave_barriers(field, car, dt):
        shape = capsule_of(car)
        depth = sunk_depth(field.road, &shape, motion.position.y)
        shape = capsule_at(car, before.position, before.heading)
        if depth > 0.1 * shape.radius and depth > sunk_depth(field.road, &shape, before.position.y):
            motion[0] = before[0]  # wedged in a gap that is too narrow
            motion.velocity.x = motion.velocity.z = 0.0
    return _fall(field, car, dt)


cdef int step_arcade(Field* field, double dt) except -1 nogil:
    cdef Motion before[CAR_ROOM]
    cdef Car* cars[CAR_ROOM]
    cdef Car* car
    cdef double strides = 1.0
    cdef int i, k, count = 0, _
    for car in field.cars[:field.count]:
        if car.simulated:
            continue
        cars[count] = car
        count += 1
        drive(field, car, dt)
        strides = max(strides, (norm(level(car.motion.velocity)) + fabs(car.motion.spin) * spine_of(car))
                      * dt / (STRIDE * radius_of(car)))
    strides = ceil(strides)
    dt /= strides
    for _ in range(<int>strides):
        for i in range(count):
            car = cars[i]
            before[i] = car.motion
            car.motion.position = along(car.motion.position, level(car.motion.velocity), dt)
            car.motion.heading = veered(car.motion.heading, car.motion.spin * dt)
        for i in range(count):
            for k in range(i):
                _bump(field, cars[i], cars[k])
        for i in range(count):
            _settle(field, cars[i], &before[i], dt)
    return 0
