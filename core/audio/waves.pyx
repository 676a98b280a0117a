"""Converts samples, which have a row for each frame and a column for each channel."""
from libc.math cimport M_PI, rint
from libc.stdint cimport int16_t, int64_t
from libc.stdlib cimport llabs

from pyengine.core.base.elementary cimport sincos_radians

from pyengine.errors import BadValueError

cdef enum:
    LOBES = 4  # of the resampler's Lanczos filter, on each side
    STEPS = 1024  # of its table, in a lobe

cdef float[LOBES * STEPS + 2] lanczos  # filled when first needed


def ends_meet(const int16_t[:, ::1] samples not None):
    return not samples.shape[0] or is_seamless(&samples[0, 0], samples.shape[0], samples.shape[1])


def quantize(const double[:, ::1] levels not None, int16_t[:, ::1] out not None):
    cdef Py_ssize_t i, column
    if (levels.shape[0], levels.shape[1]) != (out.shape[0], out.shape[1]):
        raise BadValueError("the output needs the shape of the levels")
    for i in range(out.shape[0]):
        for column in range(out.shape[1]):
            out[i, column] = _sample(levels[i, column] * 32767)


def mix_down(const int16_t[:, ::1] samples not None, int16_t[:, ::1] out not None):
    cdef Py_ssize_t i
    if (out.shape[0], out.shape[1]) != (samples.shape[0], 1) or not samples.shape[1]:
        raise BadValueError("the output needs one column, and a row for each frame")
    for i in range(out.shape[0]):
        out[i, 0] = mono_of(&samples[i, 0], samples.shape[1])


def resample(const int16_t[:, ::1] samples not None, int16_t[:, ::1] out not None):
    if not (samples.shape[0] and out.shape[0] and 0 < samples.shape[1] == out.shape[1] <= 2):
        raise BadValueError("both need a row or more, and the same one or two columns")
    if not lanczos[0]:
        _fill_lanczos()
    with nogil:
        _resample(&samples[0, 0], samples.shape[0], samples.shape[1], &out[0, 0], out.shape[0])


cdef inline int16_t _sample(double value) noexcept nogil:
    return <int16_t>rint(min(value, 32767.0)) if value > -32768 else -32768


cdef void _fill_lanczos() noexcept:
    cdef double angle, lobe, window, cosine
    cdef int k
    lanczos[0] = 1.0
    for k in range(1, LOBES * STEPS):
        angle = M_PI * k / <double>STEPS
        sincos_radians(angle, &lobe, &cosine)
        sincos_radians(angle / <double>LOBES, &window, &cosine)
        lanczos[k] = lobe * window * <double>LOBES / (angle * angle)


cdef void _resample(const int16_t* samples, Py_ssize_t frames, Py_ssize_t columns, int16_t* out,
                    Py_ssize_t length) noexcept nogil:
    cdef double step = <double>frames / length, reach = <double>LOBES * max(step, 1.0), at
    cdef double density = <double>(LOBES * STEPS) / reach * 4294967296.0
    cdef int64_t place, stride = <int64_t>density  # in the table, with 32 bits of fraction
    cdef float weight, total, left, right
    cdef bint loops = is_seamless(samples, frames, columns)
    cdef Py_ssize_t i, near, frame, first
    for i in range(length):
        at, total, left, right = i * step, 0.0, 0.0, 0.0
        first = <Py_ssize_t>(at - reach) + (at >= reach)
        place = <int64_t>((first - at) * density)
        for near in range(first, <Py_ssize_t>(at + reach) + 1):
            weight, frame = lanczos[(llabs(place) + (<int64_t>1 << 31)) >> 32], near
            if <size_t>frame >= <size_t>frames:
                frame = (frame % frames + frames) % frames if loops else 0 if frame < 0 else frames - 1
            place += stride
            total += weight
            left += weight * samples[frame * columns]
            right += weight * samples[frame * columns + columns - 1]
        out[i * columns], out[i * columns + columns - 1] = _sample(left / total), _sample(right / total)
