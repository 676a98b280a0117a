"""What turns to the camera, or changes with the side that it is seen from."""
from libc.math cimport M_PI, fabs

from pyengine.core.base.linear cimport Affine, V3, cross, dot, norm, scaled, unit, v3


cdef inline void face_camera(Affine* to_view, V3 sight, bint upright) noexcept nogil:
    """Turns +z to the camera, and keeps the scale."""
    cdef V3 up = unit(to_view.y) if upright else v3(0.0, 1.0, 0.0)
    cdef V3 right = unit(cross(up, sight)) if upright else v3(1.0, 0.0, 0.0)
    to_view.x, to_view.y = scaled(right, norm(to_view.x)), scaled(up, norm(to_view.y))
    to_view.z = scaled(cross(up, right), norm(to_view.z))


cdef inline double _rough_turns(double y, double x) noexcept nogil:
    """atan2 as a share of a turn, from 0 to 1, to a thousandth of a degree (Abramowitz and Stegun, 4.4.47)."""
    cdef bint steep = fabs(y) > fabs(x)
    cdef double r = fabs(x / y if steep else y / x), s = r * r
    r *= (0.9998660 + s * (-0.3302995 + s * (0.1801410 + s * (-0.0851330 + s * 0.0208351)))) * (0.5 / M_PI)
    r = 0.25 - r if steep else r
    r = 0.5 - r if x < 0.0 else r
    return 1.0 - r if y < 0.0 else r


cdef inline int side_seen(const Affine* to_view, V3 sight, int sides) noexcept nogil:
    """Side k is at the yaw 360 k / sides from +z."""
    cdef double turns = _rough_turns(-dot(to_view.x, sight) * norm(to_view.z), -dot(to_view.z, sight) * norm(to_view.x))
    cdef int side = <int>(turns * sides + 0.5) if turns >= 0.0 else 0
    return side if side < sides else 0
