# One body: where its object is, and how that maps to the engine's own frame.

cdef double EDGE = 1e5  # metres; beyond it an engine's floats are too coarse, and a body waits
cdef double FASTEST = 1e3  # m/s, and radians a second
cdef double DOZE_AFTER = 0.4  # seconds under STILL, after which the engine may put it to sleep
cdef double TOUCHING = 0.005  # metres
cdef double STILL = 0.03  # m/s, at its rim


cdef inline tuple triple(V3 v):
    return v.x, v.y, v.z


cdef inline V3 from_triple(object row) except *:
    cdef tuple three = <tuple?>row
    return v3(three[0], three[1], three[2])


cdef inline V3 capped(V3 v) noexcept:
    return v if norm(v) <= FASTEST else scaled(unit(v), FASTEST) if isfinite(v.x + v.y + v.z) else v3(0.0, 0.0, 0.0)


cdef inline V3 turned(Q rotation, V3 v) noexcept:
    cdef Affine axes = turning(rotation)
    return turn(&axes, v)


cdef V3 turn_between(Q start, Q end) noexcept:
    """An axis, as long as the angle in radians."""
    cdef Q change = q_times(end, q_inverse(start))
    cdef V3 axis = scaled(v3(change.x, change.y, change.z), copysign(1.0, change.w))
    return scaled(unit(axis), 2.0 * atan2_radians(norm(axis), fabs(change.w)))


cdef Pose pose_in_world(const Record* records, int slot) noexcept:
    """Without the shear that a stretched parent can give."""
    cdef Pose pose = Pose(records[slot].extras.world.origin, no_turn(), v3(1.0, 1.0, 1.0))
    while slot != NOBODY:
        pose.rotation = q_times(records[slot].pose.rotation, pose.rotation)
        pose.scale, slot = times(pose.scale, records[slot].pose.scale), records[slot].parent
    return pose


@cython.final
cdef class Solid(Collider):
    cdef readonly object body, handle  # the engine's handle is None while it is out of the simulation
    cdef object filling  # what the engine has in its place: for a mesh, a solid body until something is inside
    cdef readonly Wheels wheels
    cdef readonly bint near
    cdef Shape tile  # the shape that the engine has
    cdef bint dynamic, trigger, sloped, bouncy, dozing, carried
    cdef double grip, still_for
    cdef V3 centre  # of the box around its points, in the world
    cdef double bound  # from there
    cdef Affine seen  # its object's transform, to notice when a script changes that
    cdef Pose pose, last
    cdef V3 offset  # from its object to the engine's origin, in the object's axes
    cdef Q twist  # the object's rotation is the engine's times this
    cdef V3 velocity, spin  # while it is away
    cdef tuple raw  # the engine's last pose
    cdef dict parted  # the bodies that it passes through for now, at a seam

    def __cinit__(self, Node owner not None, body, Shape shape not None, bint listens, Wheels wheels, filling,
                  Shape tile not None):
        self.body, self.wheels, self.grip = body, wheels, body.grip
        self.dynamic, self.trigger = body.dynamic, body.trigger
        self.filling, self.tile, self.sloped = filling, tile, (filling or body).shape != "box"
        self.bouncy = self.dynamic and wheels is None and body.restitution > 0.0
        self.senses, self.reports_end, self.flags = self.flags & (TRIGGER | CHARACTER) != 0, True, self.flags | AWAY
        self.look()

    cdef int look(self) except -1:
        """Takes its pose from its object."""
        self.seen, self.last = self.owner.world()[0], self.pose
        self.pose = pose_in_world(self.owner.nodes.records, self.owner.slot)
        self.centre = apply(&self.seen, self.shape.box.centre)
        self.bound = norm(times(self.shape.box.half, self.pose.scale)) + self.shape.radius * largest(self.pose.scale)
        return 0

    cdef inline int was_moved(self) except -1:
        return memcmp(self.owner.world(), &self.seen, sizeof(Affine)) != 0

    cdef int show(self, V3 position, Q rotation) except -1:
        """Gives its object the engine's pose."""
        cdef Record* record = self.owner.changing()
        cdef const Record* records = self.owner.nodes.records
        rotation = q_unit(q_times(rotation, self.twist))
        position = sub(position, turned(rotation, self.offset))
        if record.parent != NOBODY:
            rotation = q_times(q_inverse(pose_in_world(records, record.parent).rotation), rotation)
            if not unapply(&records[record.parent].extras.world, position, &position):
                return 0
        if isfinite(position.x + position.y + position.z + rotation.w):
            record.pose.position, record.pose.rotation, record.angles = position, rotation, q_angles(rotation)
        return self.look()

    cdef double thickness(self) noexcept:
        """Half its least side."""
        cdef V3 half = absolute(times(self.shape.box.half, self.pose.scale))
        return min(half.x, half.y, half.z) + self.shape.radius * largest(self.pose.scale)

    cdef V3 origin(self) noexcept:
        return add(self.pose.position, turned(self.pose.rotation, self.offset))

    cdef tuple engine_pose(self, V3 position, Q rotation):
        cdef Q q = q_times(rotation, q_inverse(self.twist))
        return triple(add(position, turned(rotation, self.offset))), (q.x, q.y, q.z, q.w)

    cdef Convex as_posed(self) noexcept:
        """The shape that the engine has, where the engine has it."""
        return Convex(self.tile.points, self.tile.count, self.tile.radius * largest(self.pose.scale), posed(&self.pose),
                      v3(0.0, 0.0, 0.0))

    cdef bint is_filled_at(self, V3 point, V3 axes) noexcept:
        if self.filling is None or self.handle is None or not within(point, self.centre, self.bound, axes):
            return False
        cdef Convex shape = self.as_posed(), spot = Convex(&point, 1, 0.0, turning(no_turn()), v3(0.0, 0.0, 0.0))
        return overlap(&spot, &shape, axes)


cdef inline bint within(V3 a, V3 b, double reach, V3 axes) noexcept:
    cdef V3 apart = times(sub(a, b), axes)
    return dot(apart, apart) <= reach * reach
