cimport cython
from libc.stdint cimport int32_t, uint64_t

from pyengine.core.base.dispatch cimport SwarmStep, Swarm
from pyengine.core.base.linear cimport Affine, V3
from pyengine.core.base.sorting cimport Keyed
from pyengine.core.render.draw_state cimport DrawState
from pyengine.core.render.drawing cimport Billboard
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.nodes cimport Node

ctypedef struct Style:
    double life, speed, cone, radius, inherit, drag, size, end_size, spin, end_spin
    double life_spread, speed_spread, gravity_spread, drag_spread, size_spread, color_spread, spin_spread
    double direction[3]
    double gravity[3]
    double color[4]
    double end_color[4]


@cython.final
cdef class ParticlePool:
    cdef public double rate
    cdef readonly int capacity
    cdef readonly object columns
    cdef Swarm swarm
    cdef Style style
    cdef SwarmStep motion
    cdef Node node
    cdef DrawState state
    cdef Affine cone_axes
    cdef V3 last_origin, drift  # where the emitter was, and its velocity
    cdef double dt, owed
    cdef double follows  # the share of the emitter's move that a particle has made in the tick of its birth
    cdef uint64_t random_state
    cdef int32_t tick, next_death
    cdef Keyed* keys
    cdef int key_room

    cdef double _random(self) noexcept nogil
    cdef V3 _random_direction(self, double lowest_cosine) noexcept nogil
    cdef int _life_ticks(self, int32_t seed) noexcept nogil
    cdef int _emit(self, const Affine* world, double wanted, V3 trail, V3 lead) noexcept nogil
    cdef void _lend_velocity(self, V3 velocity) noexcept nogil
    cdef void _billboard(self, int i, Pass scene, double between, Billboard* out) noexcept nogil
    cdef int step(self) except -1
    cdef int collect(self, Pass scene, double between) except -1
