"""Plain structs for vectors, rotations and affine transforms, with their arithmetic."""
from libc.math cimport fabs, isfinite, sqrt

from pyengine.core.base.elementary cimport atan2_degrees, sincos_degrees

ctypedef struct V3:
    double x, y, z

ctypedef struct Q:
    double x, y, z, w

ctypedef struct Affine:  # by columns: where the three axes and the origin land
    V3 x, y, z, origin

ctypedef struct Pose:
    V3 position
    Q rotation
    V3 scale

ctypedef struct Box:
    V3 centre, half


cdef inline V3 v3(double x, double y, double z) noexcept nogil:
    return V3(x, y, z)


cdef inline V3 add(V3 a, V3 b) noexcept nogil:
    return V3(a.x + b.x, a.y + b.y, a.z + b.z)


cdef inline V3 sub(V3 a, V3 b) noexcept nogil:
    return V3(a.x - b.x, a.y - b.y, a.z - b.z)


cdef inline V3 scaled(V3 a, double k) noexcept nogil:
    return V3(a.x * k, a.y * k, a.z * k)


cdef inline V3 lerp(V3 a, V3 b, double t) noexcept nogil:
    return add(a, scaled(sub(b, a), t))


cdef inline V3 absolute(V3 a) noexcept nogil:
    return V3(fabs(a.x), fabs(a.y), fabs(a.z))


cdef inline V3 lower(V3 a, V3 b) noexcept nogil:
    return V3(min(a.x, b.x), min(a.y, b.y), min(a.z, b.z))


cdef inline V3 upper(V3 a, V3 b) noexcept nogil:
    return V3(max(a.x, b.x), max(a.y, b.y), max(a.z, b.z))


cdef inline double largest(V3 a) noexcept nogil:
    return max(fabs(a.x), fabs(a.y), fabs(a.z))


cdef inline double dot(V3 a, V3 b) noexcept nogil:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline V3 cross(V3 a, V3 b) noexcept nogil:
    return V3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x)


cdef inline double norm(V3 a) noexcept nogil:
    return sqrt(dot(a, a))


cdef inline V3 unit(V3 a) noexcept nogil:
    """Zero stays zero. Dividing by the largest part first keeps the squares in range."""
    cdef double size = largest(a)
    if size == 0.0:
        return a
    a = V3(a.x / size, a.y / size, a.z / size)
    size = norm(a)
    return V3(a.x / size, a.y / size, a.z / size)


cdef inline double angle_between(V3 a, V3 b) noexcept nogil:
    a, b = unit(a), unit(b)
    return atan2_degrees(norm(cross(a, b)), dot(a, b) + 0.0)


cdef inline Q no_turn() noexcept nogil:
    return Q(0.0, 0.0, 0.0, 1.0)


cdef inline Q q_unit(Q q) noexcept nogil:
    cdef double size = sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w)
    return Q(q.x / size, q.y / size, q.z / size, q.w / size)


cdef inline Q q_times(Q a, Q b) noexcept nogil:
    return Q(a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
             a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z)


cdef inline Q q_inverse(Q q) noexcept nogil:
    return Q(-q.x, -q.y, -q.z, q.w)


cdef inline Q q_about(V3 unit_axis, double angle) noexcept nogil:
    cdef double s, c
    sincos_degrees(angle / 2.0, &s, &c)
    return Q(unit_axis.x * s, unit_axis.y * s, unit_axis.z * s, c)


cdef inline Q q_from_angles(V3 angles) noexcept nogil:
    """Pitch about x, yaw about y and roll about z; roll is applied first and yaw last."""
    cdef Q q = q_about(V3(0.0, 1.0, 0.0), angles.y)
    if angles.x != 0.0:
        q = q_times(q, q_about(V3(1.0, 0.0, 0.0), angles.x))
    if angles.z != 0.0:
        q = q_times(q, q_about(V3(0.0, 0.0, 1.0), angles.z))
    return q


cdef inline V3 q_angles(Q q) noexcept nogil:
    cdef Affine m = turning(q)
    cdef double level = sqrt(m.z.x * m.z.x + m.z.z * m.z.z), pitch = atan2_degrees(0.0 - m.z.y, level)
    if level < 1e-9:  # straight up or down, yaw and roll are the same turn
        return V3(pitch, atan2_degrees(0.0 - m.x.z, m.x.x), 0.0)
    return V3(pitch, atan2_degrees(m.z.x, m.z.z), atan2_degrees(m.x.y, m.y.y))


cdef inline Q q_slerp(Q a, Q b, double t) noexcept nogil:
    cdef Q turn = q_times(q_inverse(a), b)
    cdef V3 axis = scaled(V3(turn.x, turn.y, turn.z), -1.0 if turn.w < 0.0 else 1.0)
    return q_times(a, q_about(unit(axis), 2.0 * t * atan2_degrees(norm(axis), fabs(turn.w))))


cdef inline Q q_from_axes(V3 x, V3 y, V3 z) noexcept nogil:
    """Built on the quaternion's largest part, which keeps it accurate (Shepperd)."""
    if x.x + y.y + z.z > 0.0:
        return q_unit(Q(y.z - z.y, z.x - x.z, x.y - y.x, 1.0 + x.x + y.y + z.z))
    if x.x >= y.y and x.x >= z.z:
        return q_unit(Q(1.0 + x.x - y.y - z.z, x.y + y.x, z.x + x.z, y.z - z.y))
    if y.y >= z.z:
        return q_unit(Q(x.y + y.x, 1.0 + y.y - x.x - z.z, y.z + z.y, z.x - x.z))
    return q_unit(Q(z.x + x.z, y.z + z.y, 1.0 + z.z - x.x - y.y, x.y - y.x))


cdef inline Q q_looking(V3 direction, V3 up) noexcept nogil:
    """Turns -z to `direction`. Along `up` itself, as if pitched there from yaw 0."""
    cdef V3 back = unit(scaled(direction, -1.0)), right = cross(unit(up), back)
    if largest(back) == 0.0:
        return no_turn()
    if largest(right) < 1e-9:
        right = V3(1.0, 0.0, 0.0) if fabs(back.x) < 0.9 else V3(0.0, 0.0, -1.0)
    right = unit(sub(right, scaled(back, dot(right, back))))
    return q_from_axes(right, cross(back, right), back)


cdef inline Affine turning(Q q) noexcept nogil:
    return Affine(
        V3(1.0 - 2.0 * (q.y * q.y + q.z * q.z), 2.0 * (q.x * q.y + q.z * q.w), 2.0 * (q.x * q.z - q.y * q.w)),
        V3(2.0 * (q.x * q.y - q.z * q.w), 1.0 - 2.0 * (q.x * q.x + q.z * q.z), 2.0 * (q.y * q.z + q.x * q.w)),
        V3(2.0 * (q.x * q.z + q.y * q.w), 2.0 * (q.y * q.z - q.x * q.w), 1.0 - 2.0 * (q.x * q.x + q.y * q.y)),
        V3(0.0, 0.0, 0.0))


cdef inline Affine posed(const Pose* pose) noexcept nogil:
    cdef Affine m = turning(pose.rotation)
    return Affine(scaled(m.x, pose.scale.x), scaled(m.y, pose.scale.y), scaled(m.z, pose.scale.z),
                  pose.position)


cdef inline V3 turn(const Affine* m, V3 v) noexcept nogil:
    return add(add(scaled(m.x, v.x), scaled(m.y, v.y)), scaled(m.z, v.z))


cdef inline V3 turn_back(const Affine* m, V3 v) noexcept nogil:
    """By the transpose."""
    return V3(dot(m.x, v), dot(m.y, v), dot(m.z, v))


cdef inline V3 apply(const Affine* m, V3 point) noexcept nogil:
    return add(turn(m, point), m.origin)


cdef inline Affine compose(const Affine* outer, const Affine* inner) noexcept nogil:
    return Affine(turn(outer, inner.x), turn(outer, inner.y), turn(outer, inner.z),
                  apply(outer, inner.origin))


cdef inline double determinant(const Affine* m) noexcept nogil:
    return dot(m.x, cross(m.y, m.z))


cdef inline Affine cofactors(const Affine* m) noexcept nogil:
    """The inverse transpose times the determinant: it exists even where the inverse does not."""
    return Affine(cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y), V3(0.0, 0.0, 0.0))


cdef inline Affine inverse(const Affine* m) noexcept nogil:
    cdef Affine c = cofactors(m)
    cdef double k = 1.0 / determinant(m)
    return Affine(scaled(V3(c.x.x, c.y.x, c.z.x), k), scaled(V3(c.x.y, c.y.y, c.z.y), k),
                  scaled(V3(c.x.z, c.y.z, c.z.z), k), scaled(turn_back(&c, m.origin), -k))


cdef inline bint unapply(const Affine* m, V3 point, V3* out) noexcept nogil:
    """Finds what `m` takes to `point`; false if it has no inverse."""
    cdef Affine c = cofactors(m)
    out[0] = scaled(turn_back(&c, sub(point, m.origin)), 1.0 / determinant(m))
    return isfinite(out.x + out.y + out.z)


cdef inline Box box_between(V3 low, V3 high) noexcept nogil:
    return Box(scaled(add(low, high), 0.5), scaled(sub(high, low), 0.5))


cdef inline Box moved_box(const Affine* m, const Box* box) noexcept nogil:
    """The smallest upright box around a transformed one."""
    cdef Affine reach = Affine(absolute(m.x), absolute(m.y), absolute(m.z), m.origin)
    return Box(apply(m, box.centre), turn(&reach, box.half))
