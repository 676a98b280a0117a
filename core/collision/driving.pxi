# Casts every car's rays in one batch, and gives each its next velocity.


cdef Affine _car_frame(Solid car) noexcept:
    cdef Affine frame = turning(car.pose.rotation)
    frame.origin = car.origin()
    return frame


cdef int drive(engine, list cars, dict by_handle, V3 gravity, double dt) except -1:
    cdef Solid car
    cdef Wheels wheels
    cdef Affine frame
    cdef V3 top
    cdef list starts = [], ends = []
    cdef tuple hit
    cdef int i, ray = 0
    for car in cars:
        wheels, frame = car.wheels, _car_frame(car)
        if wheels.halt:
            wheels.velocity = wheels.spin = v3(0.0, 0.0, 0.0)
        wheels.velocity, wheels.kick, wheels.halt = capped(add(wheels.velocity, wheels.kick)), v3(0.0, 0.0, 0.0), False
        for i in range(WHEELS):
            top = apply(&frame, wheels.mount(i))
            starts.append(triple(top))
            ends.append(triple(sub(top, scaled(frame.y, wheels.reach()))))
        look_ahead(car, wheels.velocity, dt, starts, ends)
    hits = engine.cast_at_scenery(starts, ends)
    for car in cars:
        wheels, frame = car.wheels, _car_frame(car)
        for i in range(WHEELS):
            hit = hits[ray + i]
            ground = by_handle.get(hit[0])
            if ground is None or not can_meet(car, ground):
                wheels.footings[i].share = 1.0
            else:
                wheels.footings[i] = Footing(hit[2], (<Solid>ground).grip, from_triple(hit[4]))
        wheels.roll(&frame, gravity, dt)
        hit, ray = hits[ray + WHEELS], ray + WHEELS + 1
        if hit[0] in by_handle and fabs(dot(from_triple(hit[4]), frame.y)) < 0.5:  # the springs see to the ground
            hold_back(engine, car, by_handle[hit[0]], wheels.velocity, hit, dt)
        engine.set_motion(car.handle, triple(capped(wheels.velocity)), triple(capped(wheels.spin)))
    return 0


cdef void jolt(Solid car, Solid other, V3 point, V3 normal, double impulse) noexcept:
    """Tells a car's race of a touch."""
    cdef Wheels wheels = car.wheels
    wheels.scraping |= not other.dynamic and fabs(normal.y) < 0.5
    if impulse / wheels.build.mass > wheels.blow and fabs(normal.y) < 0.7:
        wheels.blow, wheels.blow_point = impulse / wheels.build.mass, point
        wheels.struck = -1 if other.wheels is None else other.wheels.serial
