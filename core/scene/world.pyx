"""Everything in a scene that is stepped or drawn, so that Python makes one call for each stage."""
cimport cython
from cpython.object cimport PyObject

from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.animators cimport Animators
from pyengine.core.scene.instances cimport Members
from pyengine.core.scene.nodes cimport NOBODY, Node, Nodes
from pyengine.core.scene.particles cimport Pool

from pyengine.errors import BadValueError

cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject*)

cdef enum:
    OUR_REFERENCES = 4  # to an emitter: from the nodes, its pool, the scene and its clean-up


@cython.final
cdef class World:
    cdef readonly Nodes nodes
    cdef readonly Animators animators
    cdef list crowds, pools
    cdef set used_pools
    cdef int crowds_made
    cdef public bint hashes_by_slot

    def __cinit__(self):
        self.nodes, self.animators, self.crowds, self.pools = Nodes(), Animators(), [], []
        self.used_pools = set()

    def add_crowd(self, Members members not None):
        self.crowds_made += 1
        members.owner = -self.crowds_made
        self.crowds.append(members)

    def remove_crowd(self, Members members):
        self.crowds.remove(members)

    def add_pool(self, Pool pool not None):
        self.pools.append(pool)

    def remove_pool(self, Pool pool):
        self.pools.remove(pool)
        self.used_pools.discard(pool)

    def mark_used(self, Pool pool not None):
        if not self.hashes_by_slot:
            self.used_pools.add(pool)

    cdef bint is_spent(self, Pool pool) except -1:
        return (not pool.swarm.count and not pool.rate and pool in self.used_pools
                and pool.node.record().first_child == NOBODY)

    def node_state(self):
        """When a spent emitter goes depends on the garbage collector, so it must make no difference here."""
        cdef Pool pool
        return self.nodes.state(self.hashes_by_slot, {pool.node for pool in self.pools if self.is_spent(pool)})

    def bulk_state(self):
        cdef Members members
        cdef Pool pool
        return ([bytes(values) for members in self.crowds for values in members.arrays]
                + [pool.columns[:, :pool.swarm.count].tobytes() for pool in self.pools])

    def begin_tick(self, bint interpolated):
        cdef Members members
        self.nodes.begin_tick()
        if interpolated:
            for members in self.crowds:
                if not members.static:
                    members.remember()

    def check_crowds(self):
        cdef Members members
        for members in self.crowds:
            if not members.static:
                members.check()

    def step_particles(self):
        cdef Pool pool
        cdef list abandoned = []
        for pool in self.pools:
            pool.step()
            if Py_REFCNT(<PyObject*>pool.node) <= OUR_REFERENCES and self.is_spent(pool):
                abandoned.append(pool.node)
        return abandoned

    def fill(self, Pass scene not None, Node camera not None, double fov, double near, double far,
             double between, double particles_between):
        cdef Members members
        cdef Pool pool
        if not 0.0 < near < far:
            raise BadValueError(f"the camera's near ({near}) must be less than its far ({far})")
        self.animators.pose(between, particles_between)
        self.nodes.refresh(between)
        scene.begin(&camera.record().world, fov, near, far)
        self.animators.deform_seen(scene)
        self.nodes.collect(scene)
        for members in self.crowds:
            members.collect(scene, between)
        for pool in self.pools:
            pool.collect(scene, particles_between)
        scene.finish()
