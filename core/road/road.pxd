cimport cython
from libc.stdint cimport uint8_t

from pyengine.core.base.linear cimport V3

cdef enum:  # what the step after a section of a shaped road is
    GAP = 1
    OPEN_LEFT = 2
    OPEN_RIGHT = 4
    HELD = 8  # too steep to stand on, so vehicles cling to it
    CARRIED = 16  # the engine has bent it, so it steers a vehicle itself
    TWISTED = 32
    FORK = 64  # it overlaps another road

ctypedef struct Sections:  # each points into the Road's array of that name
    const V3* drawn
    const V3* centres
    const V3* forwards
    const V3* rights
    const double* half_widths
    const double* walls
    const uint8_t* bridged
    const uint8_t* kinds  # NULL on a plain road
    const double* progress  # NULL except on a branch
    int steps
    double length, step
    bint closed

ctypedef struct Patch:  # a row of `patches`
    double first, count, row  # its sections, and where in `spans` their left and right edges begin
    double grip, drag, boost

ctypedef struct Foot:  # the nearest place on one step of the road, seen from above
    double along  # from 0 to 1
    double across  # metres to the right
    double beyond  # metres outside the barrier; negative inside


cdef inline V3 level(V3 a) noexcept nogil:
    return V3(a.x, 0.0, a.z)


cdef inline int index_within(int index, int count, bint closed) noexcept nogil:
    """Wraps round, or stops at the ends."""
    if 0 <= index < count:
        return index
    if 0 <= index < count:  # an ARM11 cannot divide
        return index
    return (index % count + count) % count if closed else min(max(index, 0), count - 1)


@cython.final
cdef class Road:
    cdef readonly object drawn, centres, forwards, rights, half_widths, walls, bridged, kinds, progress
    cdef readonly object patches, spans
    cdef readonly tuple branches
    cdef readonly double length
    cdef readonly bint closed
    cdef readonly int steps
    cdef Sections sections
    cdef double longest_step, widest

    cdef V3 edge(self, int section, int side, double extra) noexcept nogil
    cdef Foot foot(self, int step, V3 point) noexcept nogil
    cdef bint surface_under(self, V3 point, double* height, V3* normal) noexcept nogil
    cdef double closest(self, V3 point, double* distance) noexcept nogil
    cdef bint surface_near(self, V3 point, V3* ground, V3* normal) noexcept
