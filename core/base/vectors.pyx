# cython: binding=False, always_allow_keywords=False, boundscheck=True, wraparound=True
"""Immutable 2D and 3D vectors. They are always finite, so whatever takes one need not check."""
cimport cython
from cpython.float cimport PyFloat_AsDouble, PyFloat_CheckExact
from cpython.long cimport PyLong_AsLongAndOverflow, PyLong_CheckExact
from cpython.object cimport PyObject
from cpython.tuple cimport PyTuple_GetItem, PyTuple_Size
from libc.math cimport isfinite

from pyengine.core.base.linear cimport V3, add, angle_between, cross, dot, lerp, norm, scaled, sub, unit, v3

from pyengine.errors import BadValueError


cdef int refuse_number(double value, str name) except -1:
    raise BadValueError(f"{name} must be a finite number, got {value}")


cdef inline V3 _checked(V3 v, str name) except *:
    if not (isfinite(v.x) and isfinite(v.y) and isfinite(v.z)):
        refuse_number(v.x + v.y + v.z, f"each part of {name}")
    return v


cdef Vec2 new_vec2(V3 v):
    cdef Vec2 made = Vec2.__new__(Vec2)
    made.v = _checked(v3(v.x, v.y, 0.0), "a vector")
    return made


cdef Vec3 new_vec3(V3 v):
    cdef Vec3 made = Vec3.__new__(Vec3)
    made.v = _checked(v, "a vector")
    return made


cdef inline bint _read_plain(PyObject* value, double* out) noexcept:
    """A float or a small int. Reading those can neither fail nor run a script's code."""
    cdef int overflow = 0
    if PyFloat_CheckExact(<object>value):
        out[0] = PyFloat_AsDouble(<object>value)
    elif PyLong_CheckExact(<object>value):
        out[0] = PyLong_AsLongAndOverflow(<object>value, &overflow)
    else:
        return False
    return not overflow


cdef inline bint _read_plain_tuple(object value, int size, double* out) noexcept:
    cdef int k
    if type(value) is not tuple or PyTuple_Size(value) != size:
        return False
    for k in range(size):
        if not _read_plain(PyTuple_GetItem(value, k), &out[k]):
            return False
    return True


cdef int _read_sequence(object value, int size, str name, V3* out) except -1:
    cdef V3 v = v3(0.0, 0.0, 0.0)
    if _read_plain_tuple(value, size, &v.x):
        out[0] = _checked(v, name)
        return 0
    try:
        count = len(value)
        if count == size:
            v = v3(value[0], value[1], value[2] if size == 3 else 0.0)
    except (TypeError, LookupError):
        raise TypeError(f"{name} must be {size} numbers, got {value!r}") from None
    if count != size:
        raise BadValueError(f"{name} must be {size} numbers, got {count}")
    out[0] = _checked(v, name)
    return 0


cdef int read_vec2(object value, str name, V3* out) except -1:
    if type(value) is Vec2:
        out[0] = (<Vec2>value).v
        return 0
    return _read_sequence(value, 2, name, out)


cdef int read_vec3(object value, str name, V3* out) except -1:
    if type(value) is Vec3:
        out[0] = (<Vec3>value).v
        return 0
    return _read_sequence(value, 3, name, out)


cdef int read_scale(object value, V3* out) except -1:
    """One number for all three axes, or one for each."""
    if type(value) is not float and type(value) is not int and hasattr(value, "__len__"):
        return read_vec3(value, "scale", out)
    cdef double factor = finite(value, "scale")
    out[0] = v3(factor, factor, factor)
    return 0


cdef V3 _divided(V3 v, double divisor) except *:
    if divisor == 0.0:
        raise ZeroDivisionError("a vector cannot be divided by zero")
    return v3(v.x / divisor, v.y / divisor, v.z / divisor)


cdef object _equals(tuple parts, object other):
    if isinstance(other, (Vec2, Vec3, tuple)):
        return parts == tuple(other)
    return NotImplemented


def as_vec2(value, str name, /):
    return value if type(value) is Vec2 else new_vec2(vec2_of(value, name))


def as_vec3(value, str name, /):
    return value if type(value) is Vec3 else new_vec3(vec3_of(value, name))


@cython.final
cdef class Vec2:
    def __init__(self, double x=0.0, double y=0.0):
        self.v = _checked(v3(x, y, 0.0), "a vector")

    @property
    def x(self):
        return self.v.x

    @property
    def y(self):
        return self.v.y

    @property
    def length(self):
        return norm(self.v)

    def normalized(self):
        return new_vec2(unit(self.v))

    def dot(self, other):
        return dot(self.v, vec2_of(other, "other"))

    def cross(self, other):
        return cross(self.v, vec2_of(other, "other")).z

    def distance(self, other):
        return norm(sub(self.v, vec2_of(other, "other")))

    def angle_between(self, other):
        return angle_between(self.v, vec2_of(other, "other"))

    def lerp(self, other, double t):
        return new_vec2(lerp(self.v, vec2_of(other, "other"), t))

    def __add__(self, other):
        return new_vec2(add(self.v, vec2_of(other, "the other vector")))

    def __radd__(self, other):
        return self + other

    def __sub__(self, other):
        return new_vec2(sub(self.v, vec2_of(other, "the other vector")))

    def __rsub__(self, other):
        return -self + other

    def __mul__(self, double factor):
        return new_vec2(scaled(self.v, factor))

    def __rmul__(self, double factor):
        return new_vec2(scaled(self.v, factor))

    def __truediv__(self, double divisor):
        return new_vec2(_divided(self.v, divisor))

    def __neg__(self):
        return new_vec2(sub(v3(0.0, 0.0, 0.0), self.v))

    def __len__(self):
        return 2

    def __getitem__(self, index):
        return (self.v.x, self.v.y)[index]

    def __iter__(self):
        return iter((self.v.x, self.v.y))

    def __eq__(self, other):
        return _equals(tuple(self), other)

    def __hash__(self):
        return hash(tuple(self))

    def __reduce__(self):
        return Vec2, tuple(self)

    def __repr__(self):
        return f"Vec2{tuple(self)}"


@cython.final
cdef class Vec3:
    def __init__(self, double x=0.0, double y=0.0, double z=0.0):
        self.v = _checked(v3(x, y, z), "a vector")

    @property
    def x(self):
        return self.v.x

    @property
    def y(self):
        return self.v.y

    @property
    def z(self):
        return self.v.z

    @property
    def length(self):
        return norm(self.v)

    def normalized(self):
        return new_vec3(unit(self.v))

    def dot(self, other):
        return dot(self.v, vec3_of(other, "other"))

    def cross(self, other):
        return new_vec3(cross(self.v, vec3_of(other, "other")))

    def distance(self, other):
        return norm(sub(self.v, vec3_of(other, "other")))

    def angle_between(self, other):
        return angle_between(self.v, vec3_of(other, "other"))

    def lerp(self, other, double t):
        return new_vec3(lerp(self.v, vec3_of(other, "other"), t))

    def __add__(self, other):
        return new_vec3(add(self.v, vec3_of(other, "the other vector")))

    def __radd__(self, other):
        return self + other

    def __sub__(self, other):
        return new_vec3(sub(self.v, vec3_of(other, "the other vector")))

    def __rsub__(self, other):
        return -self + other

    def __mul__(self, double factor):
        return new_vec3(scaled(self.v, factor))

    def __rmul__(self, double factor):
        return new_vec3(scaled(self.v, factor))

    def __truediv__(self, double divisor):
        return new_vec3(_divided(self.v, divisor))

    def __neg__(self):
        return new_vec3(sub(v3(0.0, 0.0, 0.0), self.v))

    def __len__(self):
        return 3

    def __getitem__(self, index):
        return (self.v.x, self.v.y, self.v.z)[index]

    def __iter__(self):
        return iter((self.v.x, self.v.y, self.v.z))

    def __eq__(self, other):
        return _equals(tuple(self), other)

    def __hash__(self):
        return hash(tuple(self))

    def __reduce__(self):
        return Vec3, tuple(self)

    def __repr__(self):
        return f"Vec3{tuple(self)}"
