"""Immutable 3x3 and 4x4 matrices that act on columns: in `a @ b`, b happens first."""
cimport cython
from libc.math cimport fabs, isfinite

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport Affine, V3, turning, v3
from pyengine.core.base.quaternions cimport Quat
from pyengine.core.base.vectors cimport finite, new_vec2, new_vec3, read_scale, vec2_of, vec3_of

from pyengine.errors import BadValueError


cdef bint _invert(double[4][4] m, double[4][4] inverse, int size) noexcept nogil:
    """Gauss-Jordan with row pivoting. Destroys `m`; `inverse` starts as the identity."""
    cdef int column, row, best, k
    cdef double factor
    for column in range(size):
        best = column
        for row in range(column + 1, size):
            if fabs(m[row][column]) > fabs(m[best][column]):
                best = row
        factor = m[best][column]
        for k in range(size):
            m[best][k], m[column][k] = m[column][k], m[best][k] / factor
            inverse[best][k], inverse[column][k] = inverse[column][k], inverse[best][k] / factor
            if not isfinite(inverse[column][k]):
                return False
        for row in range(size):
            if row != column:
                factor = m[row][column]
                for k in range(size):
                    m[row][k] -= factor * m[column][k]
                    inverse[row][k] -= factor * inverse[column][k]
    return True


cdef class Matrix:
    def __cinit__(self):
        cdef int i
        for i in range(4):
            self.m[i][i] = 1.0

    def __init__(self, rows=None):
        cdef int i, k
        if rows is None:
            return
        if len(rows) != self.size or any([len(row) != self.size for row in rows]):
            raise BadValueError(f"{type(self).__name__} needs {self.size} rows of {self.size} numbers")
        for i in range(self.size):
            for k in range(self.size):
                self.m[i][k] = finite(rows[i][k], "each entry of a matrix")

    cdef Matrix _blank(self):
        return Mat3.__new__(Mat3) if self.size == 3 else Mat4.__new__(Mat4)

    cdef void _times(self, const double* column, double* out) noexcept nogil:
        cdef int i, k
        for i in range(self.size):
            out[i] = 0.0
            for k in range(self.size):
                out[i] += self.m[i][k] * column[k]

    @property
    def rows(self):
        cdef int i, k
        return tuple([tuple([self.m[i][k] for k in range(self.size)]) for i in range(self.size)])

    def transposed(self):
        return type(self)(list(zip(*self.rows)))

    def inverse(self):
        cdef double work[4][4]
        cdef Matrix result = self._blank()
        work[:] = self.m
        if not _invert(work, result.m, self.size):
            raise BadValueError("this matrix has no inverse: it flattens space, as a scale of 0 does")
        return result

    def __matmul__(self, other):
        cdef double column[4]
        cdef double out[4]
        cdef Matrix result
        cdef V3 v
        cdef int i, k
        if isinstance(other, Matrix):
            if type(other) is not type(self):
                return NotImplemented
            result = self._blank()
            for k in range(self.size):
                for i in range(self.size):
                    column[i] = (<Matrix>other).m[i][k]
                self._times(column, out)
                for i in range(self.size):
                    result.m[i][k] = finite(out[i], "each entry of a matrix")
            return result
        out[:] = [0.0, 0.0, 0.0, 1.0]
        if self.size == 3 and len(other) == 2:
            v = vec2_of(other, "the point")
            column[:] = [v.x, v.y, 1.0, 0.0]
            self._times(column, out)
            return new_vec2(v3(out[0] / out[2], out[1] / out[2], 0.0))
        v = vec3_of(other, "the point")
        column[:] = [v.x, v.y, v.z, 1.0]
        self._times(column, out)
        return new_vec3(v3(out[0] / out[3], out[1] / out[3], out[2] / out[3]))

    def __array__(self, dtype=None, copy=None):
        import numpy

        return numpy.array(self.rows, dtype)

    def __eq__(self, other):
        return self.rows == other.rows if isinstance(other, Matrix) else NotImplemented

    def __hash__(self):
        return hash(self.rows)

    def __reduce__(self):
        return type(self), (self.rows,)

    def __repr__(self):
        return f"{type(self).__name__}({self.rows})"


@cython.final
cdef class Mat3(Matrix):
    def __cinit__(self):
        self.size = 3

    @staticmethod
    def translate(offset):
        cdef V3 v = vec2_of(offset, "offset")
        cdef Mat3 made = Mat3.__new__(Mat3)
        made.m[0][2], made.m[1][2] = v.x, v.y
        return made

    @staticmethod
    def rotate(double angle):
        cdef double sine, cosine
        cdef Mat3 made = Mat3.__new__(Mat3)
        sincos_degrees(finite(angle, "angle"), &sine, &cosine)
        made.m[0][0], made.m[0][1], made.m[1][0], made.m[1][1] = cosine, 0.0 - sine, sine, cosine
        return made

    @staticmethod
    def scale(factors):
        cdef V3 v = vec2_of(factors if hasattr(factors, "__len__") else (factors, factors), "scale")
        cdef Mat3 made = Mat3.__new__(Mat3)
        made.m[0][0], made.m[1][1] = v.x, v.y
        return made


@cython.final
cdef class Mat4(Matrix):
    def __cinit__(self):
        self.size = 4

    @staticmethod
    def translate(offset):
        cdef V3 v = vec3_of(offset, "offset")
        cdef Mat4 made = Mat4.__new__(Mat4)
        made.m[0][3], made.m[1][3], made.m[2][3] = v.x, v.y, v.z
        return made

    @staticmethod
    def rotate(Quat rotation not None):
        cdef Affine affine = turning(rotation.q)
        return new_mat4(&affine)

    @staticmethod
    def scale(factors):
        cdef V3 v
        cdef Mat4 made = Mat4.__new__(Mat4)
        read_scale(factors, &v)
        made.m[0][0], made.m[1][1], made.m[2][2] = v.x, v.y, v.z
        return made


cdef Mat4 new_mat4(const Affine* affine):
    cdef Mat4 made = Mat4.__new__(Mat4)
    cdef const V3* columns = &affine.x
    cdef int row, k
    for k in range(4):
        for row in range(3):
            made.m[row][k] = finite((&columns[k].x)[row], "each entry of a matrix")
    return made
