from pyengine.core.dispatch cimport Kernels


cdef const Kernels* active_kernels() noexcept nogil
