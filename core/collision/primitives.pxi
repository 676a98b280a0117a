# Spheres and boxes, whose shortest way apart can be found exactly.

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


cdef inline V3 _scale_of(Collider collider) noexcept:
    return v3(norm(collider.frame.x), norm(collider.frame.y), norm(collider.frame.z))


cdef Placed _placed(Collider collider) noexcept:
    cdef const Affine* frame = &collider.frame
    cdef bint sphere = collider.flags & SPHERE
    return Placed(sphere, Affine(unit(frame.x), unit(frame.y), unit(frame.z), frame.origin),
                  scaled(v3(1.0, 1.0, 1.0), collider.radius) if sphere
                  else times(collider.shape.box.half, _scale_of(collider)))


cdef bint _primitives_touch(Collider a, Collider b, V3 move_a, V3 move_b, Overlap* found) noexcept:
    cdef Placed first = _placed(a), second = _placed(b)
    found.over = not _touches(&first, &second, found)
    return not found.over or _touched_in_passing(&first, &second, move_a, move_b, found)
