# Casts every car's rays in one batch, and gives each its next velocity.

cdef double DENT = 0.03  # metres by which a car may enter a wall before the engine sees it


cdef Affine _car_frame(Solid car) noexcept:
    cdef Affine frame = turning(car.pose.rotation)
    frame.origin = car.origin()
    return frame


cdef int _hold_back(engine, Solid car, const Affine* frame, tuple hit, double dt) except -1:
    """A fast car would end its step so deep in a wall that it is pushed out on top, so it starts from further back."""
    cdef V3 normal = from_triple(hit[4])
    cdef double closing = -dot(car.wheels.velocity, normal) * dt
    cdef double gap = (dot(sub(frame.origin, from_triple(hit[3])), normal)
                       - dot(absolute(turn_back(frame, normal)), absolute(times(car.half, car.pose.scale))))
    if 0.0 < gap < closing - DENT and fabs(dot(normal, frame.y)) < 0.5:
        engine.place(car.handle, *car.engine_pose(add(car.pose.position, scaled(normal, closing - DENT - gap)),
                                                  car.pose.rotation))
    return 0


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
        top = add(scaled(wheels.velocity, dt), scaled(unit(sub(wheels.velocity, scaled(frame.z, 1e-3))), 2 * car.bound))
        starts.append(triple(frame.origin))
        ends.append(triple(add(frame.origin, top)))
    hits = engine.cast_at_scenery(starts, ends)
    for car in cars:
        wheels, frame = car.wheels, _car_frame(car)
        for i in range(WHEELS):
            hit = hits[ray + i]
            ground = by_handle.get(hit[0])
            if ground is None or not (<Solid>ground).layer & car.hits or not (<Solid>ground).hits & car.layer:
                wheels.footings[i].share = 1.0
            else:
                wheels.footings[i] = Footing(hit[2], (<Solid>ground).grip, from_triple(hit[4]))
        wheels.roll(&frame, gravity, dt)
        hit, ray = hits[ray + WHEELS], ray + WHEELS + 1
        if hit[0] in by_handle:
            _hold_back(engine, car, &frame, hit, dt)
        engine.set_motion(car.handle, triple(capped(wheels.velocity)), triple(capped(wheels.spin)))
    return 0


cdef void jolt(Solid car, Solid other, V3 point, V3 normal, double impulse) noexcept:
    """Tells a car's race of a touch."""
    cdef Wheels wheels = car.wheels
    wheels.scraping |= not other.dynamic and fabs(normal.y) < 0.5
    if impulse / wheels.build.mass > wheels.blow and fabs(normal.y) < 0.7:
        wheels.blow, wheels.blow_point = impulse / wheels.build.mass, point
        wheels.struck = -1 if other.wheels is None else other.wheels.serial
