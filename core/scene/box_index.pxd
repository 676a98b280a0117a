cimport cython
from libc.stdint cimport int32_t, uint32_t

from pyengine.core.base.linear cimport Box
from pyengine.core.base.sorting cimport Keyed
from pyengine.core.render.drawing cimport Boxes, Planes, Run

cdef enum:
    MOST_LEVELS = 7

cdef enum Where:
    ABSENT, LOOSE, SETTLED

ctypedef struct Entry:
    Where where
    int place  # on its shelf
    uint32_t added, changed  # by the clock

ctypedef struct Shelved:  # an item and its box, off any shelf
    float centre[3]
    float half[3]
    int32_t item

ctypedef struct Shelf:  # boxes as the kernels sweep them
    Boxes boxes
    int32_t* items
    int count, room


@cython.final
cdef class BoxIndex:
    cdef Entry* entries
    cdef int entry_count, entry_room
    cdef Shelf loose, tree
    cdef int top_level, newcomers
    cdef Run levels[MOST_LEVELS]  # of the tree, from the items' own boxes up
    cdef uint32_t clock  # counts culls
    cdef Keyed* keys
    cdef int key_room

    cdef int make_room(self, int items) except -1
    cdef void put(self, int item, const Box* box) noexcept nogil
    cdef void drop(self, int item) noexcept nogil
    cdef int cull(self, const Planes* planes, int32_t* out) except -1 nogil
    cdef Shelved box_of(self, int item) noexcept nogil
    cdef bint is_calm(self, int item) noexcept nogil

    cdef int _settle(self) except -1 nogil
    cdef void _build_tree(self, Shelved* settling, Keyed* keys) noexcept nogil
    cdef void _build_levels(self) noexcept nogil
    cdef int _descend(self, const Planes* planes, int level, int group, int32_t* out) noexcept nogil
