# Which pairs touch, and the events when that changes.


cdef class Touch:
    pass


def _age(Touch touch not None):
    return touch.begun, touch.rank


cdef class Touches:
    def __cinit__(self):
        self.pairs, self.tick = {}, 1

    cdef Touch note(self, Collider first, Collider second, V3 point, V3 normal, double impulse, bint firm):
        """A touch begins only when it is firm, and lasts while it is noted at all, so that it does not flicker."""
        if not (first.listens or second.listens):
            return None
        if first.serial > second.serial:
            first, second, normal = second, first, scaled(normal, -1.0)
        key = first.serial << 32 | second.serial
        cdef Touch touch = self.pairs.get(key)
        if touch is None:
            if not firm:
                return None
            touch = self.pairs[key] = Touch.__new__(Touch)
            touch.first, touch.second, touch.begun = first, second, self.tick
        if touch.seen != self.tick:
            touch.point, touch.normal, touch.impulse, touch.seen = point, normal, impulse, self.tick
        elif impulse > 0.0:  # several points act as one, at their centre of pressure
            touch.impulse += impulse
            touch.point = lerp(touch.point, point, impulse / touch.impulse)
        return touch

    cdef int keep(self, Collider a, Collider b) except -1:
        """If they touch, they still do in this tick."""
        cdef Touch touch = self.pairs.get(min(a.serial, b.serial) << 32 | max(a.serial, b.serial))
        if touch is not None:
            touch.seen = self.tick
        return 0

    cdef list changes(self, bint only_stirred):
        """Ends the tick. With `only_stirred`, two bodies that both kept still were not looked at, and still touch."""
        cdef list told = [], ended = []
        cdef Touch touch
        cdef bint ends, reports
        for touch in self.pairs.values():
            ends = touch.seen != self.tick and (not only_stirred or (touch.first.flags | touch.second.flags) & STIRRED
                                                or touch.first.gone or touch.second.gone or touch.over)
            reports = touch.first.reports_end or touch.second.reports_end
            if touch.begun == self.tick or ends and reports:
                told.append(touch)
            if ends or touch.over and not reports:
                ended.append(touch.first.serial << 32 | touch.second.serial)
        for key in ended:
            del self.pairs[key]
        if len(told) > 1:
            told.sort(key=_age)
        told = [(touch.begun == self.tick, touch.first.owner, touch.second.owner, new_vec3(touch.point),
                 new_vec3(touch.normal), touch.impulse) for touch in told]
        self.tick += 1
        return told
