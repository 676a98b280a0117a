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
    cdef Pose pose = Pose(records[slot].world.origin, no_turn(), v3(1.0, 1.0, 1.0))
    while slot != NOBODY:
        pose.rotation = q_times(records[slot].pose.rotation, pose.rotation)
        pose.scale, slot = times(pose.scale, records[slot].pose.scale), records[slot].parent
    return pose


@cython.final
cdef class Solid(Collider):
    cdef readonly object body, handle  # the engine's handle is None while it is out of the simulation
    cdef object filling  # a solid body that the engine has in place of a mesh, until something is inside
    cdef readonly Wheels wheels
    cdef readonly bint near, resting
    cdef const double[:, ::1] points, filled_points
    cdef const int[:, ::1] triangles
    cdef bint dynamic, meshed, sloped, bouncy, dozing, carried
    cdef double radius, grip, still_for
    cdef V3 middle, half  # of the box around its points
    cdef V3 centre  # the middle, in the world
    cdef double bound  # from there
    cdef Affine seen  # its object's transform, to notice when a script changes that
    cdef Pose pose, before
    cdef V3 offset  # from its object to the engine's origin, in the object's axes
    cdef Q twist  # the object's rotation is the engine's times this
    cdef V3 velocity, spin  # while it is away
    cdef V3 axes  # its space's
    cdef V3 sensed_at, back  # where triggers last saw it, and the way there, so that nothing is too fast for one
    cdef tuple raw  # the engine's last pose
    cdef dict parted  # the bodies that it passes through for now, at a seam

    def __cinit__(self, Node owner not None, body, bint listens, Wheels wheels, filling=None):
        cdef V3 low, high, point
        self.body, self.wheels, self.listens, self.reports_end = body, wheels, listens, True
        self.points, self.radius, self.grip = body.points, body.radius, body.grip
        self.dynamic, self.trigger, self.meshed = body.dynamic, body.trigger, body.triangles is not None
        self.filling, self.filled_points = filling, (filling or body).points
        self.sloped = (filling or body).shape != "box"
        self.bouncy = self.dynamic and wheels is None and body.restitution > 0.0
        if not (self.points.shape[0] and self.filled_points.shape[0]
                and self.points.shape[1] == self.filled_points.shape[1] == 3):
            raise BadValueError("a body needs rows of three numbers")
        if self.meshed:
            self.triangles = body.triangles
            if (self.triangles.shape[1] != 3 or body.triangles.min() < 0
                    or body.triangles.max() >= self.points.shape[0]):
                raise BadValueError("a body's triangles must be rows of three of its points")
        low = high = self.corners()[0]
        for point in self.corners()[:self.points.shape[0]]:
            low, high = lower(low, point), upper(high, point)
        self.middle, self.half = lerp(low, high, 0.5), scaled(sub(high, low), 0.5)
        self.look()
        self.sensed_at = self.pose.position

    cdef inline const V3* corners(self) noexcept:
        return <const V3*>&self.points[0, 0]

    cdef int look(self) except -1:
        """Takes its pose from its object."""
        self.seen, self.before = self.owner.world()[0], self.pose
        self.pose, self.stirred = pose_in_world(self.owner.nodes.records, self.owner.slot), True
        self.centre = apply(&self.seen, self.middle)
        self.bound = norm(times(self.half, self.pose.scale)) + self.radius * largest(self.pose.scale)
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
            if not unapply(&records[record.parent].world, position, &position):
                return 0
        if isfinite(position.x + position.y + position.z + rotation.w):
            record.pose.position, record.pose.rotation, record.angles = position, rotation, q_angles(rotation)
        return self.look()

    cdef double thickness(self) noexcept:
        """Half its least side."""
        cdef V3 half = absolute(times(self.half, self.pose.scale))
        return min(half.x, half.y, half.z) + self.radius * largest(self.pose.scale)

    cdef V3 origin(self) noexcept:
        return add(self.pose.position, turned(self.pose.rotation, self.offset))

    cdef tuple engine_pose(self, V3 position, Q rotation):
        cdef Q q = q_times(rotation, q_inverse(self.twist))
        return triple(add(position, turned(rotation, self.offset))), (q.x, q.y, q.z, q.w)

    cdef Convex convex(self) noexcept:
        return Convex(self.corners(), self.points.shape[0], self.radius * largest(self.pose.scale), posed(&self.pose),
                      v3(0.0, 0.0, 0.0))

    cdef Convex as_tile(self) noexcept:
        """The shape that the engine has."""
        cdef Convex shape = self.convex()
        if self.filling is not None:
            shape.points, shape.count = <const V3*>&self.filled_points[0, 0], self.filled_points.shape[0]
        return shape

    cdef bint is_filled_at(self, V3 point, V3 axes) noexcept:
        if self.filling is None or self.handle is None or not within(point, self.centre, self.bound, axes):
            return False
        cdef Convex shape = self.as_tile(), spot = Convex(&point, 1, 0.0, turning(no_turn()), v3(0.0, 0.0, 0.0))
        return overlap(&spot, &shape, axes)

    cdef bint meets(self, const Convex* other, V3 axes) noexcept:
        cdef Convex own = self.convex()
        cdef V3 triangle[3]
        cdef int i, k
        if not self.meshed:
            return overlap(&own, other, axes)
        own.points, own.count = triangle, 3
        for i in range(self.triangles.shape[0]):
            for k in range(3):
                triangle[k] = self.corners()[self.triangles[i, k]]
            if overlap(&own, other, axes):
                return True
        return False

    cdef int settle(self, Proxy* proxy, bint sweep) except -1:
        cdef bint moved = self.stirred and not self.owner.nodes.jumped(self.owner.slot)
        self.back = sub(self.sensed_at, self.pose.position) if moved else v3(0.0, 0.0, 0.0)
        proxy.bounds.centre, proxy.seeks = times(add(self.centre, scaled(self.back, 0.5)), self.axes), self.stirred
        proxy.bounds.half = add(scaled(absolute(self.back), 0.5), scaled(self.axes, self.bound + TOUCHING))
        return 0

    cdef int touches(self, Collider other, Overlap* found) except -1:
        cdef Solid a = self, b = <Solid?>other
        if a.meshed:
            a, b = b, a
        cdef Convex shape = a.convex()
        found.point = (a if a.bound < b.bound else b).centre
        found.normal = scaled(unit(times(sub(a.centre, b.centre), self.axes)), 1.0 if a is self else -1.0)
        found.over = not b.meets(&shape, self.axes)
        shape.sweep = sub(a.back, b.back)
        return not found.over or largest(shape.sweep) > 0.0 and b.meets(&shape, self.axes)


cdef inline bint within(V3 a, V3 b, double reach, V3 axes) noexcept:
    cdef V3 apart = times(sub(a, b), axes)
    return dot(apart, apart) <= reach * reach
