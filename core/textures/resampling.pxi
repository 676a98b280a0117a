# Resizes an image across and then down, with the weights and the rounding of Pillow.

cdef double WEIGHT_STEPS = 1 << 22  # a solid image's weights are fixed-point


cdef tuple _filter(int before, int after, bint box, bint solid):
    """For each new texel along an axis: the first and the end of the old ones that it covers, and their weights."""
    cdef double scale = <double>before / after, width = max(scale, 1.0), reach = 0.5 * width if box else width
    cdef int32_t[:, ::1] spans = zeros("int32", after, 2)
    cdef double[:, ::1] weights = zeros("float64", after, 2 * <int>ceil(reach) + 1)
    cdef double centre, offset, total
    cdef int i, k, first, end
    for i in range(after):
        centre, total = (i + 0.5) * scale, 0.0
        first, end = max(<int>(centre - reach + 0.5), 0), min(<int>(centre + reach + 0.5), before)
        spans[i, 0], spans[i, 1] = first, end
        for k in range(end - first):
            offset = (k + first - centre + 0.5) * (1.0 / width)
            weights[i, k] = <double>(-0.5 < offset <= 0.5) if box else max(1.0 - fabs(offset), 0.0)
            total += weights[i, k]
        for k in range(end - first if total else 0):
            weights[i, k] /= total
            if solid:
                weights[i, k] = floor(weights[i, k] * WEIGHT_STEPS + 0.5) / WEIGHT_STEPS
    return spans, weights


cdef void _premultiply(const uint8_t* texels, Py_ssize_t count, bint solid, double* out) noexcept nogil:
    """A clear texel weighs a little, so that colour survives where all is clear."""
    cdef Py_ssize_t i, k
    cdef float alpha
    if solid:
        for i in range(4 * count):
            out[i] = texels[i]
        return
    for i in range(count):
        alpha = texels[4 * i + 3] + <float>1e-3
        for k in range(3):
            out[4 * i + k] = <float>(texels[4 * i + k] * alpha)
        out[4 * i + 3] = alpha


cdef void _filter_across(const double* row, const int32_t[:, ::1] spans, const double[:, ::1] weights, bint solid,
                         float* out) noexcept nogil:
    cdef double sums[4]
    cdef Py_ssize_t x, i, k
    for x in range(spans.shape[0]):
        sums[0] = sums[1] = sums[2] = sums[3] = 0.0
        for i in range(spans[x, 0], spans[x, 1]):
            for k in range(4):
                sums[k] += row[4 * i + k] * weights[x, i - spans[x, 0]]
        for k in range(4):
            out[4 * x + k] = <float><int>(sums[k] + 0.5) if solid else <float>sums[k]


cdef void _unpremultiply(const double* sums, Py_ssize_t count, bint solid, uint8_t* out) noexcept nogil:
    cdef Py_ssize_t i, k
    cdef float alpha
    if solid:
        for i in range(4 * count):
            out[i] = min(<int>(sums[i] + 0.5), 255)
        return
    for i in range(count):
        alpha = max(<float>sums[4 * i + 3], <float>1e-6)
        for k in range(3):
            out[4 * i + k] = min(<int>rint(<float>(<float>sums[4 * i + k] / alpha)), 255)
        out[4 * i + 3] = min(<int>rint(alpha), 255)


cdef int _resize_smoothly(const uint8_t[:, :, ::1] image, uint8_t[:, :, ::1] out, bint box) except -1:
    cdef bint solid = alphas_in(image) == b"\xff"
    cdef const int32_t[:, ::1] columns, rows
    cdef const double[:, ::1] across, down
    columns, across = _filter(image.shape[1], out.shape[1], box, solid)
    rows, down = _filter(image.shape[0], out.shape[0], box, solid)
    cdef Py_ssize_t i, y, row, done = 0, numbers = 4 * out.shape[1], kept = down.shape[1]
    cdef float[:, ::1] recent = zeros("float32", kept, numbers)  # a ring of the rows that one new row covers
    cdef double[::1] source = zeros("float64", 4 * image.shape[1]), total = zeros("float64", numbers)
    cdef double* sums = &total[0]
    cdef const float* filtered
    cdef double weight
    with nogil:
        for y in range(out.shape[0]):
            memset(sums, 0, numbers * sizeof(double))
            for row in range(rows[y, 0], rows[y, 1]):
                if row >= done:
                    _premultiply(&image[row, 0, 0], image.shape[1], solid, &source[0])
                    _filter_across(&source[0], columns, across, solid, &recent[row % kept, 0])
                    done = row + 1
                filtered, weight = &recent[row % kept, 0], down[y, row - rows[y, 0]]
                for i in range(numbers):
                    sums[i] += filtered[i] * weight
            _unpremultiply(sums, out.shape[1], solid, &out[y, 0, 0])
    return 0


cdef int32_t[::1] _nearest(int before, int after):
    cdef int32_t[::1] sources = zeros("int32", after)
    cdef double step = <double>before / after, at = 0.5 * step
    cdef int i
    for i in range(after):
        sources[i] = min(<int>at, before - 1)
        at += step
    return sources


def resized(const uint8_t[:, :, ::1] image not None, int width, int height, str method not None):
    check_rgba(image)
    if not (0 < min(width, height) and max(width, height) <= LONGEST_SIDE):
        raise BadValueError(f"an image cannot be {width} x {height}")
    result = zeros("uint8", height, width, 4)
    cdef uint8_t[:, :, ::1] out = result
    if method != "nearest":
        _resize_smoothly(image, out, method == "box")
        return result
    cdef int32_t[::1] columns = _nearest(image.shape[1], width), rows = _nearest(image.shape[0], height)
    cdef int x, y
    for y in range(height):
        for x in range(width):
            memcpy(&out[y, x, 0], &image[rows[y], columns[x], 0], 4)
    return result
