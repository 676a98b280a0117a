"""Turns a model-to-view transform into the 32-bit numbers that vertices are multiplied by."""
from libc.stdint cimport int32_t, int64_t

from pyengine.core.base.elementary cimport floored
from pyengine.core.base.linear cimport (Affine, V3, absolute, add, apply, cofactors, determinant, largest, lower,
                                        scaled, sub, turn, unapply, upper, v3)
from pyengine.core.base.q16 cimport ONE, from_double
from pyengine.core.render.drawing cimport MeshData, Placement

cdef enum:
    SMALL = 4  # metres; a mesh that reaches less far is precise enough from its own middle
    FIXED_RANGE = 32000  # metres; what reaches further from the camera is transformed in floats


cdef inline V3 reach_of(const Affine* m, V3 half) noexcept nogil:
    cdef Affine sizes = Affine(absolute(m.x), absolute(m.y), absolute(m.z), m.origin)
    return turn(&sizes, half)


cdef inline V3 _anchor(const MeshData* mesh, const Affine* to_view, int32_t* steps) noexcept nogil:
    """The grid point of the mesh's box that is nearest the camera; but its middle, if it is small or far off."""
    cdef V3 eye, half = mesh.bounds.half
    cdef int k
    steps[0] = steps[1] = steps[2] = 0
    cdef double reach = largest(reach_of(to_view, half))
    if reach > SMALL and 3.0 * reach > largest(to_view.origin) and unapply(to_view, v3(0.0, 0.0, 0.0), &eye):
        eye = lower(upper(eye, scaled(half, -1.0)), half)
        for k in range(3):
            steps[k] = <int32_t>floored((&eye.x)[k] / mesh.grid + 0.5)
    return scaled(v3(steps[0], steps[1], steps[2]), mesh.grid)


cdef inline bint place(const MeshData* mesh, const Affine* to_view, bint fixed, Placement* out) noexcept nogil:
    """`to_view` starts from the middle of the mesh. Returns whether the rows are 16.16."""
    cdef V3 anchor = _anchor(mesh, to_view, out.anchor)
    cdef V3 origin = apply(to_view, anchor), column
    cdef double size
    cdef int row, k, shift
    if fixed:
        column = reach_of(to_view, add(mesh.bounds.half, absolute(anchor)))
        fixed = largest(add(absolute(origin), column)) < FIXED_RANGE
    out.shifts = 0
    if not fixed:
        for row in range(3):
            for k in range(3):
                out.to_view.real[4 * row + k] = (&(&to_view.x)[k].x)[row] * mesh.grid
            out.to_view.real[4 * row + 3] = (&origin.x)[row]
        return False
    for k in range(4):
        column = origin if k == 3 else scaled((&to_view.x)[k], mesh.grid)
        if k < 3:  # drop the bits finer than 16.16, which brings the column close to length one
            size = largest(column) * ONE
            shift = min(max(1022 - <int>((<int64_t*>&size)[0] >> 52), 0), 30) if size else 0  # minus its exponent
            out.shifts |= shift << 8 * k
            column = scaled(column, <double>ONE * (1 << shift))
        for row in range(3):
            out.to_view.fixed[4 * row + k] = from_double((&column.x)[row])
    return True


cdef inline void place_normals(const Affine* to_view, Placement* out) noexcept nogil:
    cdef Affine m = cofactors(to_view)
    cdef double size = max(largest(m.x), largest(m.y), largest(m.z), 1e-300)
    cdef double factor = (1.0 if determinant(to_view) > 0.0 else -1.0) / size
    cdef int row, k
    for row in range(3):
        for k in range(3):
            out.normal_to_view[3 * row + k] = (&(&m.x)[k].x)[row] * factor


cdef inline Affine grid_to_view(const Placement* at, bint fixed) noexcept nogil:
    """A placement as one transform again, from the mesh's grid."""
    cdef Affine m
    cdef double entry
    cdef int row, k
    for k in range(4):
        for row in range(3):
            entry = at.to_view.real[4 * row + k]
            if fixed:
                entry = <double>at.to_view.fixed[4 * row + k] / ONE
                entry /= 1.0 if k == 3 else <double>ONE * (1 << (at.shifts >> 8 * k & 31))
            (&(&m.x)[k].x)[row] = entry
    m.origin = sub(m.origin, turn(&m, v3(at.anchor[0], at.anchor[1], at.anchor[2])))
    return m
