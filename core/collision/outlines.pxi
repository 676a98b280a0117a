# The lines of the debug view.

cdef double OUTLINE_RANGE = 120.0  # metres from the camera

cdef enum Shade:
    FIXED, AWAKE, ASLEEP, SENSING


cdef int _add_line(list numbers, V3 a, V3 b, Shade shade) except -1:
    numbers += (a.x, a.y, a.z, b.x, b.y, b.z, <int>shade)
    return 0


cdef int _add_rings(list numbers, const Convex* shape, Shade shade) except -1:
    """Its silhouette along each of its axes."""
    cdef V3 axes[3]
    cdef V3 way, point, last = v3(0.0, 0.0, 0.0)
    cdef double sine, cosine
    cdef int ring, step
    axes[:] = [unit(shape.frame.x), unit(shape.frame.y), unit(shape.frame.z)]
    for ring in range(6):
        for step in range(17):
            sincos_degrees(22.5 * step + 1.0, &sine, &cosine)
            way = add(scaled(axes[ring % 3], cosine), scaled(axes[(ring + 1) % 3], sine))
            # Tipped either way, so that a box shows both of its ends.
            point = furthest(shape, add(way, scaled(axes[(ring + 2) % 3], 1e-3 if ring < 3 else -1e-3)))
            point = add(point, scaled(way, shape.radius))
            if step and largest(sub(point, last)) > 0.0:
                _add_line(numbers, last, point, shade)
            last = point
    return 0


cdef int add_outline(list numbers, Collider collider, V3 eye) except -1:
    cdef Convex shape = collider.convex()
    cdef Shade shade = (SENSING if collider.flags & TRIGGER else FIXED if not collider.flags & (DYNAMIC | CHARACTER)
                        else ASLEEP if collider.resting else AWAKE)
    cdef Triangle triangle
    cdef V3 p[3]
    cdef int k
    if not collider.shape.meshed:
        return _add_rings(numbers, &shape, shade)
    for triangle in collider.shape.triangles[:collider.shape.triangle_count]:
        for k in range(3):
            p[k] = apply(&shape.frame, shape.points[triangle.corners[k]])
        if norm(sub(p[0], eye)) <= OUTLINE_RANGE + norm(sub(p[1], p[0])) + norm(sub(p[2], p[0])):
            for k in range(3):
                _add_line(numbers, p[k], p[(k + 1) % 3], shade)
    return 0
