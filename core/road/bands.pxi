# Strokes that were turned into filled outlines.


def strip_ends(const double[:, :] edge not None, int across):
    cdef int i, reach, count = _count(edge, 3), third = count // 3
    if not 0 < across <= 1 << 24:
        raise BadValueError("a strip must be one step across at least")
    cdef double[::1] spread = zeros("float64", count)
    cdef double turn, winding = area(edge)
    cdef int[5] reaches = [across // 2 + 1, across, 2 * across, 4 * across, 8 * across]
    cdef V3 behind, ahead
    cdef int start = 0, end = third
    for i in range(count):
        turn = 0.0
        for reach in reaches:
            behind = sub(_at(edge, i), _at(edge, index_within(i - reach, count, True)))
            ahead = sub(_at(edge, index_within(i + reach, count, True)), _at(edge, i))
            spread[i] += norm(add(ahead, behind))
            turn += _turn(behind, ahead)
        if turn * winding <= 0.0:  # folded round a gap, and not round paint
            spread[i] = INFINITY
        if spread[i] < spread[start]:
            start = i
    for i in range(third, count - third):
        if spread[(start + i) % count] < spread[(start + end) % count]:
            end = i
    return start, end


def midline(const double[:, :] one not None, const double[:, :] other not None, int window):
    cdef int i, at = 0, count = _count(other, 1)
    result = zeros("float64", _count(one, 1), 2)
    cdef double[:, ::1] out = result
    cdef double widest = 0.0
    for i in range(one.shape[0]):  # onwards only, or it would leap to a stretch that runs alongside
        at = _nearest(other, at, at + min(window, count - at), _at(one, i))
        widest = max(widest, norm(sub(_at(other, at), _at(one, i))))
        _put(&out[i, 0], scaled(add(_at(one, i), _at(other, at)), 0.5))
    return result, widest
