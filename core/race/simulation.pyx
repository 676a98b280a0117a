"""Steps a whole race in one call: drivers, vehicles, rules, ghosts, props and the camera.

Only arcade.pxi, clinging.pxi and simulated.pxi know how a car moves.
The rest reads a car's Motion and writes its Controls.
"""
cimport cython
from libc.math cimport INFINITY, M_PI, ceil, copysign, fabs, floor, sqrt
from libc.stdint cimport uint8_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memcmp, memcpy, memset

from pyengine.core.base.elementary cimport atan2_degrees, atan2_radians, exponential, floored, sincos_degrees
from pyengine.core.base.linear cimport (Affine, Pose, Q, V3, add, dot, lerp, norm, q_about, q_angles, q_from_angles,
                                        q_from_axes, q_looking, q_slerp, q_times, scaled, sub, turn, turn_back, turning,
                                        unit, v3)
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.vectors cimport Vec2, new_vec3, vec3_of
from pyengine.core.race.car_dynamics cimport Pedals, Wheels
from pyengine.core.road.frames cimport Place, between, frame_at, leap_over, point_of, project, reach_at
from pyengine.core.road.road cimport (CARRIED, FORK, GAP, HELD, OPEN_LEFT, OPEN_RIGHT, Patch, Road, Sections,
                                      index_within, level)
from pyengine.core.scene.nodes cimport JUMPED, Node, Record

from pyengine.errors import BadValueError

include "plan.pxi"
include "course.pxi"
include "obstacles.pxi"
include "cars.pxi"
include "charts.pxi"
include "placing.pxi"
include "arcade.pxi"
include "clinging.pxi"
include "simulated.pxi"
include "pad.pxi"
include "lanes.pxi"
include "routes.pxi"
include "drivers.pxi"
include "rules.pxi"
include "ghosts.pxi"
include "props.pxi"
include "cameras.pxi"
include "racer.pxi"
include "operator.pxi"
include "tick.pxi"
