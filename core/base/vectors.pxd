cimport cython
from libc.math cimport isfinite

from pyengine.core.base.linear cimport V3


@cython.final
cdef class Vec2:
    cdef V3 v  # z is 0


@cython.final
cdef class Vec3:
    cdef V3 v


cdef Vec2 new_vec2(V3 v)
cdef Vec3 new_vec3(V3 v)
cdef int read_vec2(object value, str name, V3* out) except -1
cdef int read_vec3(object value, str name, V3* out) except -1
cdef int read_scale(object value, V3* out) except -1
cdef int refuse_number(double value, str name) except -1


cdef inline double finite(double value, str name) except? -1.0:
    if not isfinite(value):
        refuse_number(value, name)
    return value


cdef inline V3 vec3_of(object value, str name) except *:
    cdef V3 v
    read_vec3(value, name, &v)
    return v


cdef inline V3 vec2_of(object value, str name) except *:
    cdef V3 v
    read_vec2(value, name, &v)
    return v
