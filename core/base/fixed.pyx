"""16.16 numbers, vectors and matrices, for scripts. q16.pxd states the rounding."""
cimport cython
from libc.stdint cimport INT32_MAX, INT32_MIN, int32_t, int64_t

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.matrices cimport Mat4
from pyengine.core.base.q16 cimport HALF, ONE, dot3, from_double, saturate
from pyengine.core.base.vectors cimport finite
from pyengine.core.render.gte cimport Gte, gte_transform

from math import isqrt
from numbers import Real

from pyengine.errors import BadValueError

cdef enum:
    STEPS_PER_DEGREE = 4
    STEPS = 360 * STEPS_PER_DEGREE

cdef int32_t _sines[STEPS + 1]  # in 2.30, so that the interpolated result is rounded only once


cdef void _fill_sines() noexcept:
    cdef double sine, cosine
    cdef int step
    for step in range(STEPS + 1):
        sincos_degrees(<double>step / STEPS_PER_DEGREE, &sine, &cosine)
        _sines[step] = from_double(sine * (1 << 14))


_fill_sines()


cdef int32_t _table_sine(int64_t degrees) noexcept nogil:
    cdef int64_t at = (degrees % (360 * ONE) + 360 * ONE) % (360 * ONE) * STEPS_PER_DEGREE
    cdef int64_t before = _sines[at >> 16], after = _sines[(at >> 16) + 1]
    return <int32_t>((before * ONE + (after - before) * (at & 0xFFFF) + (1 << 29)) >> 30)


cdef int32_t _raw(value) except? -1:
    return (<Fixed>value).raw if type(value) is Fixed else from_double(finite(value, "a fixed-point value"))


cdef Fixed _fixed(int64_t raw):
    cdef Fixed made = Fixed.__new__(Fixed)
    made.raw = saturate(raw)
    return made


cdef inline int64_t _product(int32_t a, int32_t b) noexcept nogil:
    return (<int64_t>a * b + HALF) >> 16


cdef Fixed _quotient(int64_t a, int64_t b):
    if b == 0:
        raise ZeroDivisionError("fixed-point division by zero")
    if b < 0:
        a, b = -a, -b
    a, b = 2 * a * ONE + b, 2 * b
    return _fixed(a // b - (a % b < 0))  # C divides towards zero


@cython.final
@cython.total_ordering
cdef class Fixed:
    cdef readonly int32_t raw

    def __init__(self, value=0):
        self.raw = _raw(value)

    @staticmethod
    def from_raw(raw):
        if not INT32_MIN <= raw <= INT32_MAX:
            raise BadValueError(f"raw must fit 32 signed bits, got {raw}")
        return _fixed(raw)

    def __add__(self, other):
        return _fixed(<int64_t>self.raw + _raw(other))

    def __radd__(self, other):
        return self + other

    def __sub__(self, other):
        return _fixed(<int64_t>self.raw - _raw(other))

    def __rsub__(self, other):
        return _fixed(<int64_t>_raw(other) - self.raw)

    def __mul__(self, other):
        return _fixed(_product(self.raw, _raw(other)))

    def __rmul__(self, other):
        return self * other

    def __truediv__(self, other):
        return _quotient(self.raw, _raw(other))

    def __rtruediv__(self, other):
        return _quotient(_raw(other), self.raw)

    def __neg__(self):
        return _fixed(-<int64_t>self.raw)

    def __abs__(self):
        return -self if self.raw < 0 else self

    def __bool__(self):
        return self.raw != 0

    def __float__(self):
        return <double>self.raw / ONE

    def __eq__(self, other):
        return float(self) == float(other) if isinstance(other, (Fixed, Real)) else NotImplemented

    def __lt__(self, other):
        return float(self) < float(other) if isinstance(other, (Fixed, Real)) else NotImplemented

    def __hash__(self):
        return hash(float(self))

    def __reduce__(self):
        return Fixed, (float(self),)

    def __repr__(self):
        return f"Fixed({float(self)})"


def sin_degrees(angle):
    return _fixed(_table_sine(_raw(angle)))


def cos_degrees(angle):
    return _fixed(_table_sine(<int64_t>_raw(angle) + 90 * ONE))


cdef FixedVec3 _vector(int64_t x, int64_t y, int64_t z):
    cdef FixedVec3 made = FixedVec3.__new__(FixedVec3)
    made.v[:] = [saturate(x), saturate(y), saturate(z)]
    return made


cdef inline int64_t _difference_of_products(int32_t a, int32_t b, int32_t c, int32_t d) noexcept nogil:
    return (<int64_t>a * b - <int64_t>c * d + HALF) >> 16


@cython.final
cdef class FixedVec3:
    cdef int32_t v[3]

    def __init__(self, x=0, y=0, z=0):
        self.v[:] = [_raw(x), _raw(y), _raw(z)]

    @property
    def raw(self):
        return self.v[0], self.v[1], self.v[2]

    @property
    def x(self):
        return _fixed(self.v[0])

    @property
    def y(self):
        return _fixed(self.v[1])

    @property
    def z(self):
        return _fixed(self.v[2])

    @property
    def length(self):
        return _fixed((isqrt(4 * sum([part * part for part in self.raw])) + 1) // 2)

    def dot(self, FixedVec3 other not None):
        return _fixed(dot3(self.v, other.v[0], other.v[1], other.v[2]))

    def cross(self, FixedVec3 other not None):
        return _vector(_difference_of_products(self.v[1], other.v[2], self.v[2], other.v[1]),
                       _difference_of_products(self.v[2], other.v[0], self.v[0], other.v[2]),
                       _difference_of_products(self.v[0], other.v[1], self.v[1], other.v[0]))

    def __add__(self, FixedVec3 other not None):
        return _vector(<int64_t>self.v[0] + other.v[0], <int64_t>self.v[1] + other.v[1],
                       <int64_t>self.v[2] + other.v[2])

    def __sub__(self, FixedVec3 other not None):
        return _vector(<int64_t>self.v[0] - other.v[0], <int64_t>self.v[1] - other.v[1],
                       <int64_t>self.v[2] - other.v[2])

    def __mul__(self, factor):
        cdef int32_t k = _raw(factor)
        return _vector(_product(self.v[0], k), _product(self.v[1], k), _product(self.v[2], k))

    def __iter__(self):
        return iter((self.x, self.y, self.z))

    def __eq__(self, other):
        return self.raw == other.raw if type(other) is FixedVec3 else NotImplemented

    def __hash__(self):
        return hash(self.raw)

    def __repr__(self):
        return f"FixedVec3{tuple(map(float, self))}"


cdef void _transform(const int32_t* m, const int32_t* points, Py_ssize_t count, int32_t* out) noexcept nogil:
    cdef Py_ssize_t i
    cdef int32_t x, y, z
    for i in range(count):
        x, y, z = points[3 * i], points[3 * i + 1], points[3 * i + 2]
        out[3 * i] = saturate(dot3(m, x, y, z) + m[3])
        out[3 * i + 1] = saturate(dot3(m + 4, x, y, z) + m[7])
        out[3 * i + 2] = saturate(dot3(m + 8, x, y, z) + m[11])


@cython.final
cdef class FixedMat4:
    cdef int32_t m[12]  # the top three rows

    def __init__(self, Mat4 matrix not None):
        cdef int i
        if matrix.rows[3] != (0.0, 0.0, 0.0, 1.0):
            raise BadValueError("a fixed-point matrix must be affine: its last row is (0, 0, 0, 1)")
        for i in range(12):
            self.m[i] = from_double(matrix.m[i // 4][i % 4])

    @property
    def raw(self):
        entries = tuple(self.m)
        return entries[:4], entries[4:8], entries[8:]

    def __matmul__(self, other):
        cdef FixedVec3 point
        cdef FixedMat4 product
        cdef const int32_t* inner
        cdef int row, column
        if type(other) is FixedVec3:
            point = FixedVec3.__new__(FixedVec3)
            _transform(self.m, (<FixedVec3>other).v, 1, point.v)
            return point
        if type(other) is not FixedMat4:
            return NotImplemented
        product, inner = FixedMat4.__new__(FixedMat4), (<FixedMat4>other).m
        for row in range(0, 12, 4):
            for column in range(4):
                product.m[row + column] = saturate(
                    dot3(self.m + row, inner[column], inner[column + 4], inner[column + 8])
                    + (self.m[row + 3] if column == 3 else 0))
        return product


def transform_into(FixedMat4 matrix not None, const int32_t[:, ::1] points not None,
                   int32_t[:, ::1] out not None):
    if points.shape[1] != 3 or out.shape[1] != 3 or out.shape[0] != points.shape[0]:
        raise BadValueError("the points and the result must both have the shape (n, 3)")
    if points.shape[0]:
        with nogil:
            _transform(matrix.m, &points[0, 0], points.shape[0], &out[0, 0])


def gte_project_into(const int32_t[:, ::1] vertices not None, Gte gte, int32_t[:, ::1] out not None):
    cdef Py_ssize_t i
    if vertices.shape[1] != 3 or out.shape[1] != 3 or out.shape[0] != vertices.shape[0] or not 0 <= gte.h <= 65535:
        raise BadValueError("the vertices and the result must both have the shape (n, 3), and h 16 bits")
    with nogil:
        for i in range(vertices.shape[0]):
            gte_transform(&gte, &vertices[i, 0], &out[i, 0])


def quantize_into(const double[::1] values not None, int32_t[::1] out not None):
    cdef Py_ssize_t i
    if out.shape[0] != values.shape[0]:
        raise BadValueError(f"out needs {values.shape[0]} slots, got {out.shape[0]}")
    with nogil:
        for i in range(values.shape[0]):
            out[i] = from_double(values[i])
