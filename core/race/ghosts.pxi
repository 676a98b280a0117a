# Laps as timed poses: recording them, and showing them again.

cdef enum:
    TAPE_ROOM = 1024

ctypedef struct Sample:
    float time, x, y, z, qx, qy, qz, qw

TAPE_BYTES = 2 * TAPE_ROOM * sizeof(Sample)
cdef double FINEST_INTERVAL = 0.045  # seconds


@cython.final
cdef class Tape:
    """Holds the lap in progress and the best one. A lap that fills it is thinned, so any length fits."""
    cdef Sample lap[TAPE_ROOM]
    cdef Sample best[TAPE_ROOM]
    cdef int count, best_count, laps
    cdef double interval, lap_start, best_time
    cdef bint whole  # it has run since the lap began

    cdef void _append(self, const Car* car, double time) noexcept:
        cdef int i
        if self.count == TAPE_ROOM:
            self.count, self.interval = TAPE_ROOM // 2, 2 * self.interval
            for i in range(self.count):
                self.lap[i] = self.lap[2 * i]
        cdef V3 at = place_of(car)
        cdef Q q = facing_of(car)
        self.lap[self.count] = Sample(time, at.x, at.y, at.z, q.x, q.y, q.z, q.w)
        self.count += 1

    cdef void begin(self, const Car* car, double clock, bint whole) noexcept:
        self.count, self.interval, self.whole = 0, FINEST_INTERVAL, whole
        self.laps, self.lap_start = car.progress.laps, car.progress.lap_start
        self._append(car, max(clock - self.lap_start, 0.0))

    cdef void follow(self, const Car* car, double clock) noexcept:
        cdef double lap_time = car.progress.lap_start - self.lap_start
        if car.progress.laps != self.laps:
            self._append(car, clock - self.lap_start)
            if self.whole and (not self.best_count or lap_time < self.best_time):
                memcpy(self.best, self.lap, self.count * sizeof(Sample))
                self.best_count, self.best_time = self.count, lap_time
            self.begin(car, clock, True)
        elif not car.progress.finished and clock - self.lap_start >= self.lap[self.count - 1].time + self.interval:
            self._append(car, clock - self.lap_start)


cdef int show_ghost(Node node, const float[:, ::1] poses, double time) except -1:
    cdef const Sample* samples = <const Sample*>&poses[0, 0]
    cdef int middle, low = 0, high = poses.shape[0] - 1
    while high - low > 1:
        middle = (low + high) // 2
        if samples[middle].time <= time:
            low = middle
        else:
            high = middle
    cdef Sample a = samples[low], b = samples[high]
    cdef double share = clamp((time - a.time) / max(b.time - a.time, 1e-9), 0.0, 1.0)
    cdef V3 position = lerp(v3(a.x, a.y, a.z), v3(b.x, b.y, b.z), share)
    return set_pose(node, position, q_slerp(Q(a.qx, a.qy, a.qz, a.qw), Q(b.qx, b.qy, b.qz, b.qw), share),
                    norm(sub(position, node.record().pose.position)) > 20.0)


def check_poses(const float[:, ::1] poses not None):
    if poses.shape[0] < 1 or poses.shape[1] != 8:
        raise BadValueError("poses must have one row or more, in order of time")
    cdef Py_ssize_t i, k
    cdef double square
    for i in range(poses.shape[0]):
        if i and poses[i, 0] < poses[i - 1, 0]:
            raise BadValueError("poses must have one row or more, in order of time")
        square = 0.0
        for k in range(4, 8):
            square += <double>poses[i, k] * poses[i, k]
        if abs(square - 1.0) > 0.01:
            raise BadValueError("the rotation in each row of poses must have length 1")
