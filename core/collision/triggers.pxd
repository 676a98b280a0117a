from pyengine.core.base.linear cimport Box, V3
from pyengine.core.base.sorting cimport Keyed
from pyengine.core.scene.nodes cimport Node

ctypedef struct Overlap:
    V3 point, normal  # the normal points towards the shape that was asked
    double gap  # along the normal, if they do not touch
    bint over  # they touched in passing, and have parted again

ctypedef struct Proxy:  # all that the broad phase reads of a collider, packed together
    Box bounds  # of all that it passed through in this tick
    bint seeks  # two that do not are never a pair


cdef class Collider:
    cdef readonly Node owner
    cdef long long serial
    cdef int layer, hits
    cdef bint static, trigger, listens, reports_end, stirred, gone

    cdef int settle(self, Proxy* proxy, bint sweep) except -1
    cdef int touches(self, Collider other, Overlap* found) except -1


cdef inline bint can_meet(Collider a, Collider b) noexcept:
    return a.layer & b.hits and b.layer & a.hits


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
    cdef dict colliders
    cdef list listed  # the same, or None after a change
    cdef Touches touches
    cdef Proxy* proxies
    cdef Keyed* order
    cdef int proxy_room, order_room, moving, reporting
    cdef readonly int triggers
    cdef long long serial

    cdef int count(self, Collider collider, bint present) except -1
    cdef int _sweep(self, list colliders) except -1
    cdef int _test(self, Collider a, Collider b) except -1
