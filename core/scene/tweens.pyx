"""Spins, bobs, paths and tweens, of objects and of widgets."""
cimport cython
from libc.math cimport floor, isfinite
from libc.stdint cimport uint32_t

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport q_from_angles
from pyengine.core.base.sorting cimport last_at_most
from pyengine.core.scene.nodes cimport JUMPED, Node, Record
from pyengine.core.scene.widgets cimport Widget

from pyengine.errors import BadValueError

EASES = ("linear", "in", "out", "smooth", "overshoot", "bounce")
REPEATS = ("once", "loop", "back")
PARTS = ("position", "angles", "scale", "size", "color")

cdef enum:
    LINEAR, IN, OUT, SMOOTH, OVERSHOOT, BOUNCE

cdef enum:
    ONCE, LOOP, BACK

cdef enum:
    POSITION, ANGLES, SCALE, SIZE, COLOR


cdef double _eased(int ease, double t) noexcept:
    """Penner's curves."""
    cdef double u = 1.0 - t
    if ease == BOUNCE:  # four parabolas
        u = 2.75 * t
        if u < 2.0:
            return u * u if u < 1.0 else (u - 1.5) * (u - 1.5) + 0.75
        return (u - 2.25) * (u - 2.25) + 0.9375 if u < 2.5 else (u - 2.625) * (u - 2.625) + 0.984375
    if ease == OVERSHOOT:
        return 1.0 - u * u * (2.70158 * u - 1.70158)
    return t * t if ease == IN else 1.0 - u * u if ease == OUT else t * t * (3.0 - 2.0 * t) if ease == SMOOTH else t


cdef class Motion:
    """Changes up to four numbers of one part of its target."""
    cdef readonly object target
    cdef readonly int part
    cdef public int axes  # a bit for each number
    cdef bint of_node
    cdef double time

    def __cinit__(self, target, str part, int axes, *_):
        self.target, self.part, self.axes, self.of_node = target, PARTS.index(part), axes, isinstance(target, Node)
        if not (self.part <= SCALE if self.of_node else isinstance(target, Widget) and self.part != ANGLES):
            raise BadValueError(f"{target!r} has no {part} to move")

    cdef bint exists(self) noexcept:
        return (<Node>self.target).nodes is not None if self.of_node else (<Widget>self.target).board is not None

    cdef bint advance(self, double dt) except -1:
        """Returns whether it goes on."""
        return False

    cdef int change(self, const double* values, double kept) except -1:
        """Sets them if `kept` is 0, and adds them if it is 1."""
        cdef Record* record = NULL
        cdef Widget widget
        cdef double* numbers
        cdef double value
        cdef int k
        if self.of_node:
            record = (<Node>self.target).changing()
            numbers = (&record.pose.position.x if self.part == POSITION else &record.angles.x if self.part == ANGLES
                       else &record.pose.scale.x)
        else:
            widget = <Widget>self.target
            widget.changing(True)
            if self.part == SCALE:
                self.target.scale = max(values[0], 1e-6)
                return 0
            if self.part == COLOR:
                widget.tint = 0
                for k in range(4):
                    widget.tint |= <uint32_t>(min(values[k], 255.0) + 0.5 if values[k] > 0.0 else 0.0) << 8 * k
                return 0
            numbers = &widget.offset.x if self.part == POSITION else &widget.extent.x
        for k in range(3):
            value = numbers[k] * kept + values[k]
            if self.axes >> k & 1 and isfinite(value):
                numbers[k] = value
        if self.part == ANGLES:
            record.pose.rotation = q_from_angles(record.angles)
        return 0


@cython.final
cdef class Spin(Motion):
    cdef double speed

    def __init__(self, target, str part, int axes, double speed):
        self.speed = speed

    cdef bint advance(self, double dt) except -1:
        cdef double step = self.speed * dt
        self.change([step, step, step, 0.0], 1.0)
        return True


@cython.final
cdef class Wave(Motion):
    """It adds only its change, so that a script or a path can move the target too."""
    cdef double height, rate, last

    def __init__(self, target, str part, int axes, double height, double seconds, double phase):
        cdef double _
        self.height, self.rate, self.time = height, 1.0 / seconds, phase
        if self.part == SIZE:  # a sprite that is seen turning starts at its full width
            self.last = height

    cdef bint advance(self, double dt) except -1:
        cdef double sine, cosine, step
        self.time += self.rate * dt
        self.time = self.time - floor(self.time) if isfinite(self.time) else 0.0
        sincos_degrees(360.0 * self.time, &sine, &cosine)
        step = self.height * (abs(cosine) if self.part == SIZE else sine) - self.last
        self.last += step
        self.change([step, step, step, 0.0], 1.0)
        return True


@cython.final
cdef class Keys(Motion):
    cdef const double[::1] times
    cdef const double[:, ::1] values
    cdef int ease, repeat
    cdef bint adds
    cdef double last[4]

    def __init__(self, target, str part, int axes, const double[::1] times not None,
                 const double[:, ::1] values not None, str ease, str repeat, double delay, bint adds):
        cdef int k
        if not 2 <= times.shape[0] == values.shape[0] < 1 << 28 or values.shape[1] != 4:
            raise BadValueError("keys need a time and four numbers each")
        self.ease, self.repeat, self.time, self.adds = EASES.index(ease), REPEATS.index(repeat), -delay, adds
        self.times, self.values = times, values
        for k in range(4):
            self.last[k] = values[0, k]

    cdef bint advance(self, double dt) except -1:
        if self.values is None:
            return False
        cdef int k, key, count = self.times.shape[0]
        cdef double whole = self.times[count - 1], period = whole * (2.0 if self.repeat == BACK else 1.0), at, share
        cdef double now[4]
        self.time += dt
        if self.time <= 0.0:
            return True
        cdef bint ended = self.time > period - 1e-9 and (self.repeat == ONCE or not period > 0.0)
        if self.time >= period and not ended:
            self.time -= period * floor(self.time / period)
            if self.repeat == LOOP and self.of_node and not self.adds:
                (<Node>self.target).changing().movement = JUMPED
        at = whole if ended else min(self.time, 2.0 * whole - self.time)
        key = min(last_at_most(&self.times[0], count, at), count - 2)
        share = _eased(self.ease, (at - self.times[key]) / (self.times[key + 1] - self.times[key]))
        for k in range(4):
            at = self.values[key + 1, k]
            if not ended and isfinite(share):
                at = self.values[key, k] + share * (at - self.values[key, k])
            now[k], self.last[k] = at - self.last[k] * self.adds, at
        self.change(now, self.adds)
        return not ended


@cython.final
cdef class Motions:
    cdef dict members
    cdef double dt

    def __cinit__(self, double dt):
        self.members, self.dt = {}, dt

    def __len__(self):
        return len(self.members)

    def add(self, Motion motion not None, handle):
        self.members[motion] = handle

    def remove(self, Motion motion):
        del self.members[motion]

    def advance(self):
        cdef Motion motion
        return [handle for motion, handle in self.members.items() if not (motion.exists() and motion.advance(self.dt))]
