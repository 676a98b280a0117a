# The order of a race's tick.

cdef double LONGEST_STEP = 1.0 / 60  # a slower tick is cut up, so that cars handle the same

cdef enum:
    MOST_EYES = 16


@cython.final
cdef class Simulation:
    cdef Field field
    cdef Rules rules
    cdef Course courses[MOST_WAYS]
    cdef Road road  # which its charts point into
    cdef readonly Py_ssize_t course_bytes
    cdef list racers, props
    cdef list operators  # the first has the main camera
    cdef list cameras  # of every view
    cdef double dt
    cdef long long steps  # since the start; negative in the countdown
    cdef int steps_a_tick, serial, count_shown

    def __cinit__(self, Road road not None, list obstacles not None, Rules rules, double countdown, double dt,
                  list cameras not None, uint32_t seed):
        if not (0.0 < dt <= 1.0 and rules.spacing > 0.0 and rules.gates_a_lap > 0 and 0.0 <= countdown / dt < 1e12):
            raise BadValueError("a race needs a tick of at most a second, a gate, and a countdown that ends")
        if not len(obstacles) == len(road.branches) + 1 <= MOST_WAYS or road.progress is not None:
            raise BadValueError(f"a race needs a main road with at most {MOST_BRANCHES} branches, and their obstacles")
        if not cameras:
            raise BadValueError("a race needs a camera")
        cdef int way
        for way, (prisms, corners) in enumerate(obstacles):
            self.course_bytes += (fill_chart(&self.courses[way], road.branches[way - 1], self.courses) if way
                                  else fill_course(self.courses, road) if road.kinds is None
                                  else fill_chart(self.courses, road, NULL))
            self.course_bytes += add_obstacles(&self.courses[way], prisms, corners)
        self.field.road, self.field.way_count, self.field.seed = self.courses, len(obstacles), seed
        self.road, self.rules, self.cameras = road, rules, cameras
        self.racers, self.props, self.count_shown, self.operators = [], [], -1, [Operator(cameras[0])]
        self.steps_a_tick = <int>max(ceil(dt / LONGEST_STEP - 1e-9), 1.0)
        self.dt = dt / self.steps_a_tick
        self.steps = -<long long>floor(countdown / self.dt + 0.5)
        self.field.clock = self.steps * self.dt

    def __dealloc__(self):
        for way in range(MOST_WAYS):
            free_course(&self.courses[way])
        free(self.field.events)
        free(self.field.hazards)

    @property
    def clock(self):
        return self.field.clock

    cdef int _index(self, Racer racer) except -1:
        return self.racers.index(racer)

    def add(self, Racer racer not None, double distance, double offset, bint competes):
        cdef Car* car = &racer.car
        if self.field.count == CAR_ROOM or car.serial:
            raise BadValueError(f"a race holds at most {CAR_ROOM} vehicles, once each")
        racer.node.record()
        self.racers.append(racer)
        self.field.cars[self.field.count], self.field.heard[self.field.count] = car, 0
        self.field.count += 1
        self.serial += 1
        car.serial, car.progress.competes, car.ride.charted = self.serial, competes, self.field.road.shape != NULL
        car.motion.spot.s = on_course(self.field.road, distance)
        car.motion.travelled = distance if self.field.road.closed else car.motion.spot.s
        put(&self.field, car, distance, offset, 0.0)
        car.mind.until_plan = self.serial % 5 * PLAN_EVERY / 5  # so that they do not all plan in one tick
        enter(&self.rules, car, self.field.clock)
        rank(&self.field, True)
        racer.show(&self.field)
        return car.serial

    def remove(self, Racer racer not None):
        cdef int i, index = self._index(racer)
        cdef Operator operator
        self.field.count -= 1
        for i in range(index, self.field.count):
            self.field.cars[i], self.field.heard[i] = self.field.cars[i + 1], self.field.heard[i + 1]
        del self.racers[index]
        racer.node = None  # a cycle would keep the whole road until the next collection
        for operator in self.operators:
            if operator.watched is racer:
                operator.watched = None
        rank(&self.field, False)

    def add_prop(self, Prop prop not None):
        self.props.append(prop)

    def remove_prop(self, Prop prop not None):
        self.props.remove(prop)

    def show_prop(self, Prop prop not None):
        prop.step(&self.field, 0.0, &(<Operator>self.operators[0]).rig.position, 1)

    def listen(self, Racer racer, uint32_t kinds):
        if racer is None:
            self.field.heard_by_all |= kinds
        else:
            self.field.heard[self._index(racer)] |= kinds

    def put(self, Racer racer not None, double distance, double offset):
        if racer.car.ride.way and self._index(racer) >= 0:
            return_to_main(&self.field, &racer.car)
        put(&self.field, self.field.cars[self._index(racer)], distance, offset, 0.0)
        racer.show(&self.field)

    def respawn(self, Racer racer not None):
        respawn(&self.field, self.field.cars[self._index(racer)])
        racer.show(&self.field)

    def record(self, Racer racer not None):
        racer.tape = Tape()
        racer.tape.begin(&racer.car, self.field.clock, self.field.clock <= racer.car.progress.lap_start + 0.1)

    def watch(self, Racer racer, View view, Framing framing, bint glide, Node camera not None):
        cdef Operator operator
        self.operators[1:] = [operator for operator in self.operators[1:] if operator.camera.nodes is not None]
        if not any([operator.camera is camera for operator in self.operators]):
            self.operators.append(Operator(camera))
        for operator in self.operators:
            if operator.camera is camera:
                operator.start(&self.field, racer, view, framing, glide)

    cdef int _take_controls(self, Car* car, const PadState* pad) except -1:
        if car.seat == SCRIPT or car.ride.falling:
            return 0
        think(&self.field, car, self.dt)  # on a pad too, so that a replay is the same without its autopilot
        car.controls = car.mind.advice if car.seat == DRIVER or car.progress.finished else pad_controls(pad, &car.keys)
        if car.controls.respawn and not car.keys.respawn_held:
            respawn(&self.field, car)
        car.keys.respawn_held = car.controls.respawn
        return 0

    cdef int _step(self) except -1:
        cdef Field* field = &self.field
        cdef Racer racer
        cdef bint was_finished[CAR_ROOM]
        cdef int i, count = <int>max(ceil(-field.clock - 1e-9), 0.0)
        if count != self.count_shown:
            self.count_shown = count
            tell(field, COUNTDOWN, NULL, count)
        self.steps += 1
        field.clock = self.steps * self.dt
        if self.steps <= 0:
            return 0
        for racer in self.racers:
            self._take_controls(&racer.car, &racer.pad)
        (step_clinging if field.road.shape else step_arcade)(field, self.dt)
        for i in range(field.count):
            was_finished[i] = field.cars[i].progress.finished
            pass_gates(field, &self.rules, field.cars[i], self.dt)
            watch_direction(field, field.cars[i], self.dt)
        rank(field, False)
        for i in range(field.count):
            racer = <Racer>self.racers[i]
            if racer.car.progress.finished and not was_finished[i]:
                tell(field, FINISH, &racer.car, racer.car.progress.place)
            if racer.tape is not None:
                racer.tape.follow(&racer.car, field.clock)
        return 0

    cdef int _find_eyes(self, V3* eyes) except -1:
        """Returns how many, or 0 if there are too many to list."""
        cdef Operator main = self.operators[0]
        cdef int i
        eyes[0] = main.rig.position = main.camera.record().pose.position
        if len(self.cameras) > MOST_EYES:
            return 0
        for i in range(1, len(self.cameras)):
            eyes[i] = (<Node?>self.cameras[i]).world().origin
        return max(len(self.cameras), 1)

    def advance(self):
        cdef double tick = self.dt * self.steps_a_tick
        cdef Racer racer
        cdef Prop prop
        cdef Operator operator
        cdef V3 eyes[MOST_EYES]
        cdef Event event
        cdef int _, eye_count
        for racer in self.racers:
            racer.read_controls()
            racer.notice_script(&self.field, tick)
        for _ in range(self.steps_a_tick):
            self._step()
        for operator in self.operators:  # a respawn cuts; being put on the grid does not, so that it can glide in
            operator.follow(&self.field, tick, self.steps > self.steps_a_tick)
        for racer in self.racers:
            if racer.wheels is not None:
                work_pedals(&self.field, &racer.car, racer.wheels, tick)
            racer.show(&self.field)
            racer.car.motion.jumped = False
        eye_count, self.field.hazard_count = self._find_eyes(eyes), 0
        for prop in self.props:
            prop.step(&self.field, tick, eyes, eye_count)
        if not self.field.event_count:
            return ()
        events = [(<int>event.kind, event.car, event.other, event.prism, event.value, new_vec3(event.point))
                  for event in self.field.events[:self.field.event_count]]
        self.field.event_count = 0
        return events

    def state(self):
        cdef Racer racer
        cdef Prop prop
        cdef Operator operator
        cdef size_t hashed = sizeof(Car) - (0 if self.field.road.shape else sizeof(Ride))
        return b"".join([(<char*>&self.steps)[:sizeof(self.steps)]]
                        + [(<char*>&operator.rig)[:sizeof(Rig)] for operator in self.operators]
                        + [(<char*>&racer.car)[:hashed] for racer in self.racers]
                        + [(<char*>&prop.routine)[:sizeof(Routine)] for prop in self.props])


CAR_BYTES = sizeof(Car) + sizeof(Pose)
PROP_BYTES = sizeof(Routine)
