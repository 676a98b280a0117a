"""Surfaces where roads meet, and patches that lie on one."""
from libc.math cimport INFINITY, fabs, floor
from libc.stdint cimport int32_t

from pyengine.core.base.linear cimport Affine, V3
from pyengine.core.road.frames cimport Place, between, frame_at, point_of, project, reach_at, step_at
from pyengine.core.road.road cimport FORK, Road, index_within

from pyengine.core.base.arrays import array_of, concatenate, full, zeros
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.errors import BadValueError

cdef double OVERLAP = 0.04  # metres; an edge that only met the other road's would show cracks
cdef double SUNK = 0.015  # and by which it lies under that there
cdef double SAME_LEVEL = 3.0

ctypedef struct Corner:
    double values[8]  # position, UV and normal
    double outside[2]  # metres to the left of the other road, and to its right
    int number  # of the vertex; -1 for a new one


cdef bint _measure(Road other, V3 point, bint paving, double* outside) noexcept:
    """Returns whether the point is beside a junction of the other road."""
    cdef double distance, near = other.closest(point, &distance)
    if distance > 2.0 * other.widest + 10.0:
        return False
    cdef Place place = project(&other.sections, point, near)
    cdef double half = between(&other.sections, other.sections.half_widths, 1, place.s)
    outside[0] = OVERLAP - place.d - (half if paving else reach_at(&other.sections, place.s, -1.0))
    outside[1] = OVERLAP + place.d - (half if paving else reach_at(&other.sections, place.s, 1.0))
    return (fabs(place.h) < SAME_LEVEL + 0.3 * distance and place.beyond < 0.5
            and other.sections.kinds[step_at(&other.sections, place.s)] & FORK != 0)


cdef int _keep_side(const Corner* corners, int side, Corner* out) noexcept:
    cdef const Corner* a
    cdef const Corner* b
    cdef int i, k, count = 0
    cdef double share
    for i in range(3):
        a, b = &corners[i], &corners[(i + 1) % 3]
        if a.outside[side] >= 0.0:
            out[count], count = a[0], count + 1
        if (a.outside[side] >= 0.0) != (b.outside[side] >= 0.0):
            if a.outside[side] < 0.0:  # always from the outside, so that neighbours agree
                a, b = b, a
            share, out[count].number = a.outside[side] / (a.outside[side] - b.outside[side]), -1
            for k in range(8):
                out[count].values[k] = a.values[k] + (b.values[k] - a.values[k]) * share
            out[count].values[1] -= SUNK
            count += 1
    return count


def cut_away(const double[:, ::1] positions not None, const int32_t[:, ::1] triangles not None,
             const float[:, ::1] uvs not None, const float[:, ::1] normals not None, Road other not None, bint paving):
    cdef Py_ssize_t i, count = positions.shape[0]
    if (other.kinds is None or (positions.shape[1], triangles.shape[1], uvs.shape[1], normals.shape[1]) != (3, 3, 2, 3)
            or not uvs.shape[0] == normals.shape[0] == count
            or triangles.shape[0] and not 0 <= array_of(triangles).min() <= array_of(triangles).max() < count):
        raise BadValueError("a surface needs a UV and a normal for each corner, and a shaped road to be cut by")
    table = concatenate([array_of(positions), array_of(uvs, "float64"), array_of(normals, "float64")], 1)
    cdef double[:, ::1] rows = table, outside = full(INFINITY, "float64", count, 2)
    cdef int32_t[::1] numbers = full(-1, "int32", count)
    for i in range(count):
        if not _measure(other, (<const V3*>&positions[i, 0])[0], paving, &outside[i, 0]):
            outside[i, 0] = INFINITY
    cdef Corner corners[3]
    cdef Corner kept[4]
    cdef int k, side, sides, left
    vertices, faces = [], []
    for i in range(triangles.shape[0]):
        sides = 2
        for k in range(3):
            corners[k].number = triangles[i, k]
            for side in range(8):
                corners[k].values[side] = rows[corners[k].number, side]
            corners[k].outside[:] = [outside[corners[k].number, 0], outside[corners[k].number, 1]]
            sides = 1 if corners[k].outside[0] == INFINITY else sides
        for k in range(3 if sides == 1 else 0):
            corners[k].outside[0] = 0.0
        for side in range(sides):
            left = _keep_side(corners, side, kept)
            for k in range(left):
                if kept[k].number >= 0 and numbers[kept[k].number] >= 0:
                    kept[k].number = numbers[kept[k].number]
                    continue
                if kept[k].number >= 0:
                    numbers[kept[k].number] = len(vertices)
                kept[k].number = len(vertices)
                vertices.append(kept[k].values)
            faces += [(kept[0].number, kept[k].number, kept[k + 1].number) for k in range(1, left - 1)]
    if not faces:
        return None
    table = array_of(vertices, "float64")
    return table[:, :3].packed(), array_of(faces, "int32"), table[:, 3:5].copy("float32"), table[:, 5:].copy("float32")


def spans_of(Road road not None, const double[:, ::1] outline not None):
    if not (outline.shape[1] == 2 and outline.shape[0] and array_of(outline).first_misfit("float64") is None
            and max(-array_of(outline).min(), array_of(outline).max()) < 1e8 * road.sections.step):
        raise BadValueError("an outline needs corners of (s, d)")
    metres, step = array_of(outline)[:, 0], road.sections.step
    cdef int first = <int>floor(metres.min() / step + 0.5), row
    cdef int count = min(max(<int>floor(metres.max() / step + 0.5) - first, 1) + 1, road.steps)
    result = full((INFINITY, -INFINITY), "float64", count, 2)
    cdef double[:, ::1] out = result
    cdef double s, d, low = metres.min(), high = metres.max()
    cdef const double* a
    cdef const double* b
    cdef Py_ssize_t i
    for row in range(count):
        s = low + (high - low) * min(max(row / (count - 1.0), 0.02), 0.98)
        for i in range(outline.shape[0]):
            a, b = &outline[i, 0], &outline[(i + 1) % outline.shape[0], 0]
            if min(a[0], b[0]) <= s <= max(a[0], b[0]):
                d = a[1] + (b[1] - a[1]) * (s - a[0]) / (b[0] - a[0]) if a[0] != b[0] else a[1]
                out[row, 0], out[row, 1] = min(out[row, 0], d), max(out[row, 1], d)
        s = (first + row) * road.sections.step
        for i in range(2):
            out[row, i] = min(max(out[row, i], -reach_at(&road.sections, s, -1.0)), reach_at(&road.sections, s, 1.0))
    return index_within(first, road.steps, road.closed), result


def patch_surface(Road road not None, int first, const double[:, ::1] spans not None, double lift, double repeat):
    if spans.shape[0] < 2 or spans.shape[1] != 2:
        raise BadValueError("a patch needs two spans or more")
    cdef int row, side, count = spans.shape[0]
    positions, normals = zeros("float64", 2 * count, 3), zeros("float32", 2 * count, 3)
    uvs = zeros("float32", 2 * count, 2)
    cdef double[:, ::1] points = positions
    cdef float[:, ::1] directions = normals, places = uvs
    cdef Affine frame
    for row in range(count):
        frame = frame_at(&road.sections, (<double>first + row) * road.sections.step)
        for side in range(2):
            (<V3*>&points[2 * row + side, 0])[0] = point_of(&frame, spans[row, side], lift)
            directions[2 * row + side, 0], directions[2 * row + side, 1] = frame.y.x, frame.y.y
            directions[2 * row + side, 2] = frame.y.z
            places[2 * row + side, 0], places[2 * row + side, 1] = side, -row * road.sections.step / repeat
    return positions, grid_triangles(count, 2)[:, ::-1].packed(), uvs, normals
