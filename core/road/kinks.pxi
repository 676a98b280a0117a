# The folds, spikes and tiny loops that no road can follow.

cdef int PROBES = 200  # on each side of a kink
cdef double DETOUR = 6.0  # a way round that is this many times the straight one is a fold


def without_kinks(const double[:, :] metres not None, double scale, bint closed, const int32_t[::1] kinks not None,
                  int reach, int margin):
    cdef int i, k, kink, back, on, steps = _count(metres, 3) - 1, count = steps + (not closed)
    result = zeros("float64", steps + 1, 2)
    cdef double[:, ::1] points = result
    for i in range(steps + 1):
        _put(&points[i, 0], _divided(_at(metres, i), scale))
    reach = min(max(reach, 2), steps)
    cdef double step = _median_step(points)
    cdef int stride = reach // PROBES + 1
    margin = min(max(margin, stride), steps // 6)

    cdef uint8_t[::1] kept = full(1, "uint8", steps + 1)
    for i in range(kinks.shape[0]):
        kink = kinks[i]
        if not 0 <= kink <= steps:
            raise BadValueError(f"a kink is at point {kink}, but there are {steps + 1}")
        if kept[kink]:
            back, on = _fold(points, closed, kink, reach, stride, step)
            for k in range(kink - back - margin, kink + on + margin + 1):
                kept[index_within(k, count, closed)] = False

    cdef int left = 0
    if not closed:
        kept[0] = kept[steps] = True
    for i in range(count):
        left += kept[i]
    if closed and left < 3:
        kept[:] = True
    left = 0
    for i in range(count):
        _put(&points[left, 0], _at(points, i))
        left += kept[i]
    if closed:
        _put(&points[left, 0], _at(points, 0))
    return result[:left + closed]


cdef double _median_step(const double[:, :] points) except? -1.0:
    cdef int i, steps = points.shape[0] - 1
    lengths = sorted([norm(sub(_at(points, i + 1), _at(points, i))) for i in range(steps)])
    return (lengths[(steps - 1) // 2] + lengths[steps // 2]) / 2.0


cdef (int, int) _fold(const double[:, :] points, bint closed, int kink, int reach, int stride,
                      double step) noexcept nogil:
    """The steps back and on from a kink between which a short cut saves the most."""
    cdef int steps = points.shape[0] - 1, count = steps + (not closed), back = 0, on
    cdef double saving, most = -INFINITY
    cdef (int, int) best = (0, 0)
    cdef V3 behind, ahead
    while back < reach and (closed or back <= kink):
        behind, on = _at(points, index_within(kink - back, count, closed)), 0
        while on < reach and (closed or on <= steps - kink):
            ahead = _at(points, index_within(kink + on, count, closed))
            saving = (back + on) * step - DETOUR * norm(sub(behind, ahead))
            if saving > most:
                most, best = saving, (back, on)
            on += stride
        back += stride
    return best
