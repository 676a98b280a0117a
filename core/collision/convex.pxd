"""The distance between two convex shapes (Gilbert, Johnson and Keerthi), and what follows from it."""
from libc.math cimport INFINITY, sqrt

from pyengine.core.base.linear cimport Affine, V3, add, apply, cross, dot, lerp, norm, scaled, sub, turn_back, unit, v3

ctypedef struct Convex:  # all within `radius` of the hull of some points, which is its core, as they move by `sweep`
    const V3* points
    int count
    double radius
    Affine frame
    V3 sweep

ctypedef struct Separation:
    double gap  # negative if they overlap
    V3 normal  # from the second shape to the first
    V3 point  # on the second
    bint deep  # the cores meet, so there is no normal

ctypedef struct _Corner:  # of the shapes' difference
    V3 at, on_second

ctypedef struct _Nearest:  # to the origin, on a simplex
    _Corner point
    double square
    int corners  # a bit for each that it depends on


cdef inline V3 times(V3 a, V3 b) noexcept nogil:
    return v3(a.x * b.x, a.y * b.y, a.z * b.z)


cdef inline V3 furthest(const Convex* shape, V3 direction) noexcept nogil:
    """Of its core."""
    cdef V3 own = turn_back(&shape.frame, direction), point
    cdef double reach, most = dot(shape.points[0], own)
    cdef int i, best = 0
    for i in range(1, shape.count):
        reach = dot(shape.points[i], own)
        best, most = i if reach > most else best, max(reach, most)
    point = apply(&shape.frame, shape.points[best])
    return add(point, shape.sweep) if dot(shape.sweep, direction) > 0.0 else point


cdef inline double extent(const Convex* shape, V3 direction) noexcept nogil:
    return dot(furthest(shape, direction), direction) + shape.radius


cdef inline void _try_edge(const _Corner* c, int i, _Nearest* best) noexcept nogil:
    cdef V3 edge = sub(c[i].at, c[0].at)
    cdef double share = -dot(c[0].at, edge) / dot(edge, edge)
    share = min(share, 1.0) if share > 0.0 else 0.0
    cdef V3 at = add(c[0].at, scaled(edge, share))
    if dot(at, at) < best.square:
        best[0] = _Nearest(_Corner(at, lerp(c[0].on_second, c[i].on_second, share)), dot(at, at),
                           1 | (share > 0.0) << i)


cdef inline bint _try_face(const _Corner* c, int i, int j, _Nearest* best) noexcept nogil:
    """Returns whether the origin is over it."""
    cdef V3 a = sub(c[i].at, c[0].at), b = sub(c[j].at, c[0].at), normal = cross(a, b), at
    cdef double size = dot(normal, normal), u = dot(cross(b, c[0].at), normal), v = dot(cross(c[0].at, a), normal)
    if not (u >= 0.0 and v >= 0.0 and u + v <= size and size > 1e-20 * dot(a, a) * dot(b, b)):
        return False
    at = scaled(normal, dot(normal, c[0].at) / size)  # along the normal, so it is true however large the face is
    if dot(at, at) < best.square:
        a, b = sub(c[i].on_second, c[0].on_second), sub(c[j].on_second, c[0].on_second)
        best[0] = _Nearest(_Corner(at, add(c[0].on_second, add(scaled(a, u / size), scaled(b, v / size)))),
                           dot(at, at), 1 | 1 << i | 1 << j)
    return True


cdef inline bint _holds_origin(const _Corner* c) noexcept nogil:
    cdef double a = dot(c[1].at, cross(c[2].at, c[3].at)), b = dot(c[0].at, cross(c[3].at, c[2].at))
    cdef double d = dot(c[0].at, cross(c[1].at, c[3].at)), e = dot(c[0].at, cross(c[2].at, c[1].at))
    return min(a, b, d, e) > 0.0 or max(a, b, d, e) < 0.0


cdef inline _Corner _corner(const Convex* a, const Convex* b, V3 towards_a, V3 axes) noexcept nogil:
    cdef V3 on_second = furthest(b, towards_a)
    return _Corner(times(sub(furthest(a, scaled(towards_a, -1.0)), on_second), axes), on_second)


cdef inline Separation separation(const Convex* a, const Convex* b, V3 guess, V3 axes) noexcept nogil:
    """`guess` is at the normal. `axes` is 1 for each axis that counts, and 0 for the one that a plane drops."""
    cdef _Corner simplex[4]  # the newest corner is first
    cdef _Corner kept[3]
    cdef _Nearest best
    cdef double before, beyond
    cdef int i, count = 1, _
    kept[0] = best.point = _corner(a, b, guess, axes)
    best.square = dot(best.point.at, best.point.at)
    for _ in range(64):
        if not best.square > 1e-20:
            break
        simplex[0], before = _corner(a, b, best.point.at, axes), best.square
        beyond = dot(simplex[0].at, best.point.at)
        if beyond >= before * (1.0 - 1e-12):
            break
        for i in range(count):
            simplex[i + 1] = kept[i]
        if count == 3:
            if beyond <= 0.0 and _holds_origin(simplex):
                best.square = 0.0
                break
            _try_face(simplex, 1, 3, &best)
            _try_face(simplex, 2, 3, &best)
        if count == 1 or not _try_face(simplex, 1, 2, &best) or count == 3:
            for i in range(count):
                _try_edge(simplex, i + 1, &best)
        if best.square == before:
            break
        count = 0
        for i in range(4):
            if best.corners >> i & 1:
                kept[count] = simplex[i]
                count += 1
    if best.square <= 1e-20:
        return Separation(-a.radius - b.radius, v3(0.0, 0.0, 0.0), best.point.on_second, True)
    cdef double distance = sqrt(best.square)
    cdef V3 normal = scaled(best.point.at, 1.0 / distance), point = add(best.point.on_second, scaled(normal, b.radius))
    return Separation(distance - a.radius - b.radius, normal, point, False)


cdef inline bint overlap(const Convex* a, const Convex* b, V3 axes) noexcept nogil:
    return separation(a, b, axes, axes).gap <= 1e-7


cdef inline void find_way_out(const Convex* a, const Convex* b, Separation* found) noexcept nogil:
    """For cores that meet: the shortest of a few likely ways, which is exact against a box's or a triangle's face.

    Down counts fourfold, for what is stuck in a floor should come out on top.
    """
    cdef V3 ways[4]
    cdef V3 way
    cdef double depth, cost, least = INFINITY
    cdef int i
    ways[:] = [b.frame.x, b.frame.y, b.frame.z, v3(0.0, 1.0, 0.0)]
    if b.count == 3:
        ways[3] = cross(sub(apply(&b.frame, b.points[1]), apply(&b.frame, b.points[0])),
                        sub(apply(&b.frame, b.points[2]), apply(&b.frame, b.points[0])))
    for i in range(6 * (b.count == 3), 8):
        way = scaled(unit(ways[i // 2]), 1.0 - 2.0 * (i % 2))
        depth = extent(b, way) + extent(a, scaled(way, -1.0))
        cost = depth * (4.0 if way.y < -0.5 else 1.0)
        if cost < least and dot(way, way) > 0.5:
            least, found.gap, found.normal = cost, -depth, way


cdef inline double time_of_impact(Convex a, const Convex* b, V3 motion, double limit, V3 axes,
                                  Separation* found) noexcept nogil:
    """The share of `motion` after which `a` meets `b`, or infinity if that is past `limit`.

    Their distance is a convex function of time, so Newton's steps never overshoot. Shapes that already overlap meet at
    once if they are closing, unless their cores meet too.
    """
    cdef V3 start = a.frame.origin, normal
    cdef double closing, time = 0.0, grazing = 1e-9 * norm(motion)
    cdef int _
    found[0] = separation(&a, b, scaled(motion, -1.0), axes)
    for _ in range(32):
        closing = -dot(found.normal, motion)
        if not closing > grazing:
            return INFINITY
        if found.gap < 1e-7:
            break
        time += found.gap / closing
        if not time <= limit:
            return INFINITY
        a.frame.origin, normal = add(start, scaled(motion, time)), found.normal
        found[0] = separation(&a, b, normal, axes)
        if found.gap + a.radius + b.radius < 1e-7:  # too near to tell a direction
            found.normal = normal
    return time
