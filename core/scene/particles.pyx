"""A fixed pool of particles.

A particle is a position, a velocity, the tick of its death and a seed. Its own life, weight, drag, size,
colour and spin are all derived from the seed, which keeps it at 32 bytes.
"""
cimport cython
from libc.math cimport INFINITY, ceil, floor, sqrt
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.stdlib cimport free

from pyengine.core.base.elementary cimport exponential, sincos_degrees
from pyengine.core.base.linear cimport Affine, V3, add, largest, q_looking, scaled, sub, turn, turning, unit, v3
from pyengine.core.base.memory cimport MOST_ITEMS, padded, reserve
from pyengine.core.base.simd cimport active_kernels
from pyengine.core.base.sorting cimport Keyed, depth_key, sort_keyed
from pyengine.core.render.draw_state cimport DrawState
from pyengine.core.render.drawing cimport BLEND_ALPHA, Billboard, Boxes, Planes
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.nodes cimport Node

from pyengine.core.base.arrays import aligned
from pyengine.errors import BadValueError

cdef enum:
    LONGEST_LIFE = 1 << 30  # ticks

cdef enum Trait:  # weight and drag, which the update needs, are the seed's two low bytes
    LIFE, SIZE, BRIGHTNESS, SPIN, ANGLE


cdef inline double _trait(int32_t seed, Trait trait) noexcept nogil:
    """From -1 to 1, and unrelated to the same seed's other traits."""
    cdef uint32_t bits = (<uint32_t>seed + <uint32_t>trait * 0x9E3779B9U) * 0x7FEB352DU
    bits = (bits ^ bits >> 15) * 0x846CA68BU
    return (bits ^ bits >> 16) * (2.0 / 4294967295.0) - 1.0


@cython.final
cdef class ParticlePool:
    def __cinit__(self, Node node not None, DrawState state not None, int capacity, double dt, uint64_t seed,
                  Style style):
        if not 0 < capacity <= MOST_ITEMS or state.geometry is not None:
            raise BadValueError("a pool needs a positive capacity and a state with no geometry")
        self.node, self.state, self.capacity, self.dt, self.style = node, state, capacity, dt, style
        self.random_state, self.last_origin = seed, node.world().origin
        self.cone_axes = turning(q_looking(v3(style.direction[0], style.direction[1], style.direction[2]),
                                           v3(0.0, 1.0, 0.0)))
        cdef Py_ssize_t length = padded(capacity)
        self.columns = aligned("int32", 8, length)
        cdef int32_t[:, ::1] columns = self.columns
        cdef int k
        self.swarm.seed, self.swarm.dies = &columns[6, 0], &columns[7, 0]
        for k in range(3):
            self.swarm.position[k], self.swarm.velocity[k] = <float*>&columns[k, 0], <float*>&columns[3 + k, 0]
            self.motion.pull[k] = style.gravity[k] * dt * (1.0 - style.gravity_spread)
            self.motion.pull_step[k] = style.gravity[k] * dt * 2.0 * style.gravity_spread / 255.0
        cdef double most = exponential(-style.drag * (1.0 - style.drag_spread) * dt)
        cdef double least = exponential(-style.drag * (1.0 + style.drag_spread) * dt)
        self.motion.dt, self.motion.keep, self.motion.keep_step = dt, most, (least - most) / 255.0
        self.next_death, self.follows = LONGEST_LIFE, style.inherit

    def __dealloc__(self):
        free(self.keys)

    @property
    def alive(self):
        return self.swarm.count

    def burst(self, double count):
        cdef const Affine* world = self.node.world()
        # If the emitter has already made this tick's move, the step to come would carry them past it.
        cdef bint moved = largest(sub(world.origin, self.last_origin)) > 0.0
        return self._emit(world, count, v3(0.0, 0.0, 0.0), scaled(self.drift, self.follows * self.dt * moved))

    cdef double _random(self) noexcept nogil:
        """From 0 to 1, by SplitMix64 (Steele, Lea and Flood)."""
        self.random_state += 0x9E3779B97F4A7C15ULL
        cdef uint64_t bits = (self.random_state ^ self.random_state >> 30) * 0xBF58476D1CE4E5B9ULL
        bits = (bits ^ bits >> 27) * 0x94D049BB133111EBULL
        return ((bits ^ bits >> 31) >> 11) / 9007199254740992.0

    cdef V3 _random_direction(self, double lowest_cosine) noexcept nogil:
        """Even over a cap around -z."""
        cdef double along = 1.0 - self._random() * (1.0 - lowest_cosine), sine, cosine
        cdef double across = sqrt(max(1.0 - along * along, 0.0))
        sincos_degrees(self._random() * 360.0, &sine, &cosine)
        return v3(across * cosine, across * sine, -along)

    cdef int _life_ticks(self, int32_t seed) noexcept nogil:
        cdef double ticks = self.style.life * (1.0 + self.style.life_spread * _trait(seed, LIFE)) / self.dt
        return <int>min(ceil(ticks - 1e-6), <double>LONGEST_LIFE) if ticks > 1.0 else 1

    cdef int _emit(self, const Affine* world, double wanted, V3 trail, V3 lead) noexcept nogil:
        """They start `lead` behind the emitter and anywhere along `trail` from there, so a fast one leaves no gaps."""
        cdef int _, i, k, life, count = <int>min(wanted, self.capacity - self.swarm.count) if wanted > 0.0 else 0
        cdef double sine, cone_cosine, speed, distance, drawn
        cdef V3 position, velocity
        sincos_degrees(self.style.cone, &sine, &cone_cosine)
        for i in range(self.swarm.count, self.swarm.count + count):
            position = sub(sub(world.origin, lead), scaled(trail, self._random()))
            if self.style.radius > 0.0:  # the largest of three draws is even over a ball's volume
                distance = 0.0
                for _ in range(3):
                    drawn = self._random()
                    distance = max(distance, drawn)
                position = add(position, scaled(self._random_direction(-1.0), distance * self.style.radius))
            speed = self.style.speed * (1.0 + self.style.speed_spread * (2.0 * self._random() - 1.0))
            velocity = unit(turn(world, turn(&self.cone_axes, self._random_direction(cone_cosine))))
            velocity = add(scaled(velocity, speed), scaled(self.drift, self.style.inherit))
            for k in range(3):
                self.swarm.position[k][i], self.swarm.velocity[k][i] = (&position.x)[k], (&velocity.x)[k]
            self.swarm.seed[i] = <int32_t><uint32_t>(self._random() * 4294967296.0)
            life = self._life_ticks(self.swarm.seed[i])
            self.swarm.dies[i] = self.tick + life
            self.next_death = min(self.next_death, life)
        self.swarm.count += count
        return count

    cdef void _lend_velocity(self, V3 velocity) noexcept nogil:
        cdef int i, k
        for k in range(3):
            for i in range(self.swarm.count):
                self.swarm.velocity[k][i] += (&velocity.x)[k] * self.style.inherit

    cdef int step(self) except -1:
        cdef const Affine* world = self.node.world()
        cdef V3 trail = sub(world.origin, self.last_origin)
        cdef int i, soonest = LONGEST_LIFE
        self.tick += 1
        self.next_death -= 1  # counted in ticks from now
        if self.next_death <= 0:
            active_kernels().remove_dead(&self.swarm, self.tick)
            for i in range(self.swarm.count):
                soonest = min(soonest, self.swarm.dies[i] - self.tick)
            self.next_death = soonest

        if self.node.nodes.jumped(self.node.slot) or self.tick == 1:
            trail = v3(0.0, 0.0, 0.0)
        self.last_origin, self.drift = world.origin, scaled(trail, 1.0 / self.dt)
        if self.tick == 2 and self.follows != 0.0:  # those so far were born before its velocity was known
            self._lend_velocity(self.drift)
        active_kernels().move_particles(&self.swarm, &self.motion, self.tick & 1)

        self.owed += min(self.rate * self.dt, <double>self.capacity)
        cdef double due = floor(self.owed + 1e-9)
        self.owed -= due
        self._emit(world, due, scaled(trail, 1.0 - self.follows), v3(0.0, 0.0, 0.0))
        return 0

    cdef void _billboard(self, int i, Pass scene, double between, Billboard* out) noexcept nogil:
        cdef const Style* style = &self.style
        cdef int32_t seed = self.swarm.seed[i]
        cdef double life = self._life_ticks(seed), behind = 1.0 - between, sine = 0.0, cosine = 1.0, value
        cdef double ticks = max(life - (self.swarm.dies[i] - self.tick) - behind, 0.0), age = ticks / life
        cdef V3 position
        cdef int k
        for k in range(3):
            (&position.x)[k] = self.swarm.position[k][i] - self.swarm.velocity[k][i] * self.dt * behind
        position = turn(&scene.world_to_view, sub(position, scene.eye))
        if style.spin != 0.0 or style.end_spin != 0.0:
            value = (style.spin + (style.end_spin - style.spin) * age / 2.0) * ticks * self.dt
            value = value * (1.0 + style.spin_spread * _trait(seed, SPIN)) + 180.0 * _trait(seed, ANGLE)
            sincos_degrees(value, &sine, &cosine)
        value = (style.size + (style.end_size - style.size) * age) / 2.0
        value *= 1.0 + style.size_spread * _trait(seed, SIZE)
        out[0] = Billboard(position.x, position.y, position.z, value * cosine, value * sine, 0)
        cdef double brightness = 1.0 + style.color_spread * _trait(seed, BRIGHTNESS)
        for k in range(4):
            value = (style.color[k] + (style.end_color[k] - style.color[k]) * age) * (brightness if k < 3 else 1.0)
            out.color |= <int32_t>min(value + 0.5, 255.0) << 8 * k

    cdef int collect(self, Pass scene, double between) except -1:
        cdef Boxes points
        cdef Planes planes
        cdef Billboard* billboards
        cdef V3 ahead = v3(scene.world_to_view.x.z, scene.world_to_view.y.z, scene.world_to_view.z.z)
        cdef int32_t* survivors = scene.room_to_cull(self.swarm.count)
        cdef int i, k, kept
        cdef double depth, total_depth = 0.0, fastest = 0.0
        scene.particles += self.swarm.count
        if not (self.swarm.count and self.node.record().shown) or self.node.record().extras.total_hidden & scene.hides:
            return 0
        for k in range(3):
            points.centre[k], points.half[k] = self.swarm.position[k], NULL
            for i in range(self.swarm.count if between < 1.0 else 0):
                fastest = max(fastest, abs(self.swarm.velocity[k][i]))
        depth = max(self.style.size, self.style.end_size) * (1.0 + self.style.size_spread) * sqrt(0.5)
        scene.planes(&scene.world_to_view, depth + fastest * sqrt(3.0) * self.dt, INFINITY, &planes)
        kept = active_kernels().cull_boxes(&planes, &points, self.swarm.count, survivors)
        if not kept:
            return 0

        reserve(&self.keys, &self.key_room, 2 * <Py_ssize_t>kept, sizeof(Keyed))
        for i in range(kept):
            depth = scene.world_to_view.origin.z
            for k in range(3):
                depth += (&ahead.x)[k] * self.swarm.position[k][survivors[i]]
            self.keys[i] = Keyed(~depth_key(depth), survivors[i])
            total_depth += depth
        if self.state.data.flags & BLEND_ALPHA:  # adding needs no order
            sort_keyed(self.keys, self.keys + kept, kept)
        scene.bias = self.node.record().extras.total_bias
        billboards = scene.add_billboards(&self.state.data, kept, total_depth / kept, self.node.slot)
        for i in range(kept):
            self._billboard(self.keys[i].item, scene, between, &billboards[i])
        return 0
