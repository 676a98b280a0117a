from pyengine.core.base.linear cimport V3
from pyengine.core.scene.nodes cimport Node


cdef class Floors:
    cdef double under(self, Node owner, V3 point, V3* up) except? 0.0
