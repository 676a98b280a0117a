"""Chooses the draws that share a call on a device with no instancing, where each would otherwise be one.

The CPU writes a mesh, placed and tinted, into one vertex buffer. It stays there for as long as it is in view and keeps
still; a small one that moves is written each frame. The indices of all that a pass shows in one material are then
copied side by side, and drawn with one call. So each thing is still culled, and given its level of detail, by itself.
"""
cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t, uintptr_t
from libc.stdlib cimport free
from libc.string cimport memset

from pyengine.core.base.memory cimport reserve
from pyengine.core.render.draw_calls cimport MOST_BATCHED_VERTICES
from pyengine.core.render.drawing cimport (AFTER_OPAQUE, ALONE, BACKDROP, Draw, DrawStateData, FACE_SCREEN,
                                           FACE_UPRIGHT, JOINS, LIT, OPENS, SHINE)
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.nodes cimport Nodes

cdef enum:
    VERTEX_BYTES = 24  # a position in floats, a normal, a UV and a colour
    TRIANGLE_BYTES = 6
    MOST_VERTICES = 65536  # that 16-bit indices reach
    # Past these, the work on a mesh costs a 3DS more than its call. A lit call costs several unlit ones.
    MOST_UNLIT_VERTICES = 24
    MOST_LIT_TRIANGLES = 1024
    MOST_UNLIT_TRIANGLES = 256
    FEWEST = 4  # objects that are worth a buffer; two of a crowd are, since a crowd is promised one call
    TURNING = FACE_SCREEN | FACE_UPRIGHT  # each view needs a copy of its own

ctypedef struct Slot:
    uint64_t first, second  # the key
    int32_t count  # none in an empty slot
    bint is_open

ctypedef struct Table:
    Slot* slots
    int size, room


cdef int _empty(Table* table, Py_ssize_t items) except -1:
    cdef Py_ssize_t size = 2
    while size < 2 * items:
        size *= 2
    reserve(&table.slots, &table.room, size, sizeof(Slot))
    memset(table.slots, 0, size * sizeof(Slot))
    table.size = size
    return 0


cdef inline Slot* _find(const Table* table, uint64_t first, uint64_t second) noexcept:
    """Its slot, or the empty one that becomes so once it has a count."""
    cdef uint32_t mixed = <uint32_t>(first ^ first >> 32) * 0x9E3779B1U + <uint32_t>(second ^ second >> 32)
    cdef uint32_t at = <uint64_t>(mixed * 0x85EBCA6BU) * <uint32_t>table.size >> 32
    while table.slots[at].count and (table.slots[at].first != first or table.slots[at].second != second):
        at = at + 1 & table.size - 1
    table.slots[at].first, table.slots[at].second = first, second
    return &table.slots[at]


cdef inline bint _is_small(const Draw* draw) noexcept:
    cdef bint dear = draw.state.flags & LIT or draw.owner < 0
    return draw.state.mesh.vertices <= (MOST_BATCHED_VERTICES if dear else MOST_UNLIT_VERTICES)


cdef inline Slot* _material_of(const Table* materials, const DrawStateData* state) noexcept:
    """All but its colour, which goes into the vertices."""
    return _find(materials, <uint64_t><uint32_t>state.texture << 32 | state.flags << 9 | state.cutoff,
                 (<const uint64_t*>state.scroll)[0])


@cython.final
cdef class Batcher:
    cdef Nodes nodes
    cdef Py_ssize_t used  # bytes
    cdef int vertices
    cdef Table written, written_before, materials  # the first two hold the meshes in the buffer
    cdef Slot** groups  # for each draw of a pass; NULL if it cannot be batched
    cdef int group_room

    def __cinit__(self, Nodes nodes not None):
        self.nodes = nodes
        _empty(&self.written, 0)

    def __dealloc__(self):
        free(self.written.slots)
        free(self.written_before.slots)
        free(self.materials.slots)
        free(self.groups)

    cdef inline bint _is_still(self, const Draw* draw) noexcept:
        if draw.state.flags & TURNING:
            return False
        if draw.owner < 0:
            return draw.member > 0
        return draw.owner < self.nodes.count and self.nodes.index.is_calm(draw.owner)

    cdef inline bint _is_worth_it(self, const Draw* draw) noexcept:
        cdef const DrawStateData* state = draw.state
        if state.mesh == NULL or state.mesh.deformed or state.flags & (BACKDROP | SHINE) or draw.lamps:
            return False
        return _is_small(draw) or self._is_still(draw) and state.mesh.triangles <= (
            MOST_LIT_TRIANGLES if state.flags & LIT else MOST_UNLIT_TRIANGLES)

    cdef bint _admit(self, Draw* draw, Py_ssize_t limit) noexcept:
        cdef uint64_t who = <uint64_t><uint32_t>draw.owner << 32 | <uint32_t>draw.member
        cdef Slot* slot = _find(&self.written, <uintptr_t>draw.state, who)
        cdef int vertices = 0 if slot.count and not draw.state.flags & TURNING else draw.state.mesh.vertices
        cdef Py_ssize_t used = self.used + vertices * VERTEX_BYTES + draw.triangles * TRIANGLE_BYTES
        if used > limit or self.vertices + vertices > MOST_VERTICES:
            return False
        self.used, self.vertices, slot.count = used, self.vertices + vertices, 1
        draw.rewritten = vertices > 0 and not (self._is_still(draw)
                                               and _find(&self.written_before, slot.first, who).count)
        return True

    cdef int _gather(self, Pass scene, Py_ssize_t limit) except -1:
        cdef int i, count = scene.data.draw_count
        cdef Draw* draw
        cdef const DrawStateData* state = NULL
        cdef Slot* group = NULL
        _empty(&self.materials, count)
        reserve(&self.groups, &self.group_room, count, sizeof(Slot*))
        for i in range(count):
            draw = scene.data.ordered[i]
            self.groups[i] = NULL
            if self._is_worth_it(draw):
                if draw.state != state:
                    state, group = draw.state, _material_of(&self.materials, draw.state)
                self.groups[i] = group
                group.count += FEWEST // 2 if draw.owner < 0 else 1
        for i in range(count):
            draw, group = scene.data.ordered[i], self.groups[i]
            draw.batching, draw.rewritten = ALONE, False
            if group == NULL or group.count < FEWEST:
                continue
            if draw.state.flags & AFTER_OPAQUE:  # their order must be kept, so only neighbours share
                group.is_open = i > 0 and self.groups[i - 1] == group and scene.data.ordered[i - 1].batching != ALONE
                if not (group.is_open or i + 1 < count and self.groups[i + 1] == group):
                    continue
            if self._admit(draw, limit):
                draw.batching, group.is_open = JOINS if group.is_open else OPENS, True
        return 0

    def gather(self, list passes not None, Py_ssize_t limit, bint again=False):
        cdef Pass scene
        cdef Py_ssize_t draws = 0
        passes = [scene for scene in passes if scene is not None and scene.data.has_world]
        for scene in passes:
            draws += scene.data.draw_count
        if not again or self.written_before.size == 0:
            self.written, self.written_before = self.written_before, self.written
        _empty(&self.written, draws)
        self.used = self.vertices = 0
        for scene in passes:
            self._gather(scene, limit)
        return self.used
