# How wide each cross-section is, how it leans, and what stands beside it. `widths` are those that were asked for.

cdef double PASSAGE = 3.5  # metres between the barriers that a car needs
cdef double TAPER = 0.2  # metres of width lost in a metre
cdef double STEEPEST_TWIST = 1.0  # degrees in a metre
cdef double FULL_BANK_RADIUS = 5.0  # widths: automatic banking is at its most in bends this tight
cdef double KERB_RADIUS = 12.0  # widths: tighter bends have kerbs


cdef int _check_rows(const double[:, ::1] rows, Py_ssize_t count, int columns) except -1:
    if rows.shape[0] != count or rows.shape[1] != columns:
        raise BadValueError(f"each section needs a row of {columns} numbers")
    return 0


cdef int _check_length(Py_ssize_t length, Py_ssize_t count) except -1:
    if length != count:
        raise BadValueError("each section needs a value")
    return 0


def usable_room(const double[:, ::1] free not None, const double[:, ::1] in_bends not None,
                const double[::1] widths not None, bint closed, double step):
    cdef Py_ssize_t i, side, count = widths.shape[0]
    _check_rows(free, count, 2)
    _check_rows(in_bends, count, 2)
    result, one_side = zeros("float64", count, 2), zeros("float64", count)
    cdef double[:, ::1] out = result
    cdef double[::1] smooth, room = one_side
    cdef double least, overlap
    for side in range(2):
        for i in range(count):
            # Hemmed in on both sides, it is better to overlap a neighbour than to close.
            least = max(0.4 * widths[i], min(widths[i], 1.1 * PASSAGE))
            overlap = max(least - free[i, 0] - free[i, 1], 0.0) / 2.0
            room[i] = min(0.96 * (free[i, side] + overlap), 0.9 * in_bends[i, side])
        smooth = tapered(one_side, closed, TAPER * step, 3)
        for i in range(count):
            out[i, side] = max(smooth[i], 1e-3 * step)
    return result


def automatic_banks(const double[::1] bends not None, const double[:, ::1] room not None,
                    const double[::1] widths not None, const uint8_t[::1] crossed not None, bint closed,
                    double width, int across, double steepest):
    _count(bends, closed, across)
    cdef Py_ssize_t i, count = bends.shape[0]
    _check_rows(room, count, 2)
    _check_length(widths.shape[0], count)
    _check_length(crossed.shape[0], count)
    cdef double[::1] shares = zeros("float64", count)
    for i in range(count):
        if not crossed[i]:
            shares[i] = min(max(4.0 * min(room[i, 0], room[i, 1]) / widths[i] - 1.0, 0.0), 1.0)
    shares = tapered(shares, closed, 0.3 / across, 0)
    for i in range(count):
        shares[i] *= min(max(bends[i] * FULL_BANK_RADIUS * width, -1.0), 1.0)
    shares = result = blurred(shares, closed, 4 * across)
    for i in range(count):
        shares[i] *= steepest
    return result


def raised_for_banks(const double[::1] heights not None, const double[::1] banks not None, bint closed, double step,
                     int across, double reach):
    _check_length(banks.shape[0], heights.shape[0])
    cdef double[::1] dips = zeros("float64", banks.shape[0])
    cdef Py_ssize_t i
    for i in range(banks.shape[0]):
        dips[i] = -fabs(banks[i])
    dips = result = tapered(dips, closed, STEEPEST_TWIST * step, across)
    for i in range(banks.shape[0]):
        dips[i] = heights[i] - dips[i] * (M_PI / 180.0) * reach
    return result


def frames(const double[:, ::1] points not None, const double[:, ::1] headings not None, bint closed,
           const double[::1] banks not None):
    cdef Line line = _line(points, closed)
    cdef const V3* heading = _beside(headings, &line)
    _check_length(banks.shape[0], points.shape[0])
    result = zeros("float64", 2, points.shape[0], 3)
    cdef double[:, :, ::1] view = result
    cdef V3* forward = <V3*>&view[0, 0, 0]
    cdef V3* right = <V3*>&view[1, 0, 0]
    cdef V3 chord, across
    cdef double sine, cosine, slope
    cdef int i
    for i in range(points.shape[0]):
        chord, across = sub(_at(&line, i + 1), _at(&line, i - 1)), V3(0.0 - heading[i].z, 0.0, heading[i].x)
        slope = chord.y / norm(level(chord))
        forward[i] = unit(V3(heading[i].x, slope if isfinite(slope) else 0.0, heading[i].z))
        sincos_degrees(banks[i] if isfinite(banks[i]) else 0.0, &sine, &cosine)
        right[i] = sub(scaled(across, cosine), scaled(cross(across, forward[i]), sine))
    return result[0], result[1]


def cross_sections(const double[:, ::1] points not None, const double[:, ::1] rights not None,
                   const double[:, ::1] room not None, const double[::1] widths not None, double run_off):
    cdef Py_ssize_t i, count = widths.shape[0]
    _check_rows(points, count, 3)
    _check_rows(rights, count, 3)
    _check_rows(room, count, 2)
    result = zeros("float64", count, 3), zeros("float64", count), zeros("float64", count, 2)
    cdef double[:, ::1] centres = result[0], walls = result[2]
    cdef double[::1] half_widths = result[1]
    cdef double wanted, left, right, shift
    for i in range(count):
        wanted = widths[i] / 2.0
        left, right = min(wanted, room[i, 0]), min(wanted, room[i, 1])
        shift, half_widths[i] = (right - left) / 2.0, (left + right) / 2.0
        (<V3*>&centres[i, 0])[0] = add((<const V3*>&points[i, 0])[0], scaled((<const V3*>&rights[i, 0])[0], shift))
        walls[i, 0] = max(min(wanted + run_off, room[i, 0]) + shift, half_widths[i])
        walls[i, 1] = max(min(wanted + run_off, room[i, 1]) - shift, half_widths[i])
    return result


cdef object _widened(const uint8_t[::1] flags, bint closed, int radius):
    result = zeros("uint8", flags.shape[0])
    cdef uint8_t[::1] out = result
    cdef int i, k, reach, count = flags.shape[0] - closed
    for i in range(flags.shape[0]):
        reach = radius if closed else min(radius, i, count - 1 - i)
        for k in range(-reach, reach + 1):
            out[i] |= flags[index_within(i + k, count, closed)]
    return result


def kerbed(const double[::1] bends not None, bint closed, double width, int margin):
    _count(bends, closed, margin)
    cdef uint8_t[::1] tight = zeros("uint8", bends.shape[0])
    cdef int i
    for i in range(bends.shape[0]):
        tight[i] = fabs(bends[i]) * KERB_RADIUS * width > 1.0
    return _widened(tight, closed, margin)


def bridged(const uint8_t[::1] overhead not None, const double[::1] heights not None, bint closed, int margin,
            double lowest):
    _count(heights, closed, margin)
    _check_length(overhead.shape[0], heights.shape[0])
    result = _widened(overhead, closed, margin)
    cdef uint8_t[::1] out = result
    cdef int i
    for i in range(heights.shape[0]):
        out[i] |= heights[i] > lowest
    return result


cdef list _lowest_of_runs(const double[::1] values, const double[::1] limits):
    """Of each run of values that are under their limits."""
    cdef Py_ssize_t i, lowest = -1
    found = []
    for i in range(values.shape[0] + 1):
        if i < values.shape[0] and values[i] < limits[i]:
            lowest = i if lowest < 0 or values[i] < values[lowest] else lowest
        elif lowest >= 0:
            found.append(lowest)
            lowest = -1
    return found


def pinches(const double[:, ::1] walls not None, const double[::1] widths not None):
    cdef Py_ssize_t i, count = widths.shape[0]
    _check_rows(walls, count, 2)
    cdef double[::1] between = zeros("float64", count), needed = zeros("float64", count)
    for i in range(count):
        between[i], needed[i] = walls[i, 0] + walls[i, 1], min(0.75 * widths[i], PASSAGE)
    return _lowest_of_runs(between, needed)


def narrowings(const double[::1] half_widths not None, const double[::1] widths not None):
    cdef Py_ssize_t i, count = widths.shape[0]
    _check_length(half_widths.shape[0], count)
    cdef double[::1] shares = zeros("float64", count)
    for i in range(count):
        shares[i] = 2.0 * half_widths[i] / widths[i]
    return [(shares[i], i) for i in _lowest_of_runs(shares, full(0.99, "float64", count))]
