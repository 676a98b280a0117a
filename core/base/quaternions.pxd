cimport cython

from pyengine.core.base.linear cimport Q


@cython.final
cdef class Quat:
    cdef Q q


cdef Quat new_quat(Q q)
