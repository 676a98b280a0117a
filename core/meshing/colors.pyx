"""Work on many RGBA colours at once, be they a mesh's or an image's."""
from libc.math cimport rint
from libc.stdint cimport uint8_t

from pyengine.core.base.arrays import zeros
from pyengine.errors import BadValueError


def shares_as_bytes(shares):
    cdef const float[::1] singles = shares if shares.dtype == "float32" else None
    cdef const double[::1] doubles = shares if singles is None else None
    result = zeros("uint8", len(shares))
    cdef uint8_t[::1] out = result
    cdef double value
    cdef Py_ssize_t i
    for i in range(out.shape[0]):
        value = 255.0 * doubles[i] if singles is None else <float>(<float>255 * singles[i])
        out[i] = <uint8_t>rint(min(value, 255.0)) if value > 0.0 else 0
    return result


def tinted(const uint8_t[:, ::1] colors not None, tint):
    if colors.shape[1] != 4:
        raise BadValueError("the colours must be RGBA")
    cdef uint8_t[4] by = tint
    result = zeros("uint8", colors.shape[0], 4)
    cdef uint8_t[:, ::1] out = result
    cdef Py_ssize_t i, k
    for i in range(colors.shape[0]):
        for k in range(4):
            out[i, k] = (colors[i, k] * by[k] + 127) // 255
    return result
