"""Finds which bodies touch a trigger: sweep and prune, an exact test of each pair, and a record of the touches.

A kind of shape is a Collider: a Primitive in a game with no physics engine, and a Solid (bodies.pyx) in one with.
"""
cimport cython
from libc.math cimport INFINITY, copysign, fabs, isfinite
from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from pyengine.core.base.linear cimport (Affine, absolute, add, apply, cross, dot, largest, lerp, lower, moved_box, norm,
                                        scaled, sub, turn_back, unit, upper, v3)
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.sorting cimport sort_keyed
from pyengine.core.base.vectors cimport new_vec3, vec3_of


cdef class Collider:
    def __cinit__(self, Node owner not None, body, *_):
        self.owner, self.static, self.layer = owner, body.static, 1 << body.layer
        self.hits = -1 if body.hits is None else sum([1 << layer for layer in body.hits])

    cdef int settle(self, Proxy* proxy, bint sweep) except -1:
        """Once a tick, before any test. With `sweep`, some trigger will ask about its whole move."""
        raise NotImplementedError

    cdef int touches(self, Collider other, Overlap* found) except -1:
        raise NotImplementedError


include "primitives.pxi"
include "touches.pxi"


cdef inline uint32_t _signed_key(float value) noexcept nogil:
    cdef uint32_t bits = (<uint32_t*>&value)[0]
    return ~bits if bits >> 31 else bits | 0x80000000U


cdef class Detector:
    def __cinit__(self):
        self.colliders, self.touches = {}, Touches()

    def __dealloc__(self):
        free(self.proxies)
        free(self.order)

    def add(self, Primitive primitive not None):
        self.serial += 1
        primitive.serial = self.serial
        self.count(primitive, True)

    def remove(self, Primitive primitive not None):
        primitive.gone = True
        self.count(primitive, False)

    cdef int count(self, Collider collider, bint present) except -1:
        """Counts it in or out."""
        cdef int change = present - self.colliders.pop(collider, False)
        if present:
            self.colliders[collider] = True
        self.listed = None
        self.moving += change * (not collider.static)
        self.triggers += change * collider.trigger
        self.reporting += change * collider.reports_end
        return 0

    @property
    def work(self):
        return self.triggers or len(self.touches.pairs)

    def step(self):
        if self.moving:
            self.listed = self.listed or list(self.colliders)
            self._sweep(self.listed)
        return self.touches.changes(True)

    cdef int _sweep(self, list colliders) except -1:
        """Along X. One that seeks looks ahead through all the rest, and any other only through those that do."""
        cdef int i, k, count = len(colliders), seeker_count = 0, passed = 0
        cdef const Proxy* a
        cdef const Box* b
        cdef const Keyed* ahead
        cdef uint32_t end
        reserve(&self.proxies, &self.proxy_room, count, sizeof(Proxy))
        reserve(&self.order, &self.order_room, 2 * count, sizeof(Keyed))
        cdef Keyed* seekers = self.order + count
        for i in range(count):
            (<Collider>colliders[i]).settle(&self.proxies[i], self.reporting > 0)
            b = &self.proxies[i].bounds
            self.order[i] = Keyed(_signed_key(b.centre.x - b.half.x + 0.0), i)
        sort_keyed(self.order, seekers, count)
        for i in range(count):
            seekers[seeker_count] = self.order[i]
            seeker_count += self.proxies[self.order[i].item].seeks
        for i in range(count):
            a = &self.proxies[self.order[i].item]
            end, passed = _signed_key(a.bounds.centre.x + a.bounds.half.x + 0.0), passed + a.seeks
            ahead = self.order + i + 1 if a.seeks else seekers + passed
            for k in range(count - i - 1 if a.seeks else seeker_count - passed):
                if ahead[k].key > end:
                    break
                b = &self.proxies[ahead[k].item].bounds
                if not (fabs(a.bounds.centre.z - b.centre.z) > a.bounds.half.z + b.half.z
                        or fabs(a.bounds.centre.y - b.centre.y) > a.bounds.half.y + b.half.y):
                    self._test(<Collider>colliders[self.order[i].item], <Collider>colliders[ahead[k].item])
        return 0

    cdef int _test(self, Collider a, Collider b) except -1:
        cdef Overlap found
        if a.static and b.static or not ((a.trigger or b.trigger) and (a.listens or b.listens) and can_meet(a, b)):
            return 0
        if b.stirred and (b.serial < a.serial or not a.stirred):  # events come by the older one that stirred
            a, b = b, a
        if not a.touches(b, &found):
            return 0
        cdef Touch touch = self.touches.note(a, b, found.point, found.normal, 0.0, True)
        touch.over = found.over
        if touch.begun == touch.seen:
            touch.rank = a.serial << 32 | b.serial
        return 0
