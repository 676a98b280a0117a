cimport cython

from pyengine.core.render.drawing cimport MeshData


@cython.final
cdef class Geometry:
    cdef MeshData data
    cdef readonly object columns, corners, clusters, sources
    cdef object _boxes
