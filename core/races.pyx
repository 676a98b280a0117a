"""Steps a whole race in one call: drivers, vehicles, rules, ghosts, props and the camera.

Only arcade.pxi and simulated.pxi know how a car moves. The rest reads a car's Motion and writes its Controls.
"""
cimport cython
from libc.math cimport INFINITY, M_PI, ceil, copysign, fabs, floor, sqrt
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memset

from pyengine.core.elementary cimport atan2_degrees, atan2_radians, exponential, sincos_degrees
from pyengine.core.linear cimport (Affine, Pose, Q, V3, add, dot, lerp, norm, q_about, q_angles, q_from_angles,
                                   q_looking, q_slerp, q_times, scaled, sub, turn, turning, unit, v3)
from pyengine.core.memory cimport reserve
from pyengine.core.nodes cimport JUMPED, Node, Record
from pyengine.core.vectors cimport Vec2, new_vec3, vec3_of
from pyengine.core.wheels cimport Pedals, Wheels

from pyengine.errors import BadValueError

include "races/plan.pxi"
include "races/road.pxi"
include "races/obstacles.pxi"
include "races/cars.pxi"
include "races/placing.pxi"
include "races/arcade.pxi"
include "races/simulated.pxi"
include "races/pad.pxi"
include "races/lanes.pxi"
include "races/drivers.pxi"
include "races/rules.pxi"
include "races/ghosts.pxi"
include "races/props.pxi"
include "races/cameras.pxi"
include "races/racer.pxi"
include "races/simulation.pxi"
