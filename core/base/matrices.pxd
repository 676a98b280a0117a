cimport cython

from pyengine.core.base.linear cimport Affine


cdef class Matrix:
    cdef double m[4][4]
    cdef int size

    cdef Matrix _blank(self)
    cdef void _times(self, const double* column, double* out) noexcept nogil


@cython.final
cdef class Mat3(Matrix):
    pass


@cython.final
cdef class Mat4(Matrix):
    pass


cdef Mat4 new_mat4(const Affine* affine)
