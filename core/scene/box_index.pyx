"""Finds the boxes in a frustum, at a cost that follows what is seen and what moves, not what there is.

A box that changes lies loose, in a list that is swept whole. Once enough have kept still they settle into a tree, in
which FAN neighbours share a box. Only the speed depends on where a box is: the answer comes in the items' order.
"""
cimport cython
from libc.math cimport fabsf
from libc.stdint cimport int32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from pyengine.core.base.linear cimport Box, V3, add, box_between, largest, lower, sub, upper, v3
from pyengine.core.base.memory cimport padded, reserve
from pyengine.core.base.simd cimport active_kernels
from pyengine.core.base.sorting cimport Keyed, morton_key, sort_keyed
from pyengine.core.render.drawing cimport Boxes, Planes, Run

cdef enum:
    FAN = 32
    LEFT = -1  # in the place of an item that has left the tree
    STILL_FOR = 64  # culls
    FEW = 512  # sweeping this many takes about as long as sorting what a tree finds

cdef float TOO_FAR = 1e18  # a box that reaches further would spoil its neighbours', and stays loose


cdef int _widen(Shelf* shelf, Py_ssize_t needed) except -1 nogil:
    cdef int k, room
    for k in range(6):
        room = shelf.room
        reserve(&shelf.boxes.centre[k] if k < 3 else &shelf.boxes.half[k - 3], &room, needed, sizeof(float))
    return reserve(&shelf.items, &shelf.room, needed, sizeof(int32_t))


cdef void _release(Shelf* shelf) noexcept nogil:
    cdef int k
    free(shelf.items)
    for k in range(3):
        free(shelf.boxes.centre[k])
        free(shelf.boxes.half[k])


cdef inline void _shelve(Shelf* shelf, int place, Shelved given) noexcept nogil:
    cdef int k
    shelf.items[place] = given.item
    for k in range(3):
        shelf.boxes.centre[k][place], shelf.boxes.half[k][place] = given.centre[k], given.half[k]


cdef inline Shelved _taken(const Shelf* shelf, int place) noexcept nogil:
    cdef Shelved found
    cdef int k
    found.item = shelf.items[place]
    for k in range(3):
        found.centre[k], found.half[k] = shelf.boxes.centre[k][place], shelf.boxes.half[k][place]
    return found


cdef inline Shelved _rounded_out(const Box* box, int item) noexcept nogil:
    cdef double rounding = 1e-6 * (largest(box.centre) + largest(box.half))
    cdef Shelved made
    cdef int k
    made.item = item
    for k in range(3):
        made.centre[k], made.half[k] = (&box.centre.x)[k], (&box.half.x)[k] + rounding
    return made


cdef Box _around(const Boxes* boxes, int first, int end) noexcept nogil:
    cdef V3 centre, half, low = v3(TOO_FAR, TOO_FAR, TOO_FAR), high = v3(-TOO_FAR, -TOO_FAR, -TOO_FAR)
    cdef int i
    for i in range(first, end):
        centre = v3(boxes.centre[0][i], boxes.centre[1][i], boxes.centre[2][i])
        half = v3(boxes.half[0][i], boxes.half[1][i], boxes.half[2][i])
        low, high = lower(low, sub(centre, half)), upper(high, add(centre, half))
    return box_between(low, high)


cdef inline V3 _middle(const Shelved* entry) noexcept nogil:
    return v3(entry.centre[0], entry.centre[1], entry.centre[2])


cdef void _sort_in_space(const Shelved* entries, Keyed* keys, Keyed* spare, int count) noexcept nogil:
    """A crowded cell is sorted again within its own bounds, so a few distant boxes do no harm."""
    cdef V3 low = _middle(&entries[keys[0].item]), high = low
    cdef int i, first = 0
    for i in range(count):
        low, high = lower(low, _middle(&entries[keys[i].item])), upper(high, _middle(&entries[keys[i].item]))
    cdef Box bounds = box_between(low, high)
    for i in range(count):
        keys[i].key = morton_key(_middle(&entries[keys[i].item]), &bounds)
    sort_keyed(keys, spare, count)
    for i in range(1, count + 1):
        if i == count or keys[i].key != keys[first].key:
            if FAN < i - first < count:
                _sort_in_space(entries, keys + first, spare, i - first)
            first = i


@cython.final
cdef class BoxIndex:
    def __dealloc__(self):
        free(self.entries)
        free(self.keys)
        _release(&self.loose)
        _release(&self.tree)

    cdef int make_room(self, int items) except -1:
        """For the items numbered below `items`."""
        if items > self.entry_count:
            _widen(&self.loose, padded(items))
            reserve(&self.entries, &self.entry_room, items, sizeof(Entry))
            memset(self.entries + self.entry_count, 0, (items - self.entry_count) * sizeof(Entry))
            self.entry_count = items
        return 0

    cdef void put(self, int item, const Box* box) noexcept nogil:
        cdef Entry* entry = &self.entries[item]
        if entry.where == ABSENT:
            entry.added = self.clock
            self.newcomers += self.newcomers < self.entry_count
        if entry.where != LOOSE:
            self.drop(item)
            entry.where, entry.place = LOOSE, self.loose.count
            self.loose.count += 1
        entry.changed = self.clock
        _shelve(&self.loose, entry.place, _rounded_out(box, item))

    cdef void drop(self, int item) noexcept nogil:
        cdef Entry* entry = &self.entries[item]
        if entry.where == SETTLED:
            self.tree.items[entry.place] = LEFT
            self.tree.count -= 1
        elif entry.where == LOOSE:
            self.loose.count -= 1
            _shelve(&self.loose, entry.place, _taken(&self.loose, self.loose.count))
            self.entries[self.loose.items[entry.place]].place = entry.place
        entry.where = ABSENT

    cdef Shelved box_of(self, int item) noexcept nogil:
        return _taken(&self.loose if self.entries[item].where == LOOSE else &self.tree, self.entries[item].place)

    cdef bint is_calm(self, int item) noexcept nogil:
        """Whether it has never moved, or not for a while."""
        cdef const Entry* entry = &self.entries[item]
        cdef float reach = 0.0
        cdef int k
        for k in range(3 if entry.where == LOOSE else 0):
            reach += fabsf(self.loose.boxes.centre[k][entry.place]) + self.loose.boxes.half[k][entry.place]
        return reach < TOO_FAR and (entry.changed == entry.added or self.clock - entry.changed >= STILL_FOR)

    cdef int _settle(self) except -1 nogil:
        """Builds the tree anew if that brings in a good share more, which bounds the cost for each change."""
        cdef int item, count = 0
        for item in self.loose.items[:self.loose.count]:
            count += self.is_calm(item)
        self.newcomers = 0
        if count <= FEW + self.tree.count // FAN:
            return 0
        count += self.tree.count
        _widen(&self.tree, count + count // (FAN - 1) + MOST_LEVELS * FAN)
        cdef Shelved* settling = <Shelved*>calloc(count, sizeof(Shelved) + 2 * sizeof(Keyed))
        if settling == NULL:
            raise MemoryError()
        self._build_tree(settling, <Keyed*>(settling + count))
        free(settling)
        return 0

    cdef void _build_tree(self, Shelved* settling, Keyed* keys) noexcept nogil:
        cdef Entry* entry
        cdef int item, i, count = 0
        for item in range(self.entry_count):
            entry = &self.entries[item]
            if entry.where == SETTLED or entry.where == LOOSE and self.is_calm(item):
                settling[count], keys[count].item = self.box_of(item), count
                self.drop(item)
                count += 1
        _sort_in_space(settling, keys, keys + count, count)
        for i in range(count):
            entry = &self.entries[settling[keys[i].item].item]
            entry.where, entry.place = SETTLED, i
            _shelve(&self.tree, i, settling[keys[i].item])
        self.tree.count = count
        self._build_levels()

    cdef void _build_levels(self) noexcept nogil:
        cdef Run below = Run(0, self.tree.count), above
        cdef Box box
        cdef int i
        self.levels[0], self.top_level = below, 0
        while below.count > FAN:
            above = Run(below.first + padded(below.count), (below.count + FAN - 1) // FAN)
            for i in range(above.count):
                box = _around(&self.tree.boxes, below.first + i * FAN, below.first + min((i + 1) * FAN, below.count))
                _shelve(&self.tree, above.first + i, _rounded_out(&box, i))
            self.top_level += 1
            self.levels[self.top_level] = below = above

    cdef int _descend(self, const Planes* planes, int level, int group, int32_t* out) noexcept nogil:
        cdef int32_t seen[FAN]
        cdef Boxes boxes
        cdef int i, item, first = self.levels[level].first + group * FAN, found = 0
        cdef int count = min(self.levels[level].count - group * FAN, <int>FAN)
        for i in range(3):
            boxes.centre[i], boxes.half[i] = self.tree.boxes.centre[i] + first, self.tree.boxes.half[i] + first
        for i in range(active_kernels().cull_boxes(planes, &boxes, count, seen)):
            item = self.tree.items[first + seen[i]]
            if level:
                found += self._descend(planes, level - 1, item, out + found)
            elif item != LEFT:
                out[found] = item
                found += 1
        return found

    cdef int cull(self, const Planes* planes, int32_t* out) except -1 nogil:
        """Writes the items that may be in view, and returns how many. `out` has room for them all, padded."""
        if self.newcomers > FEW or self.clock % STILL_FOR == 0:
            self._settle()
        self.clock += 1
        cdef int i, found = active_kernels().cull_boxes(planes, &self.loose.boxes, self.loose.count, out)
        cdef bint in_order = True
        for i in range(found):
            out[i] = self.loose.items[out[i]]
        if self.tree.count:
            found += self._descend(planes, self.top_level, 0, out + found)
        for i in range(1, found):
            in_order &= out[i - 1] < out[i]
        if not in_order:
            reserve(&self.keys, &self.key_room, 2 * <Py_ssize_t>found, sizeof(Keyed))
            for i in range(found):
                self.keys[i] = Keyed(out[i], out[i])
            sort_keyed(self.keys, self.keys + found, found)
            for i in range(found):
                out[i] = self.keys[i].item
        return found
