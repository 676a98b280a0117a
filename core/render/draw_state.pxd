cimport cython

from pyengine.core.base.linear cimport Box
from pyengine.core.render.drawing cimport DrawStateData
from pyengine.core.render.geometry cimport Geometry

ctypedef struct Detail:
    const DrawStateData** states
    int count
    bint sides  # only the state for the camera's side is drawn
    double limit  # the greatest distance at which this level is

ctypedef struct DrawableData:
    Detail* levels
    int count
    Box bounds  # of every level, however it is turned to the camera
    bint backdrop


@cython.final
cdef class DrawState:
    cdef DrawStateData data
    cdef readonly Geometry geometry
    cdef DrawState then


@cython.final
cdef class Drawable:
    cdef DrawableData data
    cdef const DrawStateData** states
    cdef list kept
