cimport cython

from pyengine.core.render.drawing cimport Lamp
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.nodes cimport Node


@cython.final
cdef class LightSource:
    cdef Node node
    cdef Lamp lamp

    cdef int collect(self, Pass scene) except -1
