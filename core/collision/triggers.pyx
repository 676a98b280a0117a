"""Finds the touches that a physics engine does not: those of triggers and characters, or with no engine, all."""
from libc.math cimport INFINITY, copysign, fabs, isfinite

from pyengine.core.base.linear cimport (Affine, absolute, add, apply, cross, dot, largest, lerp, lower, norm, scaled,
                                        sub, turn_back, unit, upper, v3)
from pyengine.core.base.vectors cimport new_vec3
from pyengine.core.collision.colliders cimport (AWAY, BOX, CHARACTER, DYNAMIC, SENSOR, SPHERE, STATIC, STIRRED, TRIGGER,
                                                Query, can_meet, query_of)
from pyengine.core.collision.convex cimport Convex, times

ctypedef struct Overlap:
    V3 point, normal  # the normal points towards the first shape
    double gap  # along the normal, if they do not touch
    bint over  # they touched in passing, and have parted again

include "primitives.pxi"
include "touches.pxi"


cdef V3 _travel(Collider mover, Collider other) noexcept:
    """As much of its move in this tick as counts against the other. A character has stopped at all that is solid."""
    cdef int either = mover.flags | other.flags
    if either & TRIGGER or mover.swept or either & CHARACTER and either & DYNAMIC:
        return sub(mover.frame.origin, mover.before.origin)
    return v3(0.0, 0.0, 0.0)


cdef bint _shapes_touch(Colliders colliders, Collider a, Collider b, Overlap* found) noexcept:
    cdef Collider convex = b if a.shape.meshed else a, other = a if a.shape.meshed else b
    cdef V3 travel = times(sub(_travel(convex, other), _travel(other, convex)), colliders.axes)
    cdef Convex shape = convex.convex()
    cdef Query query = query_of(&shape, travel, 0)
    query.axes = colliders.axes
    found.over = not colliders.deepest(&query, 1e-7 + a.rim() + b.rim(), other)
    if found.over:
        shape.frame.origin = sub(shape.frame.origin, travel)
        query = query_of(&shape, travel, 0)
        query.axes = colliders.axes
        if not colliders.cast(&query, other):
            return False
    found.point, found.normal = query.hit.at.point, scaled(query.hit.at.normal, 1.0 if convex is a else -1.0)
    return True


cdef void _between_centres(Collider a, Collider b, V3 axes, Overlap* found) noexcept:
    """What a trigger tells in a game with a physics engine."""
    cdef V3 first = apply(&a.frame, a.shape.box.centre), second = apply(&b.frame, b.shape.box.centre)
    found.point, found.normal = first if _bound(a) < _bound(b) else second, unit(times(sub(first, second), axes))


cdef inline double _bound(Collider collider) noexcept:
    return norm(times(collider.shape.box.half, _scale_of(collider))) + collider.radius


cdef class Detector:
    def __cinit__(self, Colliders colliders not None, bint has_engine):
        self.colliders, self.touches, self.has_engine = colliders, Touches(), has_engine

    @property
    def busy(self):
        return self.colliders.sensors > 0 or len(self.touches.pairs) > 0

    def step(self):
        cdef Collider a, b
        self.colliders.catch_up()
        for a in self.colliders.stirred if self.colliders.listeners else ():
            if a.leaf < 0 or a.flags & AWAY:
                continue
            for b in self.colliders.around(&a.reach, -1 if a.senses else SENSOR):
                if b.serial > a.serial or not b.flags & STIRRED:  # so that a pair is tested once
                    self._test(a, b)
        events = self.touches.changes(True)
        self.colliders.end_tick()
        return events

    cdef int _test(self, Collider a, Collider b) except -1:
        cdef Overlap found
        if a.flags & b.flags & STATIC or b.flags & AWAY or not ((a.listens or b.listens) and can_meet(a, b)):
            return 0
        if b.serial < a.serial and not self.has_engine:  # events come by the older one; with an engine, that moved
            a, b = b, a
        if not self.has_engine and a.flags & (BOX | SPHERE) and b.flags & (BOX | SPHERE):
            if not _primitives_touch(a, b, _travel(a, b), _travel(b, a), &found):
                return 0
        elif not _shapes_touch(self.colliders, a, b, &found):
            return 0
        if self.has_engine and (a.flags | b.flags) & TRIGGER:
            _between_centres(a, b, self.colliders.axes, &found)
        if not (_is_finite(found.point) and _is_finite(found.normal)):
            return 0
        cdef Touch touch = self.touches.note(a, b, found.point, found.normal, 0.0, True)
        touch.over = found.over
        if touch.begun == touch.seen:
            touch.rank = a.serial << 32 | b.serial
        return 0
