cimport cython

from pyengine.core.render.passes cimport Pass


@cython.final
cdef class Animators:
    cdef dict members  # as an ordered set
    cdef readonly long long skinned, morphed

    cdef int pose(self, double between, double clips_between) except -1
    cdef int deform_seen(self, Pass scene) except -1
