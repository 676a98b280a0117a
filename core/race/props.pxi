# Objects that move by themselves: patrols, spinners and ghosts.

ctypedef struct Route:
    double start, span, speed, offset, sway, period, height, radius  # span is 0 for round and round

ctypedef struct Routine:
    Route route
    double age, spin, bob, lift, yaw
    bint patrols, spins


cdef inline double _wave(double turns) noexcept nogil:
    cdef double sine, cosine
    sincos_degrees(360.0 * turns, &sine, &cosine)
    return sine


cdef inline bint _is_out_of_sight(const Record* record, const V3* eyes, int count) noexcept nogil:
    cdef V3 eye
    for eye in eyes[:count]:
        if not norm(sub(record.pose.position, eye)) > record.draw_distance + 10.0:
            return False
    return True


@cython.final
cdef class Prop:
    cdef Node node
    cdef Routine routine
    cdef Racer pacer  # a ghost keeps to its lap
    cdef const float[:, ::1] poses

    def __cinit__(self, Node node not None):
        self.node = node

    def patrol(self, Route route):
        self.routine.route, self.routine.patrols, self.routine.age = route, True, 0.0

    def spin(self, double rate, double bob):
        self.routine.yaw = self.node.record().angles.y
        self.routine.spin, self.routine.bob, self.routine.spins = rate, bob, True

    def haunt(self, const float[:, ::1] poses not None, Racer pacer not None):
        if poses.shape[0] < 1 or poses.shape[1] != 8:
            raise BadValueError("a ghost needs rows of 8 numbers")
        self.poses, self.pacer = poses, pacer
        self.node.record().cosmetic = True

    cdef int _walk(self, Field* field, double lift, bint jump) except -1:
        cdef const Route* route = &self.routine.route
        cdef double gone = route.speed * self.routine.age, span = route.span, speed = route.speed
        if span != 0.0:
            gone, speed = wrapped(fabs(gone), 2 * fabs(span)), copysign(speed, span)
            if gone > fabs(span):
                gone, speed = 2 * fabs(span) - gone, -speed
            gone = copysign(gone, span)
        cdef Spot spot = spot_at(field.road, route.start + gone)
        cdef double d = route.offset + route.sway * _wave(self.routine.age / route.period)
        cdef V3 up = normal_at(&spot), ahead = scaled(spot.ahead, copysign(1.0, speed))
        if self.routine.spins:
            ahead = v3(-_wave(self.routine.yaw / 360.0), 0.0, -_wave(self.routine.yaw / 360.0 + 0.25))
        set_pose(self.node, world_point(field.road, along(point_at(&spot, d), up, route.height + lift)),
                 world_rotation(field.road, spot.s, q_looking(along(ahead, up, -dot(ahead, up)), up)), jump)
        if route.radius > 0.0:
            reserve(&field.hazards, &field.hazard_room, field.hazard_count + 1, sizeof(Hazard))
            field.hazards[field.hazard_count] = Hazard(spot.s, d, speed, route.radius, route.radius)
            field.hazard_count += 1
        return 0

    cdef int step(self, Field* field, double dt, const V3* eyes, int eye_count) except -1:
        cdef Routine* routine = &self.routine
        cdef Record* record = self.node.record()
        cdef bint first = routine.age == 0.0
        if self.pacer is not None:
            return show_ghost(self.node, self.poses, field.clock - self.pacer.car.progress.lap_start)
        routine.age += dt
        routine.yaw = wrapped(routine.yaw + routine.spin * dt, 360.0)
        if eye_count and not routine.patrols and record.parent < 0 and _is_out_of_sight(record, eyes, eye_count):
            return 0
        cdef double lift = routine.bob * _wave(routine.age / 2) if routine.bob else 0.0
        if routine.patrols:
            return self._walk(field, lift, first)
        record = self.node.changing()
        record.angles.y = routine.yaw
        record.pose.rotation = q_from_angles(record.angles)
        record.pose.position.y += lift - routine.lift
        routine.lift = lift
        return 0
