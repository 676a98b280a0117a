cimport cython
from libc.stdint cimport uint8_t, uint32_t

from pyengine.core.base.linear cimport Affine, Pose, V3
from pyengine.core.render.draw_state cimport Drawable, DrawableData
from pyengine.core.render.grid_rays cimport GridData
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.box_index cimport BoxIndex

cdef enum:
    NOBODY = -1

cdef enum Movement:  # in this tick
    STILL, MOVED, JUMPED

cdef enum Watch:  # an object with a body is watched, and noticed when its world transform is recomputed
    UNWATCHED, WATCHED, NOTICED

ctypedef struct Extras:  # what most things never need: they stand alone, where they were spawned
    Affine world
    Pose before  # at the start of the tick, if it has moved
    double order_bias, total_bias  # its own, and with its ancestors'
    uint32_t hidden, total_hidden  # likewise: the passes that do not show it
    const GridData* grid  # which may be raycast instead

ctypedef struct Record:
    Pose pose
    uint8_t movement, watch
    uint8_t dirty  # `world`, `shown` and the box are out of date, here and in every descendant
    uint8_t cosmetic  # left out of the state hash
    uint8_t visible, shown  # shown: so are all its ancestors
    int parent, first_child, next_sibling, previous_sibling
    const DrawableData* drawable
    Extras* extras  # NULL until `extras_of` is called, as it is for any parent or child
    V3 angles  # as the script set them, so that `yaw += 1` never wraps or drifts
    double draw_distance

cdef Extras* extras_of(Record* record) except NULL


cdef class Node:
    cdef Nodes nodes  # None unless it is in a game
    cdef int slot
    cdef bint was_spawned
    cdef Py_ssize_t serial  # how many nodes its game had made before it
    cdef Drawable drawable  # alive, because its record points into it

    cdef Record* record(self) except NULL
    cdef Record* changing(self) except NULL
    cdef const Affine* world(self) except NULL


@cython.final
cdef class Nodes:
    cdef Record* records
    cdef BoxIndex index  # of what is shown
    cdef int* dirty
    cdef int* moved
    cdef int* noticed
    cdef int count, room, dirty_count, moved_count, noticed_count, drawable_count, recomputed
    cdef Py_ssize_t made
    cdef list handles, free_slots
    cdef dict grids  # by slot, to keep them alive

    cdef int _grow(self) except -1
    cdef Record* admit(self, Node node) except NULL
    cdef int show(self, Node node, Drawable drawable) except -1
    cdef int link(self, int slot, int parent) except -1
    cdef void _recompute(self, int slot, double between) noexcept nogil
    cdef void mark_dirty(self, int slot) noexcept nogil
    cdef void begin_tick(self) noexcept nogil
    cdef void refresh(self, double between) noexcept nogil
    cdef bint jumped(self, int slot) noexcept nogil
    cdef int collect(self, Pass scene) except -1 nogil
