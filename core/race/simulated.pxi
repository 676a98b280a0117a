# Joins a simulated car to its race. The physics engine moves it; this reads its Motion and works its pedals.

cdef double OVERTURNED = 2.0  # seconds on its side before it is put back
cdef double STRAYED = 3.0  # metres beyond a barrier or under the road, likewise
cdef double BOOSTED_THRUST = 2.0


cdef Affine _follow_on_chart(Field* field, Car* car, Wheels wheels, const Pose* pose, bint leapt) except *:
    """Returns the road's frame under it."""
    cdef Affine axes = turning(pose.rotation)
    cdef int way = car.ride.way
    cdef Place place = (place_anywhere(field, pose.position, &way) if leapt
                        else project(road_under(field, car).shape, pose.position, car.motion.spot.s))
    enter_chart(field, car, way, place, wheels.velocity, scaled(axes.z, -1.0))
    if kinds_at(road_under(field, car), place.s) & FORK:
        find_way(field, car, radius_of(car))
    feel_surface(road_under(field, car), car)
    wheels.surface_grip, wheels.surface_drag = car.ride.grip, car.ride.drag
    car.ride.position, car.ride.velocity, car.ride.upright = pose.position, wheels.velocity, pose.rotation
    return frame_at(road_under(field, car).shape, car.motion.spot.s)


cdef int read_wheels(Field* field, Car* car, Wheels wheels, const Pose* pose, double dt) except -1:
    cdef Motion* motion = &car.motion
    cdef Arcade* state = &car.arcade
    cdef Affine axes = turning(pose.rotation)
    cdef V3 position = v3(clamp(pose.position.x, -1e9, 1e9), clamp(pose.position.y, -1e9, 1e9),
                          clamp(pose.position.z, -1e9, 1e9))
    cdef bint leapt = norm(sub(position, place_of(car))) > 2 * (car.handling.length + norm(motion.velocity) * dt)
    cdef V3 spin = wheels.spin, velocity = wheels.velocity, before = motion.velocity
    cdef Affine frame
    if car.ride.charted:  # from here on, all is on the chart
        frame = _follow_on_chart(field, car, wheels, pose, leapt)
        axes = Affine(turn_back(&frame, axes.x), turn_back(&frame, axes.y), turn_back(&frame, axes.z), axes.origin)
        position, spin, velocity = motion.position, turn_back(&frame, spin), turn_back(&frame, velocity)
    else:
        set_spot(field.road, motion,
                 locate_anywhere(field.road, position) if leapt else locate(field.road, position, motion.spot.s))
    if motion.airborne and wheels.grounded:
        motion.airborne = False
        tell(field, LAND, car, max(-dot(before, axes.y), 0.0))
    elif not (motion.airborne or wheels.grounded) and position.y > motion.spot.height + HOVER:
        motion.airborne = True
        tell(field, JUMP, car, max(dot(velocity, axes.y), 0.0))
    motion.position, motion.up, motion.spin = position, axes.y, -spin.y
    motion.velocity = v3(0.0, 0.0, 0.0) if wheels.halt else velocity
    motion.heading = unit_or(level(scaled(axes.z, -1.0)), motion.heading)
    motion.jumped |= leapt
    state.since_scrape = 0.0 if wheels.scraping else state.since_scrape + dt
    state.since_impact += dt
    switch(field, SCRAPE, car, &state.scraping, state.since_scrape < 0.2 and fabs(speed_of(car)) > 3.0)
    switch(field, OFF_ROAD, car, &state.off_road, fabs(motion.spot.d) > motion.spot.paving and not motion.airborne)
    switch(field, DRIFT, car, &state.drifting, wheels.skid > 2.0 + 0.06 * fabs(speed_of(car)))
    _report_impact(field, car, wheels.blow, wheels.blow_point, wheels.struck, NO_ONE)
    wheels.blow, wheels.scraping, wheels.serial = 0.0, False, car.serial
    wheels.overturned = wheels.overturned + dt if axes.y.y < 0.3 else 0.0
    if (wheels.overturned > OVERTURNED or position.y < motion.spot.height - STRAYED
            or not -motion.spot.left - STRAYED < motion.spot.d < motion.spot.right + STRAYED):
        wheels.overturned = 0.0
        if car.ride.charted and kinds_at(road_under(field, car), motion.spot.s) & (GAP | OPEN_LEFT | OPEN_RIGHT | HELD):
            tell(field, FALL, car, 0.0)
        respawn(field, car)
    return 0


cdef int work_pedals(Field* field, Car* car, Wheels wheels, double dt) except -1:
    """As on the arcade car, the brake reverses once it has stopped. With no pedal down, a stopped car holds still."""
    cdef const Controls* controls = &car.controls
    cdef double speed = speed_of(car)
    _use_boost(field, car, dt)
    wheels.pedals = Pedals(controls.steer, BOOSTED_THRUST if car.arcade.boosting else controls.thrust, controls.brake,
                           controls.drift)
    if field.clock <= 0.0 or fabs(speed) < 0.5 and not (wheels.pedals.thrust or controls.brake):
        wheels.pedals.thrust, wheels.pedals.brake = 0.0, 1.0
    elif controls.brake and not controls.thrust and speed < 0.5:
        wheels.pedals.thrust, wheels.pedals.brake = -controls.brake, 0.0
    elif controls.brake:
        wheels.pedals.thrust = 0.0
    return 0
