# Chooses a palette of 15-bit colours. As in median cut, the colours are split into boxes, but each cut is the one that
# removes the most squared error (Wu, "Efficient Statistical Computations for Optimal Color Quantization", 1991).
# Some rounds of k-means then settle the entries.

cdef enum:
    COLORS = 1 << 15
    MOST_ENTRIES = 256
    ROUNDS = 3
    HALF_CLEAR = 128

ctypedef struct Shade:  # one of the image's colours
    uint8_t rgb[3]
    uint8_t entry
    int32_t texels

ctypedef struct Sum:  # of some texels
    int64_t rgb[3]
    int64_t texels

ctypedef struct ColorBox:
    int first, end  # of its shades
    int axis, level  # of its best cut, which is just above that level
    int64_t gain  # from that cut, or -1 if it has one shade


cdef inline void _count(Sum* total, const Shade* shade) noexcept nogil:
    cdef int k
    total.texels += shade.texels
    for k in range(3):
        total.rgb[k] += <int64_t>shade.texels * shade.rgb[k]


cdef inline void _add(Sum* total, const Sum* part, int sign) noexcept nogil:
    cdef int k
    total.texels += sign * part.texels
    for k in range(3):
        total.rgb[k] += sign * part.rgb[k]


cdef inline int64_t _mean(const Sum* total, int channel) noexcept nogil:
    return (total.rgb[channel] + total.texels // 2) // total.texels


cdef int64_t _error(const Sum* total) noexcept nogil:
    """Of showing the texels as their mean, less the sum of their squares, which no cut changes."""
    cdef int64_t mean, error = 0
    cdef int k
    for k in range(3):
        mean = _mean(total, k)
        error += mean * (total.texels * mean - 2 * total.rgb[k])
    return error


cdef ColorBox _box_of(const Shade* shades, int first, int end) noexcept nogil:
    cdef ColorBox box = ColorBox(first, end, 0, 0, -1)
    cdef Sum layers[32]
    cdef Sum below, above
    cdef int64_t uncut, gain
    cdef int i, axis, level
    for axis in range(3):
        memset(layers, 0, sizeof(layers))
        below = above = layers[0]
        for i in range(first, end):
            _count(&layers[shades[i].rgb[axis]], &shades[i])
            _count(&above, &shades[i])
        uncut = _error(&above)
        for level in range(32):
            if 0 < layers[level].texels < above.texels:
                _add(&below, &layers[level], 1)
                _add(&above, &layers[level], -1)
                gain = uncut - _error(&below) - _error(&above)
                if gain > box.gain:
                    box.axis, box.level, box.gain = axis, level, gain
    return box


cdef void _cut(Shade* shades, int count, int entries) noexcept nogil:
    """Gives each shade its box as its entry. There are more shades than entries, so some box can always be cut."""
    cdef ColorBox boxes[MOST_ENTRIES]
    cdef ColorBox* best
    cdef int i, made, middle
    boxes[0] = _box_of(shades, 0, count)
    for made in range(1, entries):
        best = boxes
        for i in range(made):
            if boxes[i].gain > best.gain:
                best = &boxes[i]
        middle = best.first
        for i in range(best.first, best.end):
            if shades[i].rgb[best.axis] <= best.level:
                shades[i], shades[middle] = shades[middle], shades[i]
                middle += 1
            else:
                shades[i].entry = made
        boxes[made] = _box_of(shades, middle, best.end)
        best[0] = _box_of(shades, best.first, middle)


cdef void _match(Shade* shades, int count, const int16_t* palette, int entries) noexcept nogil:
    """Gives each shade its nearest entry. The palette has a row for each channel, so that this vectorises."""
    cdef int16_t red, green, blue
    cdef int i, n, nearest
    for i in range(count):
        nearest = 1 << 30
        for n in range(entries):
            red = palette[n] - shades[i].rgb[0]
            green = palette[MOST_ENTRIES + n] - shades[i].rgb[1]
            blue = palette[2 * MOST_ENTRIES + n] - shades[i].rgb[2]
            nearest = min(nearest, <int16_t>(red * red + green * green + blue * blue) << 8 | n)
        shades[i].entry = nearest & 255


cdef void _recentre(const Shade* shades, int count, int16_t* palette, int entries) noexcept nogil:
    cdef Sum sums[MOST_ENTRIES]
    cdef int i, k
    memset(sums, 0, sizeof(sums))
    for i in range(count):
        _count(&sums[shades[i].entry], &shades[i])
    for i in range(entries):
        for k in range(3 if sums[i].texels else 0):
            palette[k * MOST_ENTRIES + i] = <int16_t>_mean(&sums[i], k)


cdef int _reduce(int32_t* table, int count, int entries) except -1:
    """`table` counts the texels of each colour, and `count` are used. It is left with what each colour becomes."""
    cdef uint8_t[::1] memory = zeros("uint8", (count + 1) * sizeof(Shade))
    cdef Shade* shades = <Shade*>&memory[0]
    cdef int16_t palette[3 * MOST_ENTRIES]
    cdef int color, k, i = 0
    for color in range(COLORS):
        if table[color]:
            shades[i].texels, table[color] = table[color], color
            for k in range(3):
                shades[i].rgb[k] = color >> 5 * k & 31
            i += 1
    if count <= entries:
        return 0
    _cut(shades, count, entries)
    for _ in range(ROUNDS):
        _recentre(shades, count, palette, entries)
        _match(shades, count, palette, entries)
    for i in range(count):
        color = 0
        for k in range(3):
            color |= palette[k * MOST_ENTRIES + shades[i].entry] << 5 * k
        table[shades[i].rgb[0] | shades[i].rgb[1] << 5 | shades[i].rgb[2] << 10] = color
    return 0


cdef inline int _color_of(const uint8_t* texel) noexcept nogil:
    return _narrowed(texel[0], 31) | _narrowed(texel[1], 31) << 5 | _narrowed(texel[2], 31) << 10


def through_palette(const uint8_t[:, :, ::1] image not None, int entries):
    check_rgba(image)
    if not 3 <= entries <= MOST_ENTRIES:
        raise BadValueError(f"a palette has 3 to {<int>MOST_ENTRIES} entries, got {entries}")
    result = zeros("uint8", image.shape[0], image.shape[1], 4)
    cdef uint8_t[:, :, ::1] stored = result
    cdef int32_t[:, ::1] tables = zeros("int32", 2, COLORS)  # of what is half clear, and of what is solid
    cdef const uint8_t* texels = &image[0, 0, 0]
    cdef uint8_t* out = &stored[0, 0, 0]
    cdef Py_ssize_t i, size = 4 * image.shape[0] * image.shape[1]
    cdef int[2] used = [0, 0]
    cdef int k, color, solid, any_clear = 0
    for i in range(0, size, 4):
        if texels[i + 3] < 64:
            any_clear = 1
        else:
            solid, color = texels[i + 3] >= 192, _color_of(texels + i)
            used[solid] += not tables[solid, color]
            tables[solid, color] += 1
    cdef int room = entries - any_clear
    cdef int for_half = min(max(room * used[0] // max(used[0] + used[1], 1), 1), used[0])
    _reduce(&tables[0, 0], used[0], for_half)
    _reduce(&tables[1, 0], used[1], room - for_half)
    for i in range(0, size, 4):
        if texels[i + 3] >= 64:
            solid = texels[i + 3] >= 192
            color = tables[solid, _color_of(texels + i)]
            for k in range(3):
                out[i + k] = _restored(color >> 5 * k & 31, 31)
            out[i + 3] = 255 if solid else HALF_CLEAR
    return result
