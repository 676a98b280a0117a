from libc.math cimport rint
from libc.stdint cimport int16_t
from libc.stdlib cimport abs

cdef enum:
    SEAM_CONTEXT = 1024  # frames at each end that show how sharply a wave bends by itself


cdef inline int _bend(const int16_t* samples, size_t frames, size_t columns, size_t frame) noexcept nogil:
    """The second difference, going round the loop."""
    cdef size_t before = (frame or frames) - 1, after = frame + 1 if frame + 1 < frames else 0
    return abs(samples[before * columns] - 2 * samples[frame * columns] + samples[after * columns])


cdef inline bint is_seamless(const int16_t* samples, size_t frames, size_t columns) noexcept nogil:
    """Whether the wave bends no more sharply from its end into its start than it does nearby."""
    cdef size_t i, column
    cdef const int16_t* wave
    cdef int usual
    for column in range(columns):
        wave, usual = samples + column, 2  # from rounding
        for i in range(1, min(<size_t>SEAM_CONTEXT, frames - 1)):
            usual = max(usual, _bend(wave, frames, columns, i), _bend(wave, frames, columns, frames - 1 - i))
        if max(_bend(wave, frames, columns, 0), _bend(wave, frames, columns, frames - 1)) > usual + usual // 2:
            return False
    return True


cdef inline int16_t mono_of(const int16_t* frame, size_t columns) noexcept nogil:
    cdef int total = 0
    cdef size_t column
    for column in range(columns):
        total += frame[column]
    return <int16_t>rint(<double>total / <double>columns)
