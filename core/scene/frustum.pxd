"""The camera's volume, as planes in any space."""
from libc.math cimport fabs

from pyengine.core.base.linear cimport Affine, V3, absolute, dot, norm, turn_back, v3
from pyengine.core.render.drawing cimport Planes

ctypedef struct Frustum:
    double slope_x, slope_y  # half the width and height at depth 1
    double near, far
    double flat  # as a Lens has it


cdef inline void view_planes(const Frustum* f, V3* normals, double* offsets) noexcept nogil:
    """The four sides, near and far. A point is inside where its dot product plus the offset is not negative."""
    cdef double x = 0.0 if f.flat else f.slope_x, y = 0.0 if f.flat else f.slope_y
    normals[0], normals[1] = v3(1.0, 0.0, x), v3(-1.0, 0.0, x)
    normals[2], normals[3] = v3(0.0, 1.0, y), v3(0.0, -1.0, y)
    normals[4], normals[5] = v3(0.0, 0.0, 1.0), v3(0.0, 0.0, -1.0)
    offsets[0] = offsets[1] = f.slope_x * f.flat
    offsets[2] = offsets[3] = f.slope_y * f.flat
    offsets[4], offsets[5] = -f.near, f.far


cdef inline void frustum_planes(const Frustum* f, const Affine* to_view, double reach, Planes* out) noexcept nogil:
    """In the space that `to_view` starts from, moved outwards by `reach` of that space's units, and by
    enough more that 32-bit rounding never drops something visible."""
    cdef V3 normals[6]
    cdef V3 normal
    cdef double offset, slack
    cdef double offsets[6]
    cdef int k
    view_planes(f, normals, offsets)
    slack = 2e-6 * dot(absolute(to_view.origin), v3(1.0, 1.0, 1.0))
    for k in range(6):
        normal = turn_back(to_view, normals[k])
        offset = dot(normals[k], to_view.origin) + offsets[k]
        offset += reach * norm(normal) if reach else 0.0
        offset += slack * (1.0 + normals[k].z if k < 4 else 1.0) + 2e-6 * fabs(offset) + 1e-4
        out.abcd[k][0], out.abcd[k][1], out.abcd[k][2], out.abcd[k][3] = normal.x, normal.y, normal.z, offset
