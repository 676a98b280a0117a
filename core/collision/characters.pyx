"""Character controllers: upright capsules that are swept through the level, and are never left inside it.

A capsule rests at exactly its radius from a surface, but is swept a little thinner. So it passes over the seam between
two flush pieces without meeting either, and whatever it does meet is really in its way.
"""
cimport cython
from cpython.object cimport PyObject
from libc.math cimport ceil, isfinite

from pyengine.core.base.elementary cimport atan2_degrees, sincos_degrees
from pyengine.core.base.linear cimport (Box, V3, absolute, add, cross, dot, largest, norm, q_from_angles, scaled, sub,
                                        unapply, unit, v3)
from pyengine.core.base.vectors cimport new_vec3, vec3_of
from pyengine.core.collision.bounds cimport Bounds, bounds_of
from pyengine.core.collision.colliders cimport (CHARACTER, DYNAMIC, EVERY_LAYER, STIRRED, TRIGGER, Collider, Colliders,
                                                Hit, Patch, Query, ball_query, query_of)
from pyengine.core.collision.convex cimport Convex, times
from pyengine.core.scene.nodes cimport NOBODY, Record

from pyengine.errors import BadValueError

cdef double SLOP = 0.005  # of its radius: how much thinner it is swept
cdef double FASTEST = 1e4  # metres a second
cdef V3 ZERO = v3(0.0, 0.0, 0.0), UP = v3(0.0, 1.0, 0.0)

cdef enum:
    MOST_SLIDES = 6  # in one move
    MOST_STRIDES = 8  # in one tick


cdef inline V3 level_part(V3 v) noexcept:
    return v3(v.x, 0.0, v.z)


cdef V3 deflected(V3 way, V3 normal, V3 last) noexcept:
    """Along a surface; or along its crease with the last one, if that would be in the way."""
    cdef V3 crease, along = sub(way, scaled(normal, dot(way, normal)))
    if dot(along, last) >= 0.0 or dot(normal, last) > 0.99:
        return along
    crease = unit(cross(normal, last))
    return scaled(crease, dot(way, crease))


include "capsule.pxi"


@cython.final
cdef class Character(Capsule):
    cdef V3 drift  # the velocity of the ground that it left
    cdef V3 carried, moved  # velocities in the last tick: of its ground, and its own over that
    cdef double rising
    cdef bint leaping

    def walk(self, velocity):
        self.walking = level_part(vec3_of(velocity, "velocity"))

    def jump(self, double speed):
        self.rising, self.leaping, self.grounded = speed, self.leaping or self.grounded, False

    @property
    def velocity(self):
        return new_vec3(self.moved if self.grounded else v3(self.moved.x, self.rising, self.moved.z))

    @property
    def floor(self):
        return self.ground.owner if self.grounded and self.ground is not None and not self.ground.gone else None

    cdef int advance(self, Characters crowd, bint any_moved) except -1:
        cdef Collider collider = self.collider
        cdef bint placed = not self.is_at(collider.frame.origin)  # by a script
        cdef V3 start = collider.frame.origin
        cdef double turn = 0.0
        self.take_size(crowd.colliders, crowd.skipped)
        if not (self.radius > 0.0 and isfinite(start.x + start.y + start.z + self.radius)):
            return 0
        self.position, self.carried, self.obstacle = start, ZERO, None
        if placed:
            collider.before, self.level, self.floor_normal = collider.frame, start.y, UP
        elif (self.grounded or self.leaping) and self.ground is not None and self.ground.flags & STIRRED:
            turn = self._ride(crowd.dt)
        cdef bint disturbed = placed or self.stuck or self.ground is None or self.ground.gone
        if any_moved and self._give_way(start) or placed or self.stuck:
            disturbed = True
            self.recover()
        self.level += self.position.y - start.y
        cdef V3 own_start = self.position
        if self.leaping:
            self._leave_ground()
        if not self.grounded:
            self._fly(crowd.dt, crowd.fall)
        elif disturbed or self.ground.flags & STIRRED or largest(self.walking) or crowd.fall > 0.0:
            self._walk(crowd.dt, crowd.fall)
        self.moved = scaled(sub(self.position, own_start), 1.0 / crowd.dt)
        if self.obstacle is not None:
            crowd.pushes.append((collider.owner, self.obstacle.owner, new_vec3(self.pushing),
                                 dot(self.walking, self.pushing)))
        if turn or not self.is_at(start):
            self._show(turn)
        return 0

    cdef double _ride(self, double dt) noexcept:
        """Goes with its ground, and returns the degrees that this turned."""
        cdef V3 move = self.ground.carry(self.position)
        cdef V3 side = sub(self.ground.carry(add(self.position, v3(1.0, 0.0, 0.0))), move)
        self.carried = scaled(move, 1.0 / dt)
        self.slide(move, STIRRED)
        return atan2_degrees(0.0 - side.z, 1.0 + side.x)

    cdef bint _give_way(self, V3 start) except -1:
        """To what has moved into it, or right through it. Returns whether anything has moved nearby."""
        cdef Query query = self.query(ZERO, 0)
        cdef V3 way = sub(self.position, start), axes = self.world.axes
        cdef Box box = Box(sub(query.box.centre, scaled(way, 0.5)), add(query.box.half, scaled(absolute(way), 0.5)))
        cdef Bounds bounds = bounds_of(Box(times(box.centre, axes), times(box.half, axes)))
        cdef Collider mover
        cdef bint any_near = False
        for mover in self.world.around(&bounds, query.kinds):
            if mover.flags & (STIRRED | DYNAMIC | CHARACTER) != STIRRED or not mover.hits & query.layer:
                continue
            any_near, way = True, sub(sub(self.position, start), mover.carry(start))  # as the mover saw it
            query = self.query(way, 0)
            query.shape.frame.origin, query.box.centre = sub(self.position, way), sub(query.box.centre, way)
            if largest(way) > 1e-9 and self.world.cast(&query, mover):
                self.slide(scaled(query.hit.at.normal,
                                  self.slop - dot(way, query.hit.at.normal) * (1.0 - query.hit.time)), STIRRED)
        return any_near

    cdef void _leave_ground(self) noexcept:
        self.drift, self.rising = level_part(self.carried), self.rising + max(self.carried.y, 0.0)
        self.grounded = self.leaping = False

    cdef void _walk(self, double dt, double fall) noexcept:
        """In strides no longer than its radius, so that it follows steps and dips."""
        cdef int done, strides = <int>max(min(ceil(norm(self.walking) * dt / self.radius), MOST_STRIDES), 1.0)
        cdef V3 stride = scaled(self.walking, dt / strides)
        for done in range(1, strides + 1):
            if not self.pace(stride) or fall > 0.0:
                self.rising = 0.0
                self._leave_ground()
                self.stride(scaled(stride, strides - done), UP, True)
                return

    cdef void _fly(self, double dt, double fall) noexcept:
        """`fall` is gravity's pull along Y. The height is a parabola's, at any tick rate."""
        cdef double rise = (self.rising + 0.5 * fall * dt) * dt
        self.rising = min(max(self.rising + fall * dt, -FASTEST), FASTEST)
        if self.stride(scaled(add(self.walking, sub(self.drift, level_part(self.carried))), dt), UP, True):
            self.drift = ZERO
        if rise > 0.0:
            if self.slide(v3(0.0, rise, 0.0), 0) < -0.5:  # a ceiling
                self.rising = min(self.rising, 0.0)
        elif self.descend(-rise, True):
            self.rising, self.drift = 0.0, ZERO

    cdef int _show(self, double turn) except -1:
        cdef Record* record = self.collider.owner.changing()
        cdef V3 own = self.position
        cdef const Record* records = self.world.nodes.records
        if record.parent == NOBODY or unapply(&records[record.parent].extras.world, self.position, &own):
            record.pose.position = own if isfinite(own.x + own.y + own.z) else record.pose.position
        if isfinite(turn) and turn:
            record.angles.y += turn
            record.pose.rotation = q_from_angles(record.angles)
        self.world.catch_up()
        self.position = self.collider.frame.origin
        return 0


@cython.final
cdef class Characters:
    cdef Colliders colliders
    cdef dict members
    cdef list pushes
    cdef double dt
    cdef int skipped
    cdef public double fall

    def __cinit__(self, Colliders colliders not None, double dt, bint has_engine):
        self.colliders, self.dt, self.members, self.skipped = colliders, dt, {}, 0 if has_engine else DYNAMIC

    def __len__(self):
        return len(self.members)

    def add(self, Character character not None):
        self.members[character] = None

    def remove(self, Character character):
        del self.members[character]

    def advance(self):
        cdef Character character
        cdef Collider collider
        cdef bint any_moved = False
        self.pushes = []
        self.colliders.catch_up()
        for collider in self.colliders.stirred:
            any_moved |= not collider.flags & (TRIGGER | DYNAMIC | CHARACTER)
        for character in self.members:
            if not character.collider.gone and character.collider.owner.nodes is self.colliders.nodes:
                character.advance(self, any_moved)
        return self.pushes

    def state(self):
        cdef Character each
        return repr([(each.grounded, each.rising, each.walking.x, each.walking.z, each.drift.x, each.drift.z)
                     for each in self.members]).encode()
