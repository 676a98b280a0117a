"""Everything in a scene that is stepped or drawn, so that Python makes one call for each stage."""
cimport cython
from cpython.object cimport PyObject
from libc.stdint cimport uint32_t

from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.animators cimport Animators
from pyengine.core.scene.instances cimport Instances
from pyengine.core.scene.lights cimport LightSource
from pyengine.core.scene.nodes cimport NOBODY, Node, Nodes, extras_of
from pyengine.core.scene.particles cimport ParticlePool

from pyengine.errors import BadValueError

cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject*)

cdef enum:
    OUR_REFERENCES = 3  # to an emitter: from the nodes, its pool and its clean-up


@cython.final
cdef class World:
    cdef readonly Nodes nodes
    cdef readonly Animators animators
    cdef list crowds, pools
    cdef readonly dict lights
    cdef double dt, ticks
    cdef set used_pools
    cdef int crowds_made
    cdef public bint plays_format_1

    def __cinit__(self, double dt):
        self.nodes, self.animators, self.crowds, self.pools = Nodes(), Animators(), [], []
        self.used_pools, self.lights, self.dt = set(), {}, dt

    def add_crowd(self, Instances instances not None):
        self.crowds_made += 1
        instances.owner = -self.crowds_made
        self.crowds.append(instances)

    def remove_crowd(self, Instances instances):
        self.crowds.remove(instances)

    def add_pool(self, ParticlePool pool not None):
        if self.plays_format_1:
            pool.follows = 0.0
        self.pools.append(pool)

    def remove_pool(self, ParticlePool pool):
        self.pools.remove(pool)
        self.used_pools.discard(pool)

    def mark_used(self, ParticlePool pool not None):
        if not self.plays_format_1:
            self.used_pools.add(pool)

    cdef bint is_spent(self, ParticlePool pool) except -1:
        return (not pool.swarm.count and not pool.rate and pool in self.used_pools
                and pool.node.record().first_child == NOBODY)

    def node_state(self):
        """When a spent emitter goes depends on the garbage collector, so it must make no difference here."""
        cdef ParticlePool pool
        return self.nodes.state(self.plays_format_1, {pool.node for pool in self.pools if self.is_spent(pool)})

    def bulk_state(self):
        cdef Instances instances
        cdef ParticlePool pool
        return ([bytes(values) for instances in self.crowds for values in instances.arrays]
                + [pool.columns[:, :pool.swarm.count].tobytes() for pool in self.pools])

    def begin_tick(self, bint interpolated):
        cdef Instances instances
        self.nodes.begin_tick()
        if interpolated:
            for instances in self.crowds:
                if not instances.static:
                    instances.remember()

    def check_crowds(self):
        cdef Instances instances
        for instances in self.crowds:
            if not instances.static:
                instances.check()

    @property
    def moving_members(self):
        cdef Instances instances
        return sum([instances.count for instances in self.crowds if not instances.static])

    def reveal(self, uint32_t bits):
        cdef Instances instances
        self.nodes.reveal(bits)
        for instances in self.crowds:
            instances.hidden &= ~bits

    def step_particles(self):
        cdef ParticlePool pool
        cdef list abandoned = []
        self.ticks += 1.0
        for pool in self.pools:
            pool.step()
            if Py_REFCNT(<PyObject*>pool.node) <= OUR_REFERENCES and self.is_spent(pool):
                abandoned.append(pool.node)
        return abandoned

    def fill(self, Pass scene not None, Node camera not None, double fov, double near, double far, double height,
             double between, double particles_between, bint first):
        cdef LightSource light
        cdef ParticlePool pool
        if not 0.0 < near < far:
            raise BadValueError(f"the camera's near ({near}) must be less than its far ({far})")
        if first:
            self.animators.pose(between, particles_between)
            self.nodes.refresh(between)
        scene.begin(&extras_of(camera.record()).world, fov, near, far, height)
        scene.data.time = (self.ticks - 1.0 + particles_between) * self.dt
        for light in self.lights:
            light.collect(scene)
        self.collect_meshes(scene, between)
        for pool in self.pools:
            pool.collect(scene, particles_between)
        scene.finish()

    def fill_shadows(self, Pass sun not None, Pass view not None, double reach, double between):
        if not 0.0 < reach < 1e9:
            raise BadValueError(f"shadows cannot reach {reach} m")
        sun.begin_shadows(view, reach)
        sun.data.time = view.data.time
        self.collect_meshes(sun, between)
        sun.finish()

    cdef int collect_meshes(self, Pass scene, double between) except -1:
        cdef Instances instances
        self.animators.deform_seen(scene)
        self.nodes.collect(scene)
        for instances in self.crowds:
            instances.collect(scene, between)
        return 0
