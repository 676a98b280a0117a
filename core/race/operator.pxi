# Points one camera at one car.

@cython.final
@cython.internal
cdef class Operator:
    cdef Rig rig
    cdef Node camera
    cdef object lens
    cdef Racer watched
    cdef Q aim  # of a chase camera on a shaped road, where angles would flip

    def __cinit__(self, Node camera not None):
        self.camera, self.lens = camera, camera._lens

    cdef int start(self, const Field* field, Racer racer, View view, Framing framing, bint glide) except -1:
        cdef Record* record = self.camera.record()
        self.watched = racer
        if racer is None:
            return 0
        self.rig.view, self.rig.framing, self.rig.cut = view, framing, not (glide and view == CHASE)
        self.rig.angles, self.rig.fov = v3(0.0, record.angles.y, 0.0), self.lens.fov
        self.aim = record.pose.rotation
        cdef const Course* road = road_under(field, &racer.car)
        self.rig.lag = sub(record.pose.position, _riding_seat(road, &self.rig, &racer.car, self.aim) if road.shape
                           else _chase_seat(road, &self.rig, &racer.car))
        return film(road, &self.rig, &self.aim, &racer.car, self.camera, self.lens, 0.0)

    cdef int follow(self, const Field* field, double dt, bint may_cut) except -1:
        if self.watched is None or self.camera.nodes is None:
            return 0
        self.rig.cut |= self.watched.car.motion.jumped and may_cut
        cdef const Car* car = &self.watched.car
        return film(road_under(field, car), &self.rig, &self.aim, car, self.camera, self.lens, dt)
