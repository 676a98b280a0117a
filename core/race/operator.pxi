# Points one camera at one car.

@cython.final
cdef class Operator:
    cdef Rig rig
    cdef Node camera
    cdef object lens
    cdef Racer watched

    def __cinit__(self, Node camera not None):
        self.camera, self.lens = camera, camera._lens

    cdef int start(self, const Course* road, Racer racer, View view, Framing framing, bint glide) except -1:
        cdef Record* record = self.camera.record()
        self.watched = racer
        if racer is None:
            return 0
        self.rig.view, self.rig.framing, self.rig.cut = view, framing, not (glide and view == CHASE)
        self.rig.angles, self.rig.fov = v3(0.0, record.angles.y, 0.0), self.lens.fov
        self.rig.lag = sub(record.pose.position, _chase_seat(road, &self.rig, &racer.car))
        return film(road, &self.rig, &racer.car, self.camera, self.lens, 0.0)

    cdef int follow(self, const Course* road, double dt, bint may_cut) except -1:
        if self.watched is None or self.camera.nodes is None:
            return 0
        self.rig.cut |= self.watched.car.motion.jumped and may_cut
        return film(road, &self.rig, &self.watched.car, self.camera, self.lens, dt)
