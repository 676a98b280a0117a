"""Keeps objects and a physics engine in step: poses, sleep, distance, touches and cars.

The engine is any `pyengine.physics.engine.Engine`. A tick calls it only for the bodies that move.
"""
cimport cython
from libc.math cimport copysign, fabs, isfinite
from libc.stdlib cimport free
from libc.string cimport memcmp

from pyengine.core.base.elementary cimport atan2_radians
from pyengine.core.base.linear cimport (Affine, Pose, Q, V3, absolute, add, apply, cross, dot, largest, lerp, lower,
                                        moved_box, no_turn, norm, posed, q_angles, q_inverse, q_slerp, q_times, q_unit,
                                        scaled, sub, turn, turning, unapply, unit, upper, v3)
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.vectors cimport Vec3, new_vec3, vec3_of
from pyengine.core.collision.colliders cimport AWAY, CHARACTER, DYNAMIC, STATIC, TRIGGER, Collider, can_meet
from pyengine.core.collision.convex cimport Convex, extent, furthest, overlap, times
from pyengine.core.collision.shapes cimport Shape
from pyengine.core.collision.triggers cimport Detector, Touches
from pyengine.core.race.car_dynamics cimport WHEELS, Footing, Wheels
from pyengine.core.scene.nodes cimport NOBODY, Node, Record

include "solid.pxi"
include "impacts.pxi"
include "driving.pxi"
include "seams.pxi"
include "space.pxi"
