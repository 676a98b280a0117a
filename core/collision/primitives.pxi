# Spheres and boxes, which are all that a game with no physics engine has.

ctypedef struct Placed:
    bint sphere
    Affine frame  # unit axes
    V3 half  # of the box, or the radius three times, after the object's scale


cdef V3 _nearest_in(const Placed* box, V3 point) noexcept nogil:
    point = turn_back(&box.frame, sub(point, box.frame.origin))
    return apply(&box.frame, lower(upper(point, scaled(box.half, -1.0)), box.half))


cdef inline double _shadow(const Placed* shape, V3 axis) noexcept nogil:
    return shape.half.x if shape.sphere else dot(absolute(turn_back(&shape.frame, axis)), shape.half)


cdef bint _touches(const Placed* a, const Placed* b, Overlap* found) noexcept nogil:
    """By separating axes. The normal is the axis along which they overlap least, or one that parts them."""
    cdef V3 axes[15]
    cdef V3 axis, apart = sub(a.frame.origin, b.frame.origin)
    cdef const Placed* box = b if a.sphere else a
    cdef const Placed* other = a if a.sphere else b
    cdef double overlap, least = INFINITY
    cdef int i, count = 4
    if a.sphere and b.sphere:
        axes[0], count = apart if largest(apart) else v3(0.0, 1.0, 0.0), 1
        found.point = add(b.frame.origin, scaled(unit(apart), b.half.x))
    else:
        found.point = _nearest_in(box, other.frame.origin)
        axes[0], axes[1], axes[2] = box.frame.x, box.frame.y, box.frame.z
        axes[3] = sub(found.point, other.frame.origin)
    if not (a.sphere or b.sphere):
        axes[3], axes[4], axes[5], count = b.frame.x, b.frame.y, b.frame.z, 15
        for i in range(9):
            axes[6 + i] = cross(axes[i // 3], axes[3 + i % 3])
        found.point = _nearest_in(b, found.point)
    found.normal = v3(0.0, 1.0, 0.0)
    for axis in axes[:count]:
        if largest(axis) < 1e-9:
            continue
        axis = unit(axis)
        overlap = _shadow(a, axis) + _shadow(b, axis) - fabs(dot(apart, axis))
        if overlap < least:
            least, found.normal = overlap, scaled(axis, copysign(1.0, dot(apart, axis)))
        if not overlap >= 0.0:
            found.gap = -overlap
            return False
    return True


cdef bint _touched_in_passing(const Placed* a, const Placed* b, V3 move_a, V3 move_b, Overlap* found) noexcept nogil:
    """Conservative advancement: from the start of the move, skips the time that it takes to close each gap."""
    cdef V3 travel = sub(move_a, move_b)
    if not largest(travel):
        return False
    cdef Placed first = a[0], second = b[0]
    cdef double closing, left = 1.0
    cdef int _
    for _ in range(32):
        first.frame.origin = sub(a.frame.origin, scaled(move_a, left))
        second.frame.origin = sub(b.frame.origin, scaled(move_b, left))
        if _touches(&first, &second, found):
            return True
        closing = -dot(found.normal, travel)
        if not found.gap < closing * left:
            break
        left -= (found.gap + 1e-6) / closing
    return False


cdef inline bint _is_finite(V3 v) noexcept nogil:
    """Scales and places that are each finite can overflow once they are composed."""
    return isfinite(v.x + v.y + v.z)


@cython.final
cdef class Primitive(Collider):
    """Each is a trigger. A pair with `trigger=True` in it is also tested along its whole move, and told of its end.

    An object whose class sets `_swept` is always tested along its own move.
    """
    cdef Placed shape
    cdef V3 size, travel  # its half before the object's scale, and its move in this tick
    cdef bint swept, settled

    def __cinit__(self, Node owner not None, body):
        self.size, self.shape.sphere = scaled(vec3_of(body.size, "size"), 0.5), body.shape == "sphere"
        self.swept, self.reports_end = getattr(owner, "_swept", False), body.trigger
        self.trigger = self.listens = self.stirred = True

    cdef int settle(self, Proxy* proxy, bint sweep) except -1:
        cdef const Affine* world = self.owner.world()
        cdef Placed* shape = &self.shape
        cdef Box box
        cdef V3 reach
        sweep = (sweep or self.swept) and self.settled and not self.owner.nodes.jumped(self.owner.slot)
        self.travel, self.settled = sub(world.origin, shape.frame.origin if sweep else world.origin), True
        shape.frame = Affine(unit(world.x), unit(world.y), unit(world.z), world.origin)
        shape.half = v3(self.size.x * norm(world.x), self.size.y * norm(world.y), self.size.z * norm(world.z))
        if shape.sphere:
            shape.half = reach = scaled(v3(1.0, 1.0, 1.0), largest(shape.half))
        else:
            box = Box(v3(0.0, 0.0, 0.0), shape.half)
            reach = moved_box(&shape.frame, &box).half
        box = Box(sub(world.origin, scaled(self.travel, 0.5)), add(reach, scaled(absolute(self.travel), 0.5)))
        proxy[0] = Proxy(box, not self.static)
        return 0

    cdef int touches(self, Collider other, Overlap* found) except -1:
        cdef Primitive b = <Primitive?>other
        cdef bint thorough = self.reports_end or b.reports_end
        found.over = not _touches(&self.shape, &b.shape, found)
        if found.over and not _touched_in_passing(&self.shape, &b.shape, scaled(self.travel, thorough or self.swept),
                                                  scaled(b.travel, thorough or b.swept), found):
            return False
        return _is_finite(found.point) and _is_finite(found.normal)
