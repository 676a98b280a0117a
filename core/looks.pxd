cimport cython

from pyengine.core.drawing cimport LookData
from pyengine.core.geometry cimport Geometry
from pyengine.core.linear cimport Box

ctypedef struct ShapeData:
    const LookData** looks
    int count
    Box bounds


@cython.final
cdef class Look:
    cdef LookData data
    cdef readonly Geometry geometry


@cython.final
cdef class Shape:
    cdef ShapeData data
    cdef readonly tuple looks
