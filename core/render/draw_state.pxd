cimport cython

from pyengine.core.base.linear cimport Box
from pyengine.core.render.drawing cimport LookData
from pyengine.core.render.geometry cimport Geometry

ctypedef struct Detail:
    const LookData** looks
    int count
    bint sides  # only the look for the camera's side is drawn
    double limit  # the greatest distance at which this level is

ctypedef struct ShapeData:
    Detail* levels
    int count
    Box bounds  # of every level, however it is turned to the camera
    bint backdrop


@cython.final
cdef class Look:
    cdef LookData data
    cdef readonly Geometry geometry
    cdef Look then


@cython.final
cdef class Shape:
    cdef ShapeData data
    cdef const LookData** looks
    cdef list kept
