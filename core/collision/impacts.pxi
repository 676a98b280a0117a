# Times a fast body's arrival at a wall. Left to Bullet, it is either braked just short, and loses its bounce, or ends
# its step so deep that it is pushed out on top. Starting the step from further back, it arrives at full speed.

cdef double DENT = 0.03  # of its size: how far it enters the wall before the engine sees that


cdef int look_ahead(Solid solid, V3 velocity, double dt, list starts, list ends) except -1:
    cdef V3 way = scaled(unit(add(velocity, v3(0.0, 1e-3, 0.0))), norm(velocity) * dt + 2 * solid.bound)
    starts.append(triple(solid.origin()))
    ends.append(triple(add(solid.origin(), way)))
    return 0


cdef int hold_back(engine, Solid solid, Solid wall, V3 velocity, tuple hit, double dt) except -1:
    cdef Convex shape = solid.as_posed()
    cdef V3 normal = from_triple(hit[4]), front = furthest(&shape, scaled(normal, -1.0))
    cdef double gap = dot(sub(front, from_triple(hit[3])), normal) - shape.radius
    cdef double excess = -dot(velocity, normal) * dt - gap - DENT * solid.thickness()
    if gap > 0.0 and excess > 0.0 and can_meet(solid, wall):
        engine.place(solid.handle,
                     *solid.engine_pose(add(solid.pose.position, scaled(normal, excess)), solid.pose.rotation))
    return 0


cdef int keep_bounces(engine, list near, dict by_handle, double dt) except -1:
    cdef list fast = [], starts = [], ends = []
    cdef Solid solid
    for solid in near:
        if solid.bouncy and not solid.dozing:
            solid.velocity = from_triple(engine.motion(solid.handle)[0])
            if norm(solid.velocity) * dt > 0.3 * solid.thickness():
                fast.append(solid)
                look_ahead(solid, solid.velocity, dt, starts, ends)
    for solid, hit in zip(fast, engine.cast_at_scenery(starts, ends) if fast else ()):
        if hit[0] in by_handle:
            hold_back(engine, solid, by_handle[hit[0]], solid.velocity, hit, dt)
    return 0
