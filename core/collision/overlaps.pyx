"""Finds which spheres and boxes have begun to touch: sweep and prune, then exact tests.

An object whose class sets `_swept` is tested along its whole move, so that it cannot jump over anything.
"""
cimport cython
from libc.math cimport INFINITY, copysign, fabs, isfinite
from libc.stdint cimport uint32_t, uint64_t
from libc.stdlib cimport bsearch, free, qsort

from pyengine.core.base.linear cimport (Affine, Box, V3, absolute, add, apply, cross, dot, largest, lower, moved_box,
                                        norm, scaled, sub, turn_back, unit, upper, v3)
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.sorting cimport Keyed, sort_keyed
from pyengine.core.base.vectors cimport new_vec3, vec3_of
from pyengine.core.scene.nodes cimport Node

ctypedef struct Solid:
    uint32_t serial
    bint sphere, static, swept, settled
    V3 travel  # in this tick, if it is swept
    Box bounds  # of all that it passed through
    V3 size  # half the box, or the radius three times, before the object's scale
    Affine frame  # unit axes
    V3 half  # after it

ctypedef struct Touch:
    uint64_t pair  # both serials; first, so that a Touch compares as one
    int first, second
    V3 point, normal  # the normal points from the second to the first
    double gap  # along the normal, if they do not touch
    bint over  # they touched in passing, and have parted again


cdef int _compare_pairs(const void* a, const void* b) noexcept nogil:
    return ((<Touch*>a).pair > (<Touch*>b).pair) - ((<Touch*>a).pair < (<Touch*>b).pair)


cdef void _settle(Solid* solid, const Affine* world, bint jumped) noexcept nogil:
    cdef Box box
    cdef V3 reach
    solid.travel = sub(world.origin, solid.frame.origin if solid.swept and solid.settled and not jumped
                       else world.origin)
    solid.settled = True
    solid.frame = Affine(unit(world.x), unit(world.y), unit(world.z), world.origin)
    solid.half = v3(solid.size.x * norm(world.x), solid.size.y * norm(world.y), solid.size.z * norm(world.z))
    if solid.sphere:
        solid.half = reach = scaled(v3(1.0, 1.0, 1.0), largest(solid.half))
    else:
        box = Box(v3(0.0, 0.0, 0.0), solid.half)
        reach = moved_box(&solid.frame, &box).half
    solid.bounds = Box(sub(world.origin, scaled(solid.travel, 0.5)), add(reach, scaled(absolute(solid.travel), 0.5)))


cdef V3 _nearest_in(const Solid* box, V3 point) noexcept nogil:
    point = turn_back(&box.frame, sub(point, box.frame.origin))
    return apply(&box.frame, lower(upper(point, scaled(box.half, -1.0)), box.half))


cdef inline double _shadow(const Solid* solid, V3 axis) noexcept nogil:
    return solid.half.x if solid.sphere else dot(absolute(turn_back(&solid.frame, axis)), solid.half)


cdef bint _touches(const Solid* a, const Solid* b, Touch* touch) noexcept nogil:
    """By separating axes. The normal is the axis along which they overlap least, or one that parts them."""
    cdef V3 axes[15]
    cdef V3 axis, apart = sub(a.frame.origin, b.frame.origin)
    cdef const Solid* box = b if a.sphere else a
    cdef const Solid* other = a if a.sphere else b
    cdef double overlap, least = INFINITY
    cdef int i, count = 4
    if a.sphere and b.sphere:
        axes[0], count = apart if largest(apart) else v3(0.0, 1.0, 0.0), 1
        touch.point = add(b.frame.origin, scaled(unit(apart), b.half.x))
    else:
        touch.point = _nearest_in(box, other.frame.origin)
        axes[0], axes[1], axes[2] = box.frame.x, box.frame.y, box.frame.z
        axes[3] = sub(touch.point, other.frame.origin)
    if not (a.sphere or b.sphere):
        axes[3], axes[4], axes[5], count = b.frame.x, b.frame.y, b.frame.z, 15
        for i in range(9):
            axes[6 + i] = cross(axes[i // 3], axes[3 + i % 3])
        touch.point = _nearest_in(b, touch.point)
    touch.normal = v3(0.0, 1.0, 0.0)
    for axis in axes[:count]:
        if largest(axis) < 1e-9:
            continue
        axis = unit(axis)
        overlap = _shadow(a, axis) + _shadow(b, axis) - fabs(dot(apart, axis))
        if overlap < least:
            least, touch.normal = overlap, scaled(axis, copysign(1.0, dot(apart, axis)))
        if not overlap >= 0.0:
            touch.gap = -overlap
            return False
    return True


cdef bint _touched_in_passing(const Solid* a, const Solid* b, Touch* touch) noexcept nogil:
    """Conservative advancement: from the start of the move, skips the time that it takes to close each gap."""
    cdef V3 travel = sub(a.travel, b.travel)
    if not largest(travel):
        return False
    cdef Solid first = a[0], second = b[0]
    cdef double closing, left = 1.0
    cdef int _
    for _ in range(32):
        first.frame.origin = sub(a.frame.origin, scaled(a.travel, left))
        second.frame.origin = sub(b.frame.origin, scaled(b.travel, left))
        if _touches(&first, &second, touch):
            return True
        closing = -dot(touch.normal, travel)
        if not touch.gap < closing * left:
            break
        left -= (touch.gap + 1e-6) / closing
    return False


cdef inline bint _is_finite(V3 v) noexcept nogil:
    """Scales and places that are each finite can overflow once they are composed."""
    return isfinite(v.x + v.y + v.z)


cdef inline uint32_t _signed_key(float value) noexcept nogil:
    cdef uint32_t bits = (<uint32_t*>&value)[0]
    return ~bits if bits >> 31 else bits | 0x80000000U


@cython.final
cdef class Overlaps:
    cdef Solid* solids
    cdef Keyed* order
    cdef Touch* touches
    cdef Touch* earlier
    cdef list nodes
    cdef dict places
    cdef int solid_room, order_room, touch_room, earlier_room, touch_count, earlier_count, moving
    cdef uint32_t serial

    def __cinit__(self):
        self.nodes, self.places = [], {}

    def __dealloc__(self):
        free(self.solids)
        free(self.order)
        free(self.touches)
        free(self.earlier)

    def add(self, Node node not None, half, bint sphere, bint static):
        cdef V3 size = vec3_of(half, "half")
        cdef bint swept = getattr(node, "_swept", False)
        self.remove(node)
        reserve(&self.solids, &self.solid_room, len(self.nodes) + 1, sizeof(Solid))
        reserve(&self.order, &self.order_room, 2 * len(self.nodes) + 2, sizeof(Keyed))
        cdef Solid* solid = &self.solids[len(self.nodes)]
        self.serial += 1
        self.moving += not static
        solid.serial, solid.sphere, solid.static, solid.size = self.serial, sphere, static, size
        solid.swept, solid.settled = swept, False
        self.places[id(node)] = len(self.nodes)
        self.nodes.append(node)

    def remove(self, Node node not None):
        cdef int place = self.places.pop(id(node), -1)
        if place < 0:
            return
        self.moving -= not self.solids[place].static
        last = self.nodes.pop()
        if last is not node:
            self.solids[place], self.nodes[place] = self.solids[len(self.nodes)], last
            self.places[id(last)] = place

    cdef int _sweep(self, int count) except -1 nogil:
        cdef const Solid* a
        cdef const Solid* b
        cdef V3 gap
        cdef Touch touch
        cdef uint32_t end
        cdef int i, k
        for i in range(count):
            self.order[i] = Keyed(_signed_key(self.solids[i].bounds.centre.x - self.solids[i].bounds.half.x + 0.0), i)
        sort_keyed(self.order, self.order + count, count)
        for i in range(count):
            a = &self.solids[self.order[i].item]
            end = _signed_key(a.bounds.centre.x + a.bounds.half.x + 0.0)
            for k in range(i + 1, count):
                if self.order[k].key > end:
                    break
                b = &self.solids[self.order[k].item]
                gap = sub(absolute(sub(a.bounds.centre, b.bounds.centre)), add(a.bounds.half, b.bounds.half))
                if a.static and b.static or gap.y > 0.0 or gap.z > 0.0:
                    continue
                touch.first, touch.second = self.order[i].item, self.order[k].item
                if a.serial > b.serial:
                    touch.first, touch.second = touch.second, touch.first
                touch.over = not _touches(&self.solids[touch.first], &self.solids[touch.second], &touch)
                if not touch.over or _touched_in_passing(&self.solids[touch.first], &self.solids[touch.second], &touch):
                    touch.pair = <uint64_t>min(a.serial, b.serial) << 32 | max(a.serial, b.serial)
                    reserve(&self.touches, &self.touch_room, self.touch_count + 1, sizeof(Touch))
                    self.touches[self.touch_count] = touch
                    self.touch_count += 1
        if self.touch_count:
            qsort(self.touches, self.touch_count, sizeof(Touch), _compare_pairs)
        return 0

    def step(self):
        cdef Touch touch
        cdef const Touch* before = NULL
        cdef Node node
        cdef int i
        self.touches, self.earlier = self.earlier, self.touches
        self.touch_room, self.earlier_room = self.earlier_room, self.touch_room
        self.touch_count, self.earlier_count = 0, self.touch_count
        if not self.moving:
            return ()
        for i in range(len(self.nodes)):
            node = <Node>self.nodes[i]
            _settle(&self.solids[i], node.world(), self.solids[i].swept and node.nodes.jumped(node.slot))
        self._sweep(len(self.nodes))
        begun = []
        for touch in self.touches[:self.touch_count]:
            if self.earlier_count:
                before = <Touch*>bsearch(&touch, self.earlier, self.earlier_count, sizeof(Touch), _compare_pairs)
            if (before == NULL or before.over) and _is_finite(touch.point) and _is_finite(touch.normal):
                begun.append((self.nodes[touch.first], self.nodes[touch.second], new_vec3(touch.point),
                              new_vec3(touch.normal)))
        return begun
