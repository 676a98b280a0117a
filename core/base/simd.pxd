from pyengine.core.base.dispatch cimport Kernels


cdef const Kernels* active_kernels() noexcept nogil
