"""What a physics engine needs of a road: few triangles, that stay close to its surface and its barriers."""
from libc.math cimport fabs

from pyengine.core.base.linear cimport V3, absolute, add, lerp, scaled, sub
from pyengine.core.road.road cimport Road

from pyengine.core.base.arrays import array_of, zeros
from pyengine.errors import BadValueError

cdef V3 TOLERANCE = V3(0.08, 0.01, 0.08)  # metres that a dropped section may lie off; wheels feel height most
cdef int LONGEST_SPAN = 16  # sections


cdef V3 _rail(Road road, int i, int rail) noexcept:
    """From the left: a barrier, the two edges of the paving, and the other barrier."""
    cdef double reach = road.sections.half_widths[i] if rail in (1, 2) else road.sections.walls[2 * i + rail // 3]
    return add(road.sections.centres[i], scaled(road.sections.rights[i], reach if rail > 1 else -reach))


cdef bint _is_flat(Road road, int first, int last) noexcept:
    cdef V3 start, end, off
    cdef double rise = 0.0
    cdef int rail, i
    for rail in range(4):
        start, end = _rail(road, first, rail), _rail(road, last, rail)
        if rail and fabs(end.y - start.y - rise) / 4.0 > TOLERANCE.y:  # how far a quad's diagonal lies off
            return False
        rise = end.y - start.y
        for i in range(first + 1, last):
            off = absolute(sub(_rail(road, i, rail), lerp(start, end, <double>(i - first) / (last - first))))
            if off.x > TOLERANCE.x or off.y > TOLERANCE.y or off.z > TOLERANCE.z:
                return False
    return True


cdef list _needed_sections(Road road, int first, int last):
    """Halves a span until the sections that it skips lie on it. The last is left out."""
    if last - first == 1 or _is_flat(road, first, last):
        return [first]
    return _needed_sections(road, first, (first + last) // 2) + _needed_sections(road, (first + last) // 2, last)


def rails(Road road not None):
    kept = [i for first in range(0, road.steps, LONGEST_SPAN)
            for i in _needed_sections(road, first, min(first + LONGEST_SPAN, road.steps))] + [road.steps]
    result = zeros("float64", 4, len(kept), 3)
    cdef double[:, :, ::1] out = result
    cdef int rail, row
    for rail in range(4):
        for row in range(out.shape[1]):
            (<V3*>&out[rail, row, 0])[0] = _rail(road, kept[row], rail)
    return result


def has_verges(Road road not None):
    cdef int i
    for i in range(2 * road.steps + 2):
        if road.sections.walls[i] > road.sections.half_widths[i // 2] + 0.01:
            return True
    return False


def band(const double[:, :] left not None, const double[:, :] right not None, double left_lift, double right_lift):
    if not 2 <= left.shape[0] == right.shape[0] <= 1 << 24 or left.shape[1] != 3 or right.shape[1] != 3:
        raise BadValueError("a band needs two rails, each of the same two or more points")
    cdef int i, count = left.shape[0]
    positions = zeros("float64", 2 * count, 3)
    cdef double[:, ::1] out = positions
    for i in range(count):
        (<V3*>&out[2 * i, 0])[0] = V3(left[i, 0], left[i, 1] + left_lift, left[i, 2])
        (<V3*>&out[2 * i + 1, 0])[0] = V3(right[i, 0], right[i, 1] + right_lift, right[i, 2])
    triangles = [(i, i + 1, i + 2, i + 1, i + 3, i + 2) for i in range(0, 2 * count - 2, 2)]
    return positions, array_of(triangles, "int32").reshape(-1, 3)
