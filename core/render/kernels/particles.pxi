# The particle update.
from libc.stdint cimport int32_t

from pyengine.core.base.dispatch cimport SwarmStep, Swarm
from pyengine.core.base.wide cimport *

cdef enum:
    STRETCH = 1024  # particles whose seeds stay in the first-level cache while three axes use them


cdef inline void move_axis(Swarm* swarm, SwarmStep motion, int axis, int i, int end) noexcept nogil:
    """Reads and writes only what the forces need: a large pool is limited by memory, not arithmetic."""
    cdef float* position = swarm.position[axis]
    cdef float* velocity = swarm.velocity[axis]
    cdef const int32_t* seed = swarm.seed
    cdef bint varied = motion.pull_step[axis] != 0.0 or motion.keep_step != 0.0
    cdef bint forced = varied or motion.pull[axis] != 0.0 or motion.keep != 1.0
    cdef vf speed, pull = splat(motion.pull[axis]), keep = splat(motion.keep)
    while i < end:
        speed = loadf(velocity + i)
        if varied:
            pull = to_float(loadi(seed + i) & 255) * motion.pull_step[axis] + motion.pull[axis]
            keep = to_float(loadi(seed + i) >> 8 & 255) * motion.keep_step + motion.keep
        if forced:
            speed = (speed + pull) * keep
            speed = pickf(less(absf(speed), splat(1e-12)), splat(0.0), speed)  # denormals are slow
            storef(velocity + i, speed)
        storef(position + i, loadf(position + i) + speed * motion.dt)
        i += LANES


cdef void move_particles(Swarm* swarm, const SwarmStep* motion, bint backwards) noexcept nogil:
    """Going forwards and backwards by turns starts each tick on what the cache still holds."""
    cdef int stretches = (swarm.count + STRETCH - 1) // STRETCH, n, axis, first
    for n in range(stretches):
        first = (stretches - 1 - n if backwards else n) * STRETCH
        for axis in range(3):
            move_axis(swarm, motion[0], axis, first, min(first + STRETCH, swarm.count))


cdef void remove_dead(Swarm* swarm, int32_t tick) noexcept nogil:
    """The last live particle takes each dead one's place."""
    cdef int i = 0, axis, last
    while i < swarm.count:
        if i + LANES <= swarm.count and not any_sign(loadi(swarm.dies + i) - tick - 1):
            i += LANES
        elif swarm.dies[i] - tick > 0:
            i += 1
        else:
            last = swarm.count = swarm.count - 1
            swarm.seed[i], swarm.dies[i] = swarm.seed[last], swarm.dies[last]
            for axis in range(3):
                swarm.position[axis][i] = swarm.position[axis][last]
                swarm.velocity[axis][i] = swarm.velocity[axis][last]
