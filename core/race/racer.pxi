# Python's handle to one car.

@cython.final
cdef class Racer:
    cdef Car car
    cdef Node node
    cdef Q road_rotation
    cdef double lap_distance
    cdef readonly int branch  # from 1; 0 on the main road
    cdef Tape tape
    cdef Wheels wheels  # None for an arcade car
    cdef object controls  # of its player
    cdef PadState pad
    cdef bint uses_triggers
    cdef Pose shown  # as last written, to notice when a script moves the object

    def __cinit__(self, Node node not None, Handling handling, Wheels wheels=None):
        self.wheels, self.car.simulated = wheels, wheels is not None
        self.node, self.car.handling, self.car.mind.prey, self.car.mind.lane = node, handling, NO_ONE, LANES // 2
        self.car.arcade.energy, self.car.arcade.since_scrape, self.car.ride.grip = 1.0, 1e3, 1.0

    cdef int show(self, const Field* field) except -1:
        cdef Motion* motion = &self.car.motion
        cdef const Course* road = road_under(field, &self.car)
        self.lap_distance = on_course(field.road, lap_place(road, motion.spot.s)) if road.main else motion.spot.s
        self.branch = self.car.ride.way if road.main and not kinds_at(road, motion.spot.s) & FORK else 0
        self.road_rotation = world_rotation(road, motion.spot.s, Q(0.0, 0.0, 0.0, 1.0))
        if self.wheels is not None:
            if not motion.jumped:
                return 0
            self.wheels.halt |= norm(motion.velocity) == 0.0  # it was put there at rest
        self.shown.position, self.shown.rotation = place_of(&self.car), facing_of(&self.car)
        return set_pose(self.node, self.shown.position, self.shown.rotation, motion.jumped)

    cdef int notice_script(self, Field* field, double dt) except -1:
        cdef Record* record = self.node.record()
        if self.wheels is not None:
            self.car.motion.jumped = False
            read_wheels(field, &self.car, self.wheels, &record.pose, dt)
        elif memcmp(&record.pose, &self.shown, sizeof(V3) + sizeof(Q)):
            (adopt_on_chart if self.car.ride.charted else adopt)(field, &self.car, &record.pose)
        return 0

    cdef int read_controls(self) except -1:
        if self.car.seat == PAD:
            read_pad(self.controls, &self.pad)
            if not self.uses_triggers:
                self.pad.left_trigger = self.pad.right_trigger = 0.0
        return 0

    def set_handling(self, Handling handling):
        self.car.handling = handling

    def set_mind(self, Style style, Racer prey, bint drives):
        self.car.mind.style, self.car.mind.prey = style, NO_ONE if prey is None else prey.car.serial
        self.car.seat = DRIVER if drives else SCRIPT
        memset(&self.car.controls, 0, sizeof(Controls))

    def set_keys(self, uint32_t thrust, uint32_t brake, uint32_t drift, uint32_t boost, uint32_t respawn, controls,
                 bint uses_triggers):
        self.controls, self.uses_triggers = controls, uses_triggers
        self.car.keys, self.car.seat = Keys(thrust, brake, drift, boost, respawn, False), PAD

    def control(self, double steer, double thrust, double brake, bint drift, bint boost):
        self.car.controls = Controls(steer, thrust, brake, drift, boost, False, False)

    def push(self, velocity, bint off_road=False):
        cdef V3 change = vec3_of(velocity, "velocity")
        cdef Affine frame = turning(self.road_rotation)
        if self.car.ride.charted and off_road:
            change = turn(&frame, change)
        if self.wheels is not None:
            self.wheels.kick = along(self.wheels.kick, unit(change), min(norm(change), FASTEST))
        if self.car.ride.charted:
            self.car.ride.velocity = along(self.car.ride.velocity, unit(change), min(norm(change), 2 * FASTEST))
            change = turn_back(&frame, change)
        self.car.motion.velocity = along(self.car.motion.velocity, unit(change), min(norm(change), 2 * FASTEST))

    def boost(self, double seconds):
        self.car.arcade.free_boost = max(self.car.arcade.free_boost, seconds)

    def best_poses(self):
        if self.tape is None or not self.tape.best_count:
            return None
        return self.tape.best_time, (<char*>self.tape.best)[:self.tape.best_count * sizeof(Sample)]

    def advice(self):
        cdef const Controls* advice = &self.car.mind.advice
        cdef const Keys* keys = &self.car.keys
        cdef uint32_t down = (_first_key(keys.thrust) * (advice.thrust > 0.0) | _first_key(keys.boost) * advice.boost
                              | _first_key(keys.brake) * (advice.brake > 0.0)
                              | _first_key(keys.respawn) * advice.respawn)
        # In steps, so that a recording does not change with every tick.
        return floor(advice.steer * 16.0 + 0.5) / 16.0, down

    @property
    def speed(self):
        return speed_of(&self.car)

    @property
    def velocity(self):
        return new_vec3(self.car.ride.velocity if self.car.ride.charted else self.car.motion.velocity)

    @property
    def distance(self):
        return self.lap_distance

    @property
    def offset(self):
        return self.car.motion.spot.d

    @property
    def thrust(self):
        return self.car.controls.thrust

    @property
    def airborne(self):
        return self.car.motion.airborne

    @property
    def drifting(self):
        return self.car.arcade.drifting

    @property
    def boosting(self):
        return self.car.arcade.boosting

    @property
    def energy(self):
        return self.car.arcade.energy

    @energy.setter
    def energy(self, double value):
        self.car.arcade.energy = value

    @property
    def place(self):
        return self.car.progress.place

    @property
    def laps(self):
        return self.car.progress.laps

    @property
    def lap_start(self):
        return self.car.progress.lap_start

    @property
    def wrong_way(self):
        return self.car.progress.wrong_way

    @property
    def finish_time(self):
        return self.car.progress.finish_time if self.car.progress.finished else None


cdef inline uint32_t _first_key(uint32_t keys) noexcept nogil:
    return keys & (~keys + 1)
