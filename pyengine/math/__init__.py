"""Vectors, rotations, matrices, and helpers for moving things about.

Angles are in degrees, except in `sin`, `cos` and `atan2`, which stand in for the standard library's and
take radians. Unlike those, everything here gives the same bits on every CPU.
"""

from pyengine.core.base.matrices import Mat3, Mat4
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.scalars import atan2, cos, exp, sin
from pyengine.core.base.vectors import Vec2, Vec3
from pyengine.math import fixed
from pyengine.math.collision import in_field_of_view, ray_plane, reflect, slide, sphere_box, sphere_sphere
from pyengine.math.steering import (
    angle_difference,
    angle_to,
    clamp,
    direction_to,
    integrate,
    limit_length,
    move_towards,
    seek,
    smooth_follow,
    smooth_follow_angle,
)

__all__ = [
    "Mat3",
    "Mat4",
    "Quat",
    "Vec2",
    "Vec3",
    "angle_difference",
    "angle_to",
    "atan2",
    "clamp",
    "cos",
    "direction_to",
    "exp",
    "fixed",
    "in_field_of_view",
    "integrate",
    "limit_length",
    "move_towards",
    "ray_plane",
    "reflect",
    "seek",
    "sin",
    "slide",
    "smooth_follow",
    "smooth_follow_angle",
    "sphere_box",
    "sphere_sphere",
]
