"""The camera's volume, as planes in any space."""
from libc.math cimport fabs

from pyengine.core.base.linear cimport Affine, V3, absolute, dot, norm, turn_back, v3
from pyengine.core.render.drawing cimport Planes

ctypedef struct Frustum:
    double slope_x, slope_y  # half the width and height at depth 1
    double near, far


cdef inline void frustum_planes(const Frustum* f, const Affine* to_view, double reach, Planes* out) noexcept nogil:
    """In the space that `to_view` starts from, moved outwards by `reach` of that space's units, and by
    enough more that 32-bit rounding never drops something visible."""
    cdef V3 normals[6]
    cdef V3 normal
    cdef double offset, slack
    cdef int k
    normals[:] = [v3(1.0, 0.0, f.slope_x), v3(-1.0, 0.0, f.slope_x), v3(0.0, 1.0, f.slope_y),
                  v3(0.0, -1.0, f.slope_y), v3(0.0, 0.0, 1.0), v3(0.0, 0.0, -1.0)]
    slack = 2e-6 * dot(absolute(to_view.origin), v3(1.0, 1.0, 1.0))
    for k in range(6):
        normal = turn_back(to_view, normals[k])
        offset = dot(normals[k], to_view.origin) + (-f.near if k == 4 else f.far if k == 5 else 0.0)
        offset += reach * norm(normal) + slack * norm(normals[k]) + 2e-6 * fabs(offset) + 1e-4
        out.abcd[k][0], out.abcd[k][1], out.abcd[k][2], out.abcd[k][3] = normal.x, normal.y, normal.z, offset
