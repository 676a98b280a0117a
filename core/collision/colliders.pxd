cimport cython
from cpython.object cimport PyObject

from pyengine.core.base.linear cimport Affine, Box, V3
from pyengine.core.collision.bounds cimport Bounds, Probe
from pyengine.core.collision.convex cimport Convex, Separation
from pyengine.core.collision.shapes cimport Shape
from pyengine.core.scene.nodes cimport Node, Nodes

cdef enum:  # A collider's kind is the bit of its layer, moved up if it is a trigger. The tree prunes by kinds.
    LAYERS = 15
    EVERY_LAYER = (1 << LAYERS) - 1
    SENSOR = 1 << 2 * LAYERS  # its touches are found here, and not by a physics engine

cdef enum:  # a collider's flags
    STATIC = 1
    DYNAMIC = 2
    TRIGGER = 4
    CHARACTER = 8
    AWAY = 16  # out of the simulation
    STIRRED = 32  # it has moved, come or gone in this tick
    FRESH = 64  # it has come in this tick
    BOX = 128
    SPHERE = 256

ctypedef struct Fork:  # a node of the tree
    Bounds bounds
    int children[2]
    int parent, height, kinds  # a leaf's height is 0
    PyObject* collider

ctypedef struct Tree:
    Fork* forks
    int root, count, room, unused

ctypedef struct Hit:
    double time  # as a share of the motion
    Separation at  # its normal points towards the query's shape
    PyObject* collider  # NULL for a miss

cdef enum:
    PATCH = 32

ctypedef struct Patch:  # all of one mesh's triangles within some bounds, in its own space
    long long serial  # of its collider; 0 for none
    Bounds covered
    int count
    int triangles[PATCH]
    Bounds boxes[PATCH]

ctypedef struct Query:
    Convex shape
    Box box  # around it
    V3 motion, axes
    int kinds, layer, skipped  # it meets those of these kinds that hit this layer and have none of these flags
    PyObject* ignored
    Hit hit


cdef class Collider:
    cdef readonly Node owner
    cdef Shape shape
    cdef Affine frame, before  # now, and as the tick began
    cdef double radius  # after its scale
    cdef Bounds reach  # of all that it has passed through in this tick
    cdef long long serial
    cdef int slot, leaf, layer, hits, flags
    cdef readonly bint resting  # a physics engine has put it to sleep
    cdef bint listens, senses, reports_end, gone
    cdef public bint swept  # it is tested along its whole move, though it is no trigger

    cdef Convex convex(self) noexcept
    cdef double rim(self) noexcept
    cdef V3 carry(self, V3 point) noexcept


cdef inline bint can_meet(Collider a, Collider b) noexcept:
    return a.layer & b.hits and b.layer & a.hits


@cython.final
cdef class Colliders:
    cdef Nodes nodes
    cdef Tree tree
    cdef list by_slot, stirred
    cdef V3 axes
    cdef long long serial
    cdef int listeners
    cdef readonly int count, sensors
    cdef readonly long long visits  # to boxes and triangles

    cdef int catch_up(self) except -1
    cdef int stir(self, Collider collider) except -1
    cdef int end_tick(self) except -1
    cdef list around(self, const Bounds* bounds, int kinds)
    cdef bint cast(self, Query* query, Collider only=*) noexcept
    cdef bint land(self, Query* query, Patch* patch) noexcept
    cdef bint deepest(self, Query* query, double margin, Collider only=*) noexcept

    cdef int _follow(self, Collider collider) except -1
    cdef PyObject* _collider_of(self, ignore) except? NULL
    cdef int _fit(self, Collider collider) except -1


cdef Query query_of(const Convex* shape, V3 motion, int kinds) noexcept
cdef Query ball_query(V3 centre, double radius, V3 motion, int kinds) noexcept
