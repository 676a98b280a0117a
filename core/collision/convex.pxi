# Whether two convex shapes overlap (Gilbert, Johnson and Keerthi). Neither engine's binding has triggers.

ctypedef struct Convex:  # all within `radius` of the hull of some points, as they move by `sweep`
    const V3* points
    int count
    double radius
    Affine frame
    V3 sweep


cdef inline V3 times(V3 a, V3 b) noexcept:
    return v3(a.x * b.x, a.y * b.y, a.z * b.z)


cdef V3 _furthest(const Convex* shape, V3 direction) noexcept:
    cdef V3 own = turn_back(&shape.frame, direction), best = shape.points[0], point
    for point in shape.points[1:shape.count]:
        if dot(point, own) > dot(best, own):
            best = point
    best = apply(&shape.frame, best)
    return add(best, shape.sweep) if dot(shape.sweep, direction) > 0.0 else best


cdef bint _nearest_inside(const V3* p, int count, V3* nearest) noexcept:
    """The point of a simplex's line, plane or space that is nearest the origin; false if it lies outside."""
    cdef V3 a = sub(p[1], p[0]), b = sub(p[2], p[0]), c = sub(p[3], p[0]), way = scaled(p[0], -1.0)
    cdef V3 weights = v3(0.0, 0.0, 0.0)
    cdef double size = 1.0
    if count == 2:
        size, weights.x = dot(a, a), dot(way, a)
    elif count > 2:
        c = cross(a, b) if count == 3 else c
        size = dot(a, cross(b, c))
        weights = v3(dot(way, cross(b, c)), dot(way, cross(c, a)), dot(way, cross(a, b)) if count == 4 else 0.0)
    if fabs(size) < 1e-24:
        return False
    weights = scaled(weights, 1.0 / size)
    nearest[0] = add(add(p[0], scaled(a, weights.x)), add(scaled(b, weights.y), scaled(c, weights.z)))
    return min(weights.x, weights.y, weights.z) >= 0.0 and weights.x + weights.y + weights.z <= 1.0


cdef V3 _shrink(V3* simplex, int* count) noexcept:
    """Keeps the face that holds the newest corner, simplex[0], and comes nearest the origin."""
    cdef V3 face[4]
    cdef V3 kept[4]
    cdef V3 nearest, best = simplex[0]
    cdef int choice, k, size, kept_size = 1
    face[:] = [best, best, best, best]
    kept = face
    for choice in range(1, 1 << count[0] - 1):
        size = 1
        for k in range(1, count[0]):
            if choice >> k - 1 & 1:
                face[size] = simplex[k]
                size += 1
        if _nearest_inside(face, size, &nearest) and dot(nearest, nearest) < dot(best, best):
            best, kept_size = nearest, size
            kept = face
    for k in range(kept_size):
        simplex[k] = kept[k]
    count[0] = kept_size
    return best


cdef bint overlap(const Convex* a, const Convex* b, V3 axes) noexcept:
    """`axes` is 1 for each axis that counts, and 0 for the one that a plane drops."""
    cdef V3 simplex[4]
    cdef V3 corner, nearest = times(sub(_furthest(a, axes), _furthest(b, axes)), axes)
    cdef double reach = a.radius + b.radius + 1e-7
    cdef int k, count = 0, _
    for _ in range(48):
        if norm(nearest) <= reach or count == 4:
            return True
        corner = times(sub(_furthest(a, scaled(nearest, -1.0)), _furthest(b, nearest)), axes)
        if dot(corner, nearest) > reach * norm(nearest):
            return False
        for k in range(count, 0, -1):
            simplex[k] = simplex[k - 1]
        simplex[0] = corner
        count += 1
        nearest = _shrink(simplex, &count)
    return False
