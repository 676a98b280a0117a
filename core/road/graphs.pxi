# Quantities that change along a road, such as its height: a value for each section.

cdef double SEAM = 0.1  # the part of a lap over which a graph's end is bent to meet its start


cdef int _count(const double[::1] values, bint closed, int radius) except -1:
    if not 2 <= values.shape[0] <= 1 << 24 or not 0 <= radius <= 1 << 16:
        raise BadValueError("a filter needs two values at least, and a radius from 0 to 65,536")
    return values.shape[0] - closed


cdef inline double _eased(double share) noexcept nogil:
    """From 0 to 1, level at both ends."""
    share = min(max(share, 0.0), 1.0)
    return share * share * (3.0 - 2.0 * share)


def blurred(const double[::1] values not None, bint closed, int radius):
    cdef int i, k, count = _count(values, closed, radius), reach = radius
    result = zeros("float64", values.shape[0])
    cdef double[::1] out = result
    cdef double total
    for i in range(values.shape[0]):
        total = 0.0
        if not closed:
            reach = min(radius, i, count - 1 - i)  # even on both sides, so that a ramp stays a ramp
        for k in range(-reach, reach + 1):
            total += (reach + 1.0 - max(k, -k)) * (values[index_within(i + k, count, closed)] - values[i])
        out[i] = values[i] + total / ((reach + 1.0) * (reach + 1.0))
    return result


def tapered(const double[::1] values not None, bint closed, double slope, int radius):
    cdef int i, k, here, count = _count(values, closed, radius)
    result = array_of(values)
    cdef double[::1] out = result
    for i in range(count):
        for k in range(-radius, radius + 1):  # flat bottoms, which the blur then cannot lift
            out[i] = min(out[i], values[index_within(i + k, count, closed)])
    for i in range(1, count * (1 + closed)):
        here = i % count
        out[here] = min(out[here], out[(i - 1) % count] + slope)
    for i in range(count * (1 + closed) - 2, -1, -1):
        here = i % count
        out[here] = min(out[here], out[(i + 1) % count] + slope)
    if closed:
        out[count] = out[0]
    return blurred(out, closed, radius)


def graph_values(const double[:, ::1] points not None, int steps, bint closed):
    if points.shape[0] < 2 or points.shape[1] != 2 or not 0 < steps <= 1 << 24:
        raise BadValueError("a graph needs two points of (x, y) at least, and one step")
    result = zeros("float64", steps + 1)
    cdef double[::1] out = result
    cdef double x, run, share
    cdef Py_ssize_t i, k = 1
    for i in range(steps + 1):
        x = <double>i / steps
        while k < points.shape[0] - 1 and points[k, 0] < x:
            k += 1
        run = points[k, 0] - points[k - 1, 0]
        share = min(max((x - points[k - 1, 0]) / run, 0.0), 1.0) if run > 0.0 else x > points[k, 0]
        out[i] = points[k - 1, 1] + share * (points[k, 1] - points[k - 1, 1])
    cdef double mismatch = out[0] - out[steps]
    if closed:
        for i in range(steps):
            out[i] += mismatch * _eased((<double>i / steps - 1.0) / SEAM + 1.0)
        out[steps] = out[0]
    return result


def mean(const double[::1] values not None):
    return _pairwise_sum(&values[0], _count(values, False, 0)) / values.shape[0]


cdef double _pairwise_sum(const double* values, int count) noexcept nogil:
    """In NumPy's order. A road's width is such a mean, and recorded races depend on its last bit."""
    cdef int i, half = count // 16 * 8, whole = count // 8 * 8
    if count > 128:
        return _pairwise_sum(values, half) + _pairwise_sum(values + half, count - half)
    cdef double[8] lane = [0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0]
    for i in range(whole):
        lane[i % 8] += values[i]
    cdef double total = ((lane[0] + lane[1]) + (lane[2] + lane[3])) + ((lane[4] + lane[5]) + (lane[6] + lane[7]))
    for i in range(whole, count):
        total += values[i]
    return total


def lift(double[::1] heights not None, int start, int stop, int period, double up, double down, double height):
    cdef int i, count = _count(heights, False, 0)
    if not 0 < period <= 1 << 26 or not -(1 << 27) <= start <= stop <= 1 << 27:
        raise BadValueError("a bridge must lie on the road")
    cdef double share
    for i in range(count):
        share = max(1.0 - index_within(start - i, period, True) / up, 1.0 - index_within(i - stop, period, True) / down)
        share = 1.0 if index_within(i - start, period, True) < stop - start else share
        heights[i] = max(heights[i], height * _eased(share))
