"""Draws places beside a road, and sifts them. A place is x, y, z, yaw and scale."""
from libc.math cimport fabs, floor
from libc.stdint cimport uint32_t

from pyengine.core.meshing.heightfield cimport Heightfield
from pyengine.core.road.road cimport Road

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError

cdef enum:  # the rows of random words
    ALONG, OUT, TURN, SIZE, SIDE, DRAWS

cdef double SLACK = 0.05  # metres: on a bend, a point is a little nearer to the next section than to its own


cdef inline double _share(uint32_t word) noexcept nogil:
    return word / 4294967296.0


cdef int _check(const double[:, ::1] places) except -1:
    if places.shape[1] != 5:
        raise BadValueError("a place has five numbers")
    return 0


cdef inline Py_ssize_t _keep(double[:, ::1] places, Py_ssize_t i, Py_ssize_t kept) noexcept nogil:
    """Moves a place up to follow those that are kept already."""
    cdef int k
    for k in range(5):
        places[kept, k] = places[i, k]
    return kept + 1


def strew(Road road not None, const uint32_t[:, ::1] words not None, (double, double) between,
          (double, double) distance, (double, double) scale, int side, str facing, bint even):
    if words.shape[0] != DRAWS:
        raise BadValueError("each place needs five random words")
    cdef Py_ssize_t i, kept = 0, count = words.shape[1], sides = 1 if side else 2
    cdef double[::1] ts = zeros("float64", count), offsets = zeros("float64", count), signs = zeros("float64", count)
    cdef double along, out
    for i in range(count):
        along = (i // sides + 0.5) / ((count + sides - 1) // sides) if even else _share(words[<int>ALONG, i])
        along, out = between[0] + (between[1] - between[0]) * along, _share(words[<int>OUT, i])
        signs[i] = side if side else 1 if (i % 2 if even else words[<int>SIDE, i] >> 31) else -1
        ts[i] = along - floor(along)
        offsets[i] = signs[i] * (distance[0] + (distance[1] - distance[0]) * out * out)  # thickest by the road

    points, turns = road.beside(ts, offsets)
    result = zeros("float64", count, 5)
    result[:, :3] = points
    cdef double[:, ::1] places = result
    cdef const double[::1] headings = turns, clearances = road.clearances(points, distance[0])
    cdef bint turned_at_random = facing == "random", faces_road = facing == "road"
    for i in range(count):
        if clearances[i] >= distance[0] - SLACK:
            places[i, 3] = (360.0 * _share(words[<int>TURN, i]) if turned_at_random
                            else headings[i] - 90.0 * signs[i] if faces_road else headings[i])
            places[i, 4] = scale[0] + (scale[1] - scale[0]) * _share(words[<int>SIZE, i])
            kept = _keep(places, i, kept)
    return result[:kept]


def keep_clear_of(double[:, ::1] places not None, const double[:, ::1] others not None, double gap):
    _check(places)
    _check(others)
    cdef Py_ssize_t i, k, kept = 0
    cdef double x, z
    for i in range(places.shape[0]):
        for k in range(others.shape[0]):
            x, z = places[i, 0] - others[k, 0], places[i, 2] - others[k, 2]
            if x * x + z * z < gap * gap:
                break
        else:
            kept = _keep(places, i, kept)
    return kept


def keep_on_land(double[:, ::1] places not None, Heightfield land not None, (double, double) middle,
                 (double, double) size):
    _check(places)
    cdef Py_ssize_t i, kept = 0
    for i in range(places.shape[0]):
        if 2.0 * fabs(places[i, 0] - middle[0]) <= size[0] and 2.0 * fabs(places[i, 2] - middle[1]) <= size[1]:
            places[i, 1] = land.height(places[i, 0], places[i, 2])
            kept = _keep(places, i, kept)
    return kept
