"""Immutable rotations. They always have length one."""
cimport cython
from libc.math cimport fabs

from pyengine.core.base.elementary cimport atan2_degrees
from pyengine.core.base.linear cimport (Affine, Q, V3, largest, no_turn, norm, q_about, q_angles, q_from_angles,
                                        q_inverse, q_looking, q_slerp, q_times, q_unit, turn, turning, unit, v3)
from pyengine.core.base.vectors cimport finite, new_vec3, vec3_of

from pyengine.errors import BadValueError


cdef Quat new_quat(Q q):
    cdef Quat made = Quat.__new__(Quat)
    made.q = q
    return made


@cython.final
cdef class Quat:
    def __cinit__(self):
        self.q = no_turn()

    def __init__(self, double x=0.0, double y=0.0, double z=0.0, double w=1.0):
        cdef double size = max(largest(vec3_of((x, y, z), "a quaternion")), fabs(finite(w, "w")))
        if size == 0.0:
            raise BadValueError("a quaternion of zeros is not a rotation; Quat() is no turn")
        if fabs(x * x + y * y + z * z + w * w - 1.0) < 1e-14:  # so that a copy has the same bits
            self.q = Q(x, y, z, w)
        else:
            self.q = q_unit(Q(x / size, y / size, z / size, w / size))

    @staticmethod
    def from_axis_angle(axis, double angle):
        cdef V3 direction = unit(vec3_of(axis, "axis"))
        finite(angle, "angle")
        return new_quat(q_about(direction, angle) if largest(direction) else no_turn())

    @staticmethod
    def from_angles(double yaw=0.0, double pitch=0.0, double roll=0.0):
        return new_quat(q_from_angles(v3(finite(pitch, "pitch"), finite(yaw, "yaw"), finite(roll, "roll"))))

    @staticmethod
    def look_at(direction, up=(0.0, 1.0, 0.0)):
        return new_quat(q_looking(vec3_of(direction, "direction"), vec3_of(up, "up")))

    @property
    def x(self):
        return self.q.x

    @property
    def y(self):
        return self.q.y

    @property
    def z(self):
        return self.q.z

    @property
    def w(self):
        return self.q.w

    def angles(self):
        cdef V3 angles = q_angles(self.q)
        return angles.y, angles.x, angles.z

    def axis_angle(self):
        cdef V3 axis = v3(self.q.x, self.q.y, self.q.z)
        cdef double angle = 2.0 * atan2_degrees(norm(axis), self.q.w)
        return new_vec3(unit(axis) if largest(axis) else v3(0.0, 1.0, 0.0)), angle

    def inverse(self):
        return new_quat(q_inverse(self.q))

    def slerp(self, Quat other not None, double t):
        finite(t * 360.0, "t")
        return new_quat(q_unit(q_slerp(self.q, other.q, t)))

    def __mul__(self, other):
        cdef Affine matrix
        if type(other) is Quat:
            return new_quat(q_unit(q_times(self.q, (<Quat>other).q)))
        matrix = turning(self.q)
        return new_vec3(turn(&matrix, vec3_of(other, "the vector")))

    def __iter__(self):
        return iter((self.q.x, self.q.y, self.q.z, self.q.w))

    def __eq__(self, other):
        return tuple(self) == tuple(other) if type(other) is Quat else NotImplemented

    def __hash__(self):
        return hash(tuple(self))

    def __reduce__(self):
        return Quat, tuple(self)

    def __repr__(self):
        return f"Quat{tuple(self)}"
