"""The stopwatch's clockwork. It is read a dozen times in every frame of every game, and keeps no Python objects."""
cimport cython
from libc.string cimport memset

from pyengine.errors import BadValueError

cdef enum:
    STAGES = 7
    KEPT = 240  # frames

ctypedef struct Times:
    double python[STAGES]
    double native[STAGES]


@cython.binding(False)
@cython.always_allow_keywords(False)
cdef class StageTimer:
    cdef object clock
    cdef double last
    cdef Times now
    cdef Times[KEPT] past  # a ring
    cdef public double lap_overhead
    cdef readonly long long frame

    def __init__(self, clock):
        self.clock = clock

    cdef int _add(self, double* stages, int stage) except -1:
        if not 0 <= stage < STAGES:
            raise BadValueError(f"there is no stage {stage}")
        cdef double time = self.clock()
        stages[stage] += time - self.last - self.lap_overhead
        self.last = time
        return 0

    def start(self):
        self.last = self.clock()

    def lap(self, int stage, /):
        self._add(self.now.python, stage)

    def lap_native(self, int stage, /):
        self._add(self.now.native, stage)

    def leave_out(self, double seconds, /):
        self.last += seconds

    def end_frame(self):
        self.past[self.frame % KEPT] = self.now
        memset(&self.now, 0, sizeof(Times))
        self.frame += 1

    @property
    def python_so_far(self):
        return sum(self.now.python)

    def last_python(self):
        cdef const Times* times = &self.past[(self.frame + KEPT - 1) % KEPT]
        return [max(times.python[stage], 0.0) for stage in range(STAGES)]

    def last_frames(self, int count=KEPT, /):
        cdef long long frame
        return [_totals(&self.past[frame % KEPT]) for frame in range(max(self.frame - min(count, KEPT), 0), self.frame)]


cdef list _totals(const Times* times):
    return [max(times.python[stage], 0.0) + max(times.native[stage], 0.0) for stage in range(STAGES)]
