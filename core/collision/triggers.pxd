from pyengine.core.base.linear cimport V3
from pyengine.core.collision.colliders cimport Collider, Colliders


cdef class Touch:
    cdef Collider first, second
    cdef V3 point, normal  # the normal points from the second to the first
    cdef double impulse
    cdef long long begun, seen  # ticks
    cdef long long rank  # among those begun in one tick
    cdef bint over


cdef class Touches:
    cdef dict pairs
    cdef long long tick

    cdef Touch note(self, Collider first, Collider second, V3 point, V3 normal, double impulse, bint firm)
    cdef int keep(self, Collider a, Collider b) except -1
    cdef list changes(self, bint only_stirred)


cdef class Detector:
    cdef Colliders colliders
    cdef Touches touches
    cdef bint has_engine

    cdef int _test(self, Collider a, Collider b) except -1
