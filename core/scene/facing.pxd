"""What turns to the camera, or changes with the side that it is seen from."""
from libc.math cimport floor

from pyengine.core.base.elementary cimport atan2_degrees
from pyengine.core.base.linear cimport Affine, V3, cross, dot, norm, scaled, unit, v3


cdef inline void face_camera(Affine* to_view, V3 sight, bint upright) noexcept nogil:
    """Turns +z to the camera, and keeps the scale."""
    cdef V3 up = unit(to_view.y) if upright else v3(0.0, 1.0, 0.0)
    cdef V3 right = unit(cross(up, sight)) if upright else v3(1.0, 0.0, 0.0)
    to_view.x, to_view.y = scaled(right, norm(to_view.x)), scaled(up, norm(to_view.y))
    to_view.z = scaled(cross(up, right), norm(to_view.z))


cdef inline int side_seen(const Affine* to_view, V3 sight, int sides) noexcept nogil:
    """Side k is at the yaw 360 k / sides from +z."""
    cdef double yaw = atan2_degrees(-dot(unit(to_view.x), sight), -dot(unit(to_view.z), sight))
    return <int>floor((yaw / 360.0 + 1.0) * sides + 0.5) % sides if yaw >= -180.0 else 0
