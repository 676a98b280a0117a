# ETC1, as Khronos's OES_compressed_ETC1_RGB8_texture defines it. A block of 4 x 4 texels has two halves, side by side
# or, if flipped, one above the other. Each half has a base colour and a table, and each texel adds one of that table's
# two steps to all three channels, or subtracts it. Texels are numbered down each column in turn.

cdef float[8] SMALL_STEPS = [2, 5, 9, 13, 18, 24, 33, 47]
cdef float[8] LARGE_STEPS = [8, 17, 29, 42, 60, 80, 106, 183]
cdef float[3] LUMA = [5.0 / 16, 9.0 / 16, 2.0 / 16]  # how much an error in each channel shows

cdef enum:
    FLIPPED = 1
    DIFFERENTIAL = 2  # the base colours have 5 bits and a signed difference of 3, and not 4 bits each

ctypedef struct Half:
    float lumas[8]
    float mean[3]
    float mean_luma, middle_luma

ctypedef struct Fit:
    int base[3]  # in 4 or 5 bits
    int table
    float luma, error


cdef inline int _half_of(int texel, int mode) noexcept nogil:
    return texel >> 1 & 1 if mode & FLIPPED else texel >> 3


cdef inline int _widened(int value, int mode) noexcept nogil:
    return value << 3 | value >> 2 if mode & DIFFERENTIAL else 17 * value


cdef inline float _luma(const uint8_t* texel) noexcept nogil:
    return LUMA[0] * texel[0] + LUMA[1] * texel[1] + LUMA[2] * texel[2]


cdef Half _half(const uint8_t** texels, const float* lumas, int mode, int which) noexcept nogil:
    cdef Half half
    cdef int sums[3]
    cdef float low = 255, high = 0
    cdef int i, k, n
    sums[0] = sums[1] = sums[2] = half.mean_luma = 0
    for i in range(8):
        n = 4 * (i >> 1) + (i & 1) + 2 * which if mode & FLIPPED else i + 8 * which
        half.lumas[i], low, high = lumas[n], min(low, lumas[n]), max(high, lumas[n])
        for k in range(3):
            sums[k] += texels[n][k]
    for k in range(3):
        half.mean[k] = sums[k] * <float>0.125
        half.mean_luma += LUMA[k] * half.mean[k]
    half.middle_luma = (low + high) * <float>0.5
    return half


cdef Fit _fit_about(const Half* half, float luma, int mode) noexcept nogil:
    """The best table for a base of the half's mean hue and this luma.

    A step is grey, so the error is that of the lumas plus that of the hue, which no step changes. The error leaves out
    a term that is the same for every encoding of the block, and takes no account of clamping.
    """
    cdef Fit fit
    cdef float errors[8]
    cdef float top = 31 if mode & DIFFERENTIAL else 15, wanted, gap, small, large
    cdef int i, k, base
    fit.luma = fit.error = fit.table = 0
    for k in range(3):
        wanted = (half.mean[k] + luma - half.mean_luma) * (top / 255)
        fit.base[k] = <int>min(max(wanted + <float>0.5, 0), top)
        base = _widened(fit.base[k], mode)
        fit.luma += LUMA[k] * base
        fit.error += 8 * LUMA[k] * base * (base - 2 * half.mean[k])
    fit.error -= 8 * fit.luma * (fit.luma - 2 * half.mean_luma)
    memset(errors, 0, sizeof(errors))
    for i in range(8):
        gap = fabsf(half.lumas[i] - fit.luma)
        for k in range(8):  # all the tables at once: this vectorises
            small, large = gap - SMALL_STEPS[k], gap - LARGE_STEPS[k]
            errors[k] += min(small * small, large * large)
    for k in range(1, 8):
        if errors[k] < errors[fit.table]:
            fit.table = k
    fit.error += errors[fit.table]
    return fit


cdef inline Fit _fit(const Half* half, int mode) noexcept nogil:
    """The mean suits a gradient, and the middle of the range a thin line."""
    cdef Fit by_mean = _fit_about(half, half.mean_luma, mode)
    if fabsf(half.middle_luma - half.mean_luma) < 2:
        return by_mean
    cdef Fit by_range = _fit_about(half, half.middle_luma, mode)
    return by_range if by_range.error < by_mean.error else by_mean


cdef int _fit_halves(const uint8_t** texels, const float* lumas, int flip, Fit* fits) noexcept nogil:
    """Returns the block's mode: differential, unless the base colours are too far apart."""
    cdef Half first = _half(texels, lumas, flip, 0), second = _half(texels, lumas, flip, 1)
    cdef int k
    fits[0], fits[1] = _fit(&first, DIFFERENTIAL), _fit(&second, DIFFERENTIAL)
    for k in range(3):
        if not -4 <= fits[1].base[k] - fits[0].base[k] <= 3:
            fits[0], fits[1] = _fit(&first, 0), _fit(&second, 0)
            return flip
    return flip | DIFFERENTIAL


cdef void _encode_block(const uint8_t** texels, uint8_t* block) noexcept nogil:
    cdef float lumas[16]
    cdef Fit beside[2]
    cdef Fit stacked[2]
    cdef int n, k, negated = 0, large = 0
    for n in range(16):
        lumas[n] = _luma(texels[n])
    cdef int mode = _fit_halves(texels, lumas, 0, beside), flipped = _fit_halves(texels, lumas, FLIPPED, stacked)
    cdef const Fit* fits = beside
    if stacked[0].error + stacked[1].error < beside[0].error + beside[1].error:
        fits, mode = stacked, flipped
    for k in range(3):
        if mode & DIFFERENTIAL:
            block[k] = fits[0].base[k] << 3 | (fits[1].base[k] - fits[0].base[k]) & 7
        else:
            block[k] = fits[0].base[k] << 4 | fits[1].base[k]
    block[3] = fits[0].table << 5 | fits[1].table << 2 | mode
    cdef const Fit* fit
    for n in range(16):
        fit = &fits[_half_of(n, mode)]
        negated |= (lumas[n] < fit.luma) << n
        large |= (2 * fabsf(lumas[n] - fit.luma) > SMALL_STEPS[fit.table] + LARGE_STEPS[fit.table]) << n
    block[4], block[5], block[6], block[7] = negated >> 8, negated & 255, large >> 8, large & 255


cdef void _decode_colors(const uint8_t* block, uint8_t* colors) noexcept nogil:
    """The four that each half can show, by (half, negated, large, channel)."""
    cdef int half, k, n, base, table, step
    for half in range(2):
        table = block[3] >> (2 if half else 5) & 7
        for k in range(3):
            if block[3] & DIFFERENTIAL:
                base = ((block[k] >> 3) + half * ((block[k] & 3) - (block[k] & 4))) & 31
            else:
                base = block[k] & 15 if half else block[k] >> 4
            base = _widened(base, block[3])
            for n in range(4):
                step = <int>(LARGE_STEPS[table] if n & 1 else SMALL_STEPS[table])
                colors[3 * (4 * half + n) + k] = max(base - step, 0) if n & 2 else min(base + step, 255)


cdef inline Py_ssize_t _blocks_along(Py_ssize_t side) noexcept nogil:
    return (side + 3) // 4


def encode_etc1(const uint8_t[:, :, ::1] image not None):
    check_rgba(image)
    cdef Py_ssize_t i, n, x, y, height = image.shape[0], width = image.shape[1], across = _blocks_along(width)
    result = zeros("uint8", 8 * across * _blocks_along(height))
    cdef uint8_t[::1] blocks = result
    cdef const uint8_t* texels[16]
    with nogil:
        for i in range(blocks.shape[0] // 8):
            x, y = i % across * 4, i // across * 4
            for n in range(16):
                texels[n] = &image[min(y + (n & 3), height - 1), min(x + (n >> 2), width - 1), 0]
            _encode_block(texels, &blocks[8 * i])
    return result


def decode_etc1(const uint8_t[::1] blocks not None, uint8_t[:, :, ::1] image not None):
    check_rgba(image)
    cdef Py_ssize_t i, x, y, height = image.shape[0], width = image.shape[1], across = _blocks_along(width)
    cdef Py_ssize_t size = 8 * across * _blocks_along(height)
    if blocks.shape[0] != size:
        raise BadValueError(f"a {width} x {height} ETC1 image has {size} bytes, got {blocks.shape[0]}")
    cdef uint8_t colors[2 * 4 * 3]
    cdef const uint8_t* block
    cdef int n, negated, large, chosen
    with nogil:
        for i in range(size // 8):
            block, x, y = &blocks[8 * i], i % across * 4, i // across * 4
            negated, large = block[4] << 8 | block[5], block[6] << 8 | block[7]
            _decode_colors(block, colors)
            for n in range(16):
                if y + (n & 3) < height and x + (n >> 2) < width:
                    chosen = 4 * _half_of(n, block[3]) + 2 * (negated >> n & 1) + (large >> n & 1)
                    memcpy(&image[y + (n & 3), x + (n >> 2), 0], &colors[3 * chosen], 3)
