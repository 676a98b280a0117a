cimport cython
from libc.stdint cimport int32_t, uint32_t

from pyengine.core.render.draw_state cimport Drawable
from pyengine.core.render.drawing cimport Planes
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.box_index cimport BoxIndex


@cython.final
cdef class Instances:
    cdef public bint visible
    cdef public double draw_distance, order_bias
    cdef public uint32_t hidden
    cdef readonly bint static
    cdef readonly int owner  # negative, so that it is no object's slot
    cdef Drawable drawable
    cdef str name
    cdef list arrays  # as they were given
    cdef const float[:, ::1] positions
    cdef const float[::1] yaws, scales
    cdef float[:, ::1] before, between
    cdef int32_t[::1] group_survivors
    cdef BoxIndex groups
    cdef int count
    cdef double reach  # no part of a member is further from its position

    cdef int check(self) except -1
    cdef int remember(self) except -1
    cdef int collect(self, Pass scene, double between) except -1 nogil
    cdef int _group(self) except -1
    cdef int _collect_range(self, Pass scene, const Planes* planes, const float* xyz, int first,
                            int count) except -1 nogil
