# Which pairs touch, and the events when that changes.

cdef double TOUCHING = 0.005  # metres


@cython.final
cdef class Touch:
    cdef Solid first, second
    cdef V3 point, normal  # the normal points from the second to the first
    cdef double impulse
    cdef long long begun, seen  # ticks

    cdef tuple event(self, bint begins):
        return (begins, self.first.owner, self.second.owner, new_vec3(self.point), new_vec3(self.normal),
                self.impulse if begins else 0.0)


@cython.final
cdef class Touches:
    cdef dict pairs
    cdef long long tick

    def __cinit__(self):
        self.pairs = {}

    cdef int note(self, Solid first, Solid second, V3 point, V3 normal, double impulse, bint firm) except -1:
        """A touch begins only when it is firm, and lasts while it is noted at all, so that it does not flicker."""
        if not (first.listens or second.listens):
            return 0
        if first.serial > second.serial:
            first, second, normal = second, first, scaled(normal, -1.0)
        key = first.serial << 32 | second.serial
        cdef Touch touch = self.pairs.get(key)
        if touch is None:
            if not firm:
                return 0
            touch = self.pairs[key] = Touch.__new__(Touch)
            touch.first, touch.second, touch.begun = first, second, self.tick
        if touch.seen != self.tick:
            touch.point, touch.normal, touch.impulse, touch.seen = point, normal, impulse, self.tick
        elif impulse > 0.0:  # several points act as one, at their centre of pressure
            touch.impulse += impulse
            touch.point = lerp(touch.point, point, impulse / touch.impulse)
        return 0

    cdef int keep(self, Solid a, Solid b) except -1:
        """If they touch, they still do in this tick."""
        cdef Touch touch = self.pairs.get(min(a.serial, b.serial) << 32 | max(a.serial, b.serial))
        if touch is not None:
            touch.seen = self.tick
        return 0

    cdef list changes(self, bint only_stirred):
        """With `only_stirred`, two bodies that have both kept still were not looked at, and still touch."""
        cdef list events = [], ended = []
        cdef Touch touch
        for key, touch in self.pairs.items():
            if touch.begun == self.tick:
                events.append(touch.event(True))
            elif touch.seen != self.tick and (not only_stirred or touch.first.stirred or touch.second.stirred
                                              or touch.first.gone or touch.second.gone):
                events.append(touch.event(False))
                ended.append(key)
        for key in ended:
            del self.pairs[key]
        return events


cdef V3 _travel(Solid solid) noexcept:
    """Back to where it was when triggers last looked, so that nothing is too fast for one."""
    if solid.owner.nodes.jumped(solid.owner.slot):
        return v3(0.0, 0.0, 0.0)
    return sub(solid.sensed_at, solid.pose.position)


cdef int sense_pair(Touches touches, Solid a, Solid b, V3 axes) except -1:
    if a is b or a.static and b.static or not (can_meet(a, b) and (a.listens or b.listens)):
        return 0
    if not within(a.centre, b.centre, a.bound + b.bound + 2 * largest(sub(a.sensed_at, a.pose.position))
                  + 2 * largest(sub(b.sensed_at, b.pose.position)), axes):
        return 0
    if a.meshed:
        a, b = b, a
    cdef Convex shape = a.convex()
    shape.sweep = sub(_travel(a), _travel(b))
    if b.meets(&shape, axes):
        touches.note(a, b, (a if a.bound < b.bound else b).centre, unit(times(sub(a.centre, b.centre), axes)), 0.0,
                     True)
    return 0
