# The order of a physics tick.

cdef double SURVEY_STRIDE = 4.0  # metres that a player or a car moves before distances are looked at again
cdef int SURVEY_TICKS = 30  # and the longest between looks
cdef double AROUND_A_CAR = 20.0  # metres within which a car keeps bodies in the simulation, wherever it is
cdef double SLACK = 10.0  # a body leaves this much further out than it returns; fixed ones stay as much again

ctypedef struct Sleeper:  # packed together, since each is tested against every mover
    V3 centre
    double bound
    Py_ssize_t index


cdef Vec3 _anchor(V3 place):
    """A place that has overflowed is far from everything."""
    return new_vec3(place if isfinite(place.x + place.y + place.z) else v3(1e30, 1e30, 1e30))


@cython.final
cdef class Space:
    cdef object engine
    cdef list solids, near, cars, listeners  # all but the first hold only those that are near
    cdef dict by_handle
    cdef Touches contacts
    cdef Detector detector
    cdef Seams seams
    cdef list players, surveyed_from
    cdef double range, dt
    cdef V3 axes, gravity
    cdef int steps, until_survey
    cdef bint regroup
    cdef Sleeper* sleepers
    cdef int sleeper_room
    cdef readonly int awake

    def __cinit__(self, engine, double dt, Detector detector not None):
        self.engine, self.steps, self.dt, self.axes = engine, engine.steps, dt, vec3_of(engine.axes, "axes")
        self.solids, self.near, self.cars, self.listeners = [], [], [], []
        self.by_handle, self.detector = {}, detector
        self.players, self.surveyed_from, self.seams = [], [], Seams()
        self.seams.engine, self.seams.axes, self.seams.sweeps = engine, self.axes, engine.sweeps_whole_bodies
        self.forget()

    def __dealloc__(self):
        free(self.sleepers)

    # Who is in the simulation

    def add(self, Solid solid not None):
        if self._is_wanted(solid, self._anchors()):
            self._enter(solid)
        self.solids.append(solid)

    def remove(self, Solid solid not None):
        self.solids.remove(solid)
        if solid.near:
            self._leave(solid)
            self._wake_around(solid)

    def forget(self):
        """Drops the touches of bodies that have all gone."""
        self.contacts, self.detector.touches = Touches(), Touches()
        self._group()

    def keep_near(self, list players not None, double distance):
        self.players, self.range, self.until_survey = [<Node?>player for player in players], distance, 0

    def set_gravity(self, gravity):
        cdef Solid solid
        cdef V3 wanted = vec3_of(gravity, "gravity")
        if largest(sub(wanted, self.gravity)) == 0.0:
            return
        for solid in self.solids:  # first, since Bullet gives gravity only to those that are awake
            solid.dozing = solid.dynamic  # Box2D may have put it to sleep by its own rule
            self._wake(solid)
        self.gravity = wanted
        self.engine.set_gravity(triple(wanted))

    cdef list _anchors(self):
        """The players' positions and then the cars'; none while no player exists."""
        cdef Node player
        cdef Solid car
        self.players = [player for player in self.players if player.nodes is not None]
        if not self.players:
            return []
        return ([_anchor(player.world().origin) for player in self.players]
                + [_anchor(car.centre) for car in self.cars if not car.gone])

    cdef bint _is_wanted(self, Solid solid, list anchors) except -1:
        cdef double extra = solid.bound + SURVEY_STRIDE + SLACK * (solid.near + (not solid.dynamic))
        cdef Py_ssize_t i, players = len(self.players)
        if not largest(solid.centre) + solid.bound < EDGE:
            return False
        if not anchors or solid.shape.meshed or solid.wheels is not None or solid.flags & CHARACTER:
            return True
        for i in range(len(anchors)):
            if within(solid.centre, (<Vec3>anchors[i]).v, extra + (self.range if i < players else AROUND_A_CAR),
                      self.axes):
                return True
        return False

    cdef int _survey(self) except -1:
        cdef list anchors = self._anchors()
        cdef Solid solid
        cdef Py_ssize_t i
        self.until_survey -= 1
        if self.until_survey > 0 and len(anchors) == len(self.surveyed_from):
            for i in range(len(anchors)):
                if not within((<Vec3>anchors[i]).v, (<Vec3>self.surveyed_from[i]).v, SURVEY_STRIDE, self.axes):
                    break
            else:
                return 0
        self.until_survey, self.surveyed_from = SURVEY_TICKS, anchors
        for solid in self.solids:
            if not solid.near and solid.was_moved():
                solid.look()
                solid.resting = False
            if self._is_wanted(solid, anchors) != solid.near:
                if solid.near:
                    self._leave(solid)
                else:
                    self._enter(solid)
        return 0

    cdef int _enter(self, Solid solid) except -1:
        cdef Q q = solid.pose.rotation
        if not solid.trigger:
            solid.handle, offset, twist = self.engine.add(solid.filling or solid.body, triple(solid.pose.scale),
                                                          triple(solid.pose.position), (q.x, q.y, q.z, q.w))
            solid.offset, solid.twist = from_triple(offset), Q(twist[0], twist[1], twist[2], twist[3])
            self.by_handle[solid.handle] = solid
            solid.raw, solid.dozing, solid.carried = None, solid.resting, False
            if not solid.dynamic:
                self.seams.tiles = None
            if solid.resting:
                self.engine.sleep(solid.handle)
            elif solid.dynamic:
                self.engine.set_motion(solid.handle, triple(solid.velocity), triple(solid.spin))
        solid.near, solid.flags, self.regroup = True, solid.flags & ~AWAY, True
        return self.detector.colliders.stir(solid)

    cdef int _leave(self, Solid solid) except -1:
        if solid.handle is not None:
            if solid.dynamic:
                velocity, spin = self.engine.motion(solid.handle)
                solid.velocity, solid.spin = capped(from_triple(velocity)), capped(from_triple(spin))
            self.seams.forget(solid)
            self.engine.remove(solid.handle)
            del self.by_handle[solid.handle]
        solid.handle, solid.near, solid.flags, self.regroup = None, False, solid.flags | AWAY, True
        return self.detector.colliders.stir(solid)

    cdef int _change_handles(self, dict handles) except -1:
        cdef Solid solid
        self.by_handle, self.regroup = {handles[old]: solid for old, solid in self.by_handle.items()}, True
        for handle, solid in self.by_handle.items():
            solid.handle = handle
            if solid.raw is not None:  # the last bit of a rotation may differ, which would pass for waking
                solid.raw = self.engine.pose(handle)
        return 0

    cdef int _group(self) except -1:
        cdef Solid solid
        if self.regroup:
            self.near, self.regroup = [solid for solid in self.solids if solid.near], False
            self.cars = [solid for solid in self.near if solid.wheels is not None]
            self.listeners = [solid.handle for solid in self.near
                              if solid.handle is not None and (solid.listens or solid.wheels is not None)]
        return 0

    @property
    def counts(self):
        self._group()
        return len(self.by_handle), len(self.cars)

    # What scripts do

    cdef int _wake(self, Solid solid) except -1:
        if solid.dozing and solid.handle is not None:
            self.engine.wake(solid.handle)
        solid.dozing = solid.resting = False
        solid.still_for, solid.raw = 0.0, None
        return 0

    cdef int _wake_around(self, Solid centre) except -1:
        """What lay on it would otherwise hang in the air."""
        cdef Solid solid
        for solid in () if centre.trigger else self.near:
            if solid.dozing and within(solid.centre, centre.centre, solid.bound + centre.bound + 0.1, self.axes):
                self._wake(solid)
        return 0

    cdef int _obey(self, Solid solid) except -1:
        """Takes over where a script has put an object. A kinematic one gets there during the step."""
        if not solid.dynamic:
            self._wake_around(solid)
        cdef Pose placed = solid.pose
        solid.look()
        if solid.trigger:
            return 0
        if not (solid.dynamic or solid.shape.radius):
            self.seams.tiles = None
        cdef bint fits = largest(sub(solid.pose.scale, placed.scale)) == 0.0 and self._is_wanted(solid, [])
        if fits and self.engine.can_turn(solid.engine_pose(solid.pose.position, solid.pose.rotation)[1]):
            if (solid.flags & (DYNAMIC | STATIC | CHARACTER) or solid.owner.nodes.jumped(solid.owner.slot)
                    or norm(sub(solid.pose.position, placed.position)) > FASTEST * self.dt):
                self.engine.place(solid.handle, *solid.engine_pose(solid.pose.position, solid.pose.rotation))
                solid.last = solid.pose
        else:
            self._leave(solid)
            solid.last = solid.pose
            if self._is_wanted(solid, []):
                self._enter(solid)
        return self._wake(solid) if solid.dynamic else self._wake_around(solid)

    def summon(self, Solid solid not None):
        """Readies a dynamic body for a push: awake, in the simulation, and where its object is."""
        if solid.near and solid.was_moved():
            self._obey(solid)
        elif not solid.near:
            solid.look()
            if self._is_wanted(solid, []):
                self._enter(solid)
        self._wake(solid)
        return solid.handle

    def settle(self, Solid solid not None):
        """After a push: no speed may be beyond the engine's arithmetic, and a car must know its own."""
        velocity, spin = self.engine.motion(solid.handle)
        solid.velocity, solid.spin = capped(from_triple(velocity)), capped(from_triple(spin))
        self.engine.set_motion(solid.handle, triple(solid.velocity), triple(solid.spin))
        if solid.wheels is not None:
            solid.wheels.velocity, solid.wheels.spin, solid.wheels.halt = solid.velocity, solid.spin, False

    def motion(self, Solid solid not None):
        if solid.wheels is not None and solid.wheels.halt:
            return new_vec3(v3(0.0, 0.0, 0.0)), new_vec3(v3(0.0, 0.0, 0.0))
        if solid.dynamic and solid.handle is not None:
            velocity, spin = self.engine.motion(solid.handle)
            return new_vec3(from_triple(velocity)), new_vec3(from_triple(spin))
        return new_vec3(solid.velocity), new_vec3(solid.spin)

    cdef int _hollow(self, Solid solid) except -1:
        solid.filling, solid.tile = None, solid.shape
        self._leave(solid)
        self._enter(solid)
        return self._group()

    # The tick

    cdef list _gather(self):
        """Obeys the scripts, and returns the kinematic bodies that move in this tick."""
        cdef list carried = []
        cdef Solid solid
        cdef bint moved
        for solid in self.near:
            moved = solid.was_moved()
            if moved:
                self._obey(solid)
            if solid.flags & (DYNAMIC | STATIC | CHARACTER) or solid.handle is None or not (moved or solid.carried):
                continue
            solid.velocity = solid.spin = v3(0.0, 0.0, 0.0)
            if moved:
                solid.velocity = capped(scaled(sub(solid.pose.position, solid.last.position), 1.0 / self.dt))
                solid.spin = capped(scaled(turn_between(solid.last.rotation, solid.pose.rotation), 1.0 / self.dt))
                carried.append(solid)
            else:
                self.engine.stop(solid.handle, *solid.engine_pose(solid.pose.position, solid.pose.rotation))
            solid.carried = moved
        return carried

    cdef int _carry(self, Solid solid, double share) except -1:
        cdef Q rotation = q_slerp(solid.last.rotation, solid.pose.rotation, share)
        position, turn = solid.engine_pose(lerp(solid.last.position, solid.pose.position, share), rotation)
        self.engine.carry(solid.handle, position, turn,
                          triple(add(solid.velocity, cross(solid.spin, turned(rotation, solid.offset)))),
                          triple(solid.spin))
        return 0

    cdef int _read(self, Solid solid, pose_of, double dt) except -1:
        """Returns whether it moved. One that has not, to the last bit, is asleep."""
        cdef tuple raw = pose_of(solid.handle), q
        if raw == solid.raw and solid.wheels is None and solid.dozing:
            solid.resting = True
            return False
        solid.raw, solid.resting, q = raw, False, raw[1]
        solid.show(from_triple(raw[0]), Q(q[0], q[1], q[2], q[3]))
        if not largest(solid.centre) + solid.bound < EDGE:
            self.until_survey = 0
        if solid.wheels is not None:
            return True
        cdef Q turned_by = q_times(solid.pose.rotation, q_inverse(solid.last.rotation))
        if (norm(sub(solid.pose.position, solid.last.position))
                + solid.bound * 2 * norm(v3(turned_by.x, turned_by.y, turned_by.z))) > STILL * dt:
            self._wake(solid)
        elif not solid.dozing:
            solid.still_for += dt
            if solid.still_for > DOZE_AFTER:
                solid.dozing = True
                self.engine.doze(solid.handle)
        return True

    cdef int _read_all(self, list carried, double dt) except -1:
        """A sleeper is asked for its pose only if something beside it moved."""
        cdef list movers = carried[:], near = self.near
        cdef Solid solid, mover
        cdef Sleeper* sleeper
        cdef Py_ssize_t i, count = 0, done = 0
        cdef double reach
        cdef V3 centre, axes = self.axes
        pose_of = self.engine.pose
        reserve(&self.sleepers, &self.sleeper_room, len(near), sizeof(Sleeper))
        for i in range(len(near)):
            solid = <Solid>near[i]
            if solid.resting:
                self.sleepers[count] = Sleeper(solid.centre, solid.bound, i)
                count += 1
            elif solid.dynamic and self._read(solid, pose_of, dt):
                movers.append(solid)
        while done < len(movers) and count:
            mover, done = movers[done], done + 1
            centre, reach = mover.centre, mover.bound + norm(sub(mover.pose.position, mover.last.position)) + 0.1
            for i in range(count - 1, -1, -1):
                sleeper = &self.sleepers[i]
                if fabs(sleeper.centre.x - centre.x) <= sleeper.bound + reach and within(
                        sleeper.centre, centre, sleeper.bound + reach, axes):
                    solid, count = near[sleeper.index], count - 1
                    sleeper[0] = self.sleepers[count]
                    if self._read(solid, pose_of, dt):
                        movers.append(solid)
        self.awake = len(movers)
        return 0

    cdef int _note_contacts(self) except -1:
        cdef Solid first, second
        cdef tuple row
        cdef V3 point, normal
        cdef double impulse, to_impulse = self.engine.seconds_a_force
        for row in self.engine.contacts(self.listeners):
            first, second = self.by_handle.get(row[1]), self.by_handle.get(row[2])
            if first is None or second is None or (first.flags | second.flags) & CHARACTER:  # the detector has those
                continue
            point, normal, impulse = from_triple(row[6]), from_triple(row[7]), <double>row[9] * to_impulse
            self.contacts.note(first, second, point, normal, impulse, impulse > 0.0 or <double>row[8] < TOUCHING)
            if first.wheels is not None:
                jolt(first, second, point, normal, impulse)
            if second.wheels is not None:
                jolt(second, first, point, normal, impulse)
        return 0

    cdef int _read_cars(self) except -1:
        cdef Solid car
        for car in self.cars:
            velocity, spin = self.engine.motion(car.handle)
            car.wheels.velocity, car.wheels.spin = from_triple(velocity), from_triple(spin)
        return 0

    def advance(self):
        cdef Solid solid
        cdef int step
        handles = self.engine.tidy()
        if handles:
            self._change_handles(handles)
        if not (self.solids or self.contacts.pairs):
            return ()
        self._group()
        carried = self._gather()
        self._survey()
        self._group()
        for step in range(self.steps):
            for solid in carried:
                if solid.handle is not None:
                    self._carry(solid, <double>step / self.steps)
            if self.cars:
                drive(self.engine, self.cars, self.by_handle, self.gravity, self.dt / self.steps)
            if self.engine.brakes_fast_bodies:
                keep_bounces(self.engine, self.near, self.by_handle, self.dt / self.steps)
            for solid in self.seams.rooms(self.near):
                self._hollow(solid)
            self.seams.smooth(self.near, self.contacts, self.dt / self.steps)
            self.engine.step()
            self._read_all(carried, self.dt / self.steps)
            self._read_cars()
            if self.listeners:
                self._note_contacts()
        return self.contacts.changes(False)

    def sense(self):
        """The triggers' part of the tick. It comes last, to see where everything else has put things."""
        cdef Solid solid
        self._group()
        for solid in self.near:
            if (solid.trigger or solid.owner.nodes.jumped(solid.owner.slot)) and solid.was_moved():
                self._obey(solid)
        return self.detector.step()
