"""The transform hierarchy: dense records, and the handles that scripts hold.

A write only marks a record. World transforms are brought up to date when something asks for one, so a
frame costs what moved in it.
"""
cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport calloc, free
from libc.string cimport memset

from pyengine.core.base.linear cimport (Affine, Box, Pose, Q, V3, absolute, apply, compose, largest, lerp, moved_box,
                                        no_turn, norm, posed, q_angles, q_from_angles, q_looking, q_slerp, scaled, sub,
                                        unapply, unit, upper, v3)
from pyengine.core.base.matrices cimport new_mat4
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.quaternions cimport Quat, new_quat
from pyengine.core.base.vectors cimport finite, new_vec3, read_scale, vec3_of
from pyengine.core.render.draw_state cimport Drawable
from pyengine.core.render.drawing cimport Planes
from pyengine.core.render.passes cimport Pass
from pyengine.core.scene.box_index cimport BoxIndex

from pyengine.errors import BadValueError, StateError

cdef Box EVERYWHERE = Box(v3(0.0, 0.0, 0.0), v3(1e30, 1e30, 1e30))


cdef Extras* extras_of(Record* record) except NULL:
    """A slot keeps them, so a steady game allocates nothing."""
    if record.extras == NULL:
        record.extras = <Extras*>calloc(1, sizeof(Extras))
        if record.extras == NULL:
            raise MemoryError()
        record.extras.world = posed(&record.pose)
    return record.extras


@cython.final
cdef class Nodes:
    def __cinit__(self):
        self.handles, self.free_slots, self.grids, self.index = [], [], {}, BoxIndex()

    def __dealloc__(self):
        cdef int slot
        for slot in range(self.count):
            free(self.records[slot].extras)
        free(self.records)
        free(self.dirty)
        free(self.moved)
        free(self.noticed)

    cdef int _grow(self) except -1:
        """Returns the new slot."""
        cdef int k, room, needed = self.count + 1
        self.index.make_room(needed)
        for k in range(3):
            room = self.room
            reserve(&self.dirty if k == 0 else &self.moved if k == 1 else &self.noticed, &room, needed, sizeof(int))
        reserve(&self.records, &self.room, needed, sizeof(Record))
        memset(&self.records[self.count], 0, sizeof(Record))
        self.handles.append(None)
        self.count += 1
        return self.count - 1

    def attach(self, Node node not None):
        if node.was_spawned:
            raise StateError("an object can be spawned only once")
        extras_of(self.admit(node))

    cdef Record* admit(self, Node node) except NULL:
        node.slot = self.free_slots.pop() if self.free_slots else self._grow()
        node.nodes, node.was_spawned = self, True
        node.serial, self.handles[node.slot] = self.made, node
        self.made += 1
        cdef Record* record = &self.records[node.slot]
        record.pose = Pose(v3(0.0, 0.0, 0.0), no_turn(), v3(1.0, 1.0, 1.0))
        record.angles, record.visible, record.draw_distance = v3(0.0, 0.0, 0.0), True, INFINITY
        record.cosmetic = False
        if record.extras:
            record.extras.order_bias, record.extras.grid, record.extras.hidden = 0.0, NULL, 0
        record.parent = record.first_child = record.next_sibling = record.previous_sibling = NOBODY
        if record.movement == STILL:
            self.moved[self.moved_count] = node.slot
            self.moved_count += 1
        record.movement = JUMPED
        self.mark_dirty(node.slot)
        return record

    def detach(self, Node node not None):
        self.set_drawable(node, None)
        cdef Record* record = node.record()
        while record.first_child != NOBODY:
            self.link(record.first_child, NOBODY)
        self.link(node.slot, NOBODY)
        node.nodes = None
        self.free_slots.append(node.slot)
        self.handles[node.slot] = None
        self.grids.pop(node.slot, None)

    def check_holds(self, Node node not None):
        node.record()
        if node.nodes is not self:
            raise BadValueError(f"{node!r} belongs to another game")

    def set_drawable(self, Node node not None, Drawable drawable):
        self.check_holds(node)
        self.show(node, drawable)

    cdef int show(self, Node node, Drawable drawable) except -1:
        cdef Record* record = &self.records[node.slot]
        self.drawable_count += (drawable is not None) - (record.drawable != NULL)
        record.drawable = NULL if drawable is None else &drawable.data
        self.mark_dirty(node.slot)
        node.drawable = drawable
        return 0

    def hide(self, Node node not None, uint32_t bits, bint hidden):
        self.check_holds(node)
        cdef Extras* extras = extras_of(node.record())
        extras.hidden = extras.hidden & ~bits | (bits if hidden else 0)
        self.mark_dirty(node.slot)

    def reveal(self, uint32_t bits):
        cdef int slot
        for slot in range(self.count):
            if self.records[slot].extras:
                self.records[slot].extras.hidden &= ~bits
                self.records[slot].extras.total_hidden &= ~bits

    def handle(self, int slot):
        return self.handles[slot] if 0 <= slot < self.count else None

    @property
    def next_serial(self):
        return self.made

    def made_since(self, Py_ssize_t serial):
        cdef Node node
        found = [node for node in (self.handles if serial < self.made else ()) if node is not None
                 and node.serial >= serial]
        found.sort(key=hash)
        return found

    def state(self, bint by_slot=False, left_out=()):
        cdef Node node, above
        cdef const Record* record
        cdef int parent
        rows = []
        for node in self.handles:
            if node is not None and not self.records[node.slot].cosmetic and node not in left_out:
                record = &self.records[node.slot]
                parent = record.parent
                if parent != NOBODY and not by_slot:
                    above = self.handles[parent]
                    parent = <int>above.serial
                rows.append((node.slot if by_slot else node.serial, (<char*>&record.pose)[:sizeof(Pose)]
                             + (<char*>&parent)[:sizeof(int)] + bytes([record.visible])))
        return b"".join([row for _, row in sorted(rows)])

    cdef int link(self, int slot, int parent) except -1:
        cdef Record* record = &self.records[slot]
        if parent != NOBODY:
            extras_of(record)
            extras_of(&self.records[parent])
        if record.next_sibling != NOBODY:
            self.records[record.next_sibling].previous_sibling = record.previous_sibling
        if record.previous_sibling != NOBODY:
            self.records[record.previous_sibling].next_sibling = record.next_sibling
        elif record.parent != NOBODY:
            self.records[record.parent].first_child = record.next_sibling
        record.parent, record.previous_sibling, record.next_sibling = parent, NOBODY, NOBODY
        if parent != NOBODY:
            record.next_sibling, self.records[parent].first_child = self.records[parent].first_child, slot
            if record.next_sibling != NOBODY:
                self.records[record.next_sibling].previous_sibling = slot
        self.mark_dirty(slot)
        return 0

    cdef void mark_dirty(self, int slot) noexcept nogil:
        if not self.records[slot].dirty:
            self.records[slot].dirty, self.dirty[self.dirty_count] = True, slot
            self.dirty_count += 1

    cdef void begin_tick(self) noexcept nogil:
        cdef int slot
        for slot in self.moved[:self.moved_count]:
            self.records[slot].movement = STILL
        self.moved_count = 0

    cdef bint jumped(self, int slot) noexcept nogil:
        while slot != NOBODY and self.records[slot].movement != JUMPED:
            slot = self.records[slot].parent
        return slot != NOBODY

    cdef void _recompute(self, int slot, double between) noexcept nogil:
        cdef Record* record = &self.records[slot]
        cdef const Record* parent = NULL if record.parent == NOBODY else &self.records[record.parent]
        cdef Extras unkept
        cdef Extras* extras = record.extras if record.extras else &unkept
        cdef Pose pose = record.pose
        cdef Box box
        if between < 1.0 and record.movement == MOVED:
            pose = Pose(lerp(extras.before.position, pose.position, between),
                        q_slerp(extras.before.rotation, pose.rotation, between),
                        lerp(extras.before.scale, pose.scale, between))
        unkept.order_bias, unkept.hidden = 0.0, 0
        extras.world, record.shown, record.dirty = posed(&pose), record.visible, False
        extras.total_bias, extras.total_hidden = extras.order_bias, extras.hidden
        self.recomputed += 1
        if record.watch == WATCHED:
            record.watch, self.noticed[self.noticed_count] = NOTICED, slot
            self.noticed_count += 1
        if parent:
            extras.world = compose(&parent.extras.world, &extras.world)
            extras.total_bias += parent.extras.total_bias
            extras.total_hidden |= parent.extras.total_hidden
            record.shown &= parent.shown
        if record.shown and record.drawable:
            box = EVERYWHERE if record.drawable.backdrop else moved_box(&extras.world, &record.drawable.bounds)
            self.index.put(slot, &box)
        else:
            self.index.drop(slot)

    cdef void refresh(self, double between) noexcept nogil:
        """With `between` under 1, what moved is put that far through its move, until the next refresh."""
        cdef int slot, top, ancestor
        for slot in self.moved[:self.moved_count if between < 1.0 else 0]:
            self.mark_dirty(slot)
        for top in self.dirty[:self.dirty_count]:
            if not self.records[top].dirty:
                continue
            ancestor = self.records[top].parent
            while ancestor != NOBODY:
                if self.records[ancestor].dirty:
                    top = ancestor
                ancestor = self.records[ancestor].parent
            slot = top
            while slot != NOBODY:
                self._recompute(slot, between)
                slot = _next_below(self.records, slot, top)
        self.dirty_count = 0
        for slot in self.moved[:self.moved_count if between < 1.0 else 0]:
            self.mark_dirty(slot)

    cdef int collect(self, Pass scene) except -1 nogil:
        cdef int32_t* survivors = scene.room_to_cull(self.count)
        cdef const Record* record
        cdef Planes planes
        cdef const Extras* extras
        cdef Affine world, to_view
        cdef Box box
        cdef double distance
        cdef int slot, seen = 0
        scene.member = 0
        scene.planes(&scene.world_to_view, 0.0, INFINITY, &planes)
        cdef int kept = self.index.cull(&planes, survivors)
        for slot in survivors[:kept]:
            record, extras = &self.records[slot], self.records[slot].extras
            if not (record.shown and record.drawable) or extras != NULL and extras.total_hidden & scene.hides:
                continue
            if (record.parent != NOBODY and extras.grid != NULL
                    and scene.add_grid(extras.grid, &self.records[record.parent].extras.world)):
                seen += 1
                continue
            world, distance = extras.world if extras else posed(&record.pose), 0.0
            if min(record.draw_distance, record.drawable.levels[0].limit) < INFINITY:
                box = moved_box(&world, &record.drawable.bounds)
                box.centre = absolute(sub(scene.viewer, box.centre))
                distance = norm(upper(sub(box.centre, box.half), v3(0.0, 0.0, 0.0)))
            if distance <= record.draw_distance:
                to_view, scene.bias = scene.to_view(&world), extras.total_bias if extras else 0.0
                seen += scene.add_drawable(record.drawable, &to_view, distance, slot)
        scene.moved, self.recomputed = self.recomputed, 0
        scene.visible += seen
        scene.culled += self.drawable_count - seen
        return 0


cdef inline int _next_below(const Record* records, int slot, int top) noexcept nogil:
    """Depth first, with no stack, so a hierarchy may be as deep as it likes."""
    if records[slot].first_child != NOBODY:
        return records[slot].first_child
    while slot != top and records[slot].next_sibling == NOBODY:
        slot = records[slot].parent
    return NOBODY if slot == top else records[slot].next_sibling


cdef void _set_rotation(Record* record, Q rotation) noexcept nogil:
    record.pose.rotation, record.angles = rotation, q_angles(rotation)


cdef void _set_angle(Record* record, int axis, double angle) noexcept nogil:
    (&record.angles.x)[axis] = angle
    record.pose.rotation = q_from_angles(record.angles)


cdef V3 _undo(const Affine* transform, V3 point) except *:
    cdef V3 result
    if not unapply(transform, point, &result):
        raise BadValueError("a scale of 0 has flattened this space, so a point has no place in it")
    return result


cdef V3 _in_parent_space(Node node, V3 point) except *:
    parent = node.parent
    return point if parent is None else _undo((<Node>parent).world(), point)


# Each setter reads its value before it takes the record: converting a value can run a script's code.
cdef class Node:
    def __hash__(self):
        return self.serial  # not its address, so that a set of objects has the same order in a replay

    cdef Record* record(self) except NULL:
        if self.nodes is None:
            raise StateError(f"{self!r} has been destroyed" if self.was_spawned
                             else "this object is in no game; make it with game.spawn(..., cls=...)")
        return &self.nodes.records[self.slot]

    cdef Record* changing(self) except NULL:
        cdef Record* record = Node.record(self)
        cdef Extras* extras = record.extras if record.extras else extras_of(record)
        if record.movement == STILL:
            record.movement, extras.before = MOVED, record.pose
            self.nodes.moved[self.nodes.moved_count] = self.slot
            self.nodes.moved_count += 1
        self.nodes.mark_dirty(self.slot)
        return record

    cdef const Affine* world(self) except NULL:
        cdef const Extras* extras = extras_of(self.record())
        self.nodes.refresh(1.0)
        return &extras.world

    @property
    def exists(self):
        return self.nodes is not None

    @property
    def x(self):
        return self.record().pose.position.x

    @x.setter
    def x(self, double value):
        finite(value, "x")
        self.changing().pose.position.x = value

    @property
    def y(self):
        return self.record().pose.position.y

    @y.setter
    def y(self, double value):
        finite(value, "y")
        self.changing().pose.position.y = value

    @property
    def z(self):
        return self.record().pose.position.z

    @z.setter
    def z(self, double value):
        finite(value, "z")
        self.changing().pose.position.z = value

    @property
    def position(self):
        return new_vec3(self.record().pose.position)

    @position.setter
    def position(self, value):
        cdef V3 position = vec3_of(value, "position")
        self.changing().pose.position = position

    @property
    def pitch(self):
        return self.record().angles.x

    @pitch.setter
    def pitch(self, double value):
        finite(value, "pitch")
        _set_angle(self.changing(), 0, value)

    @property
    def yaw(self):
        return self.record().angles.y

    @yaw.setter
    def yaw(self, double value):
        finite(value, "yaw")
        _set_angle(self.changing(), 1, value)

    @property
    def roll(self):
        return self.record().angles.z

    @roll.setter
    def roll(self, double value):
        finite(value, "roll")
        _set_angle(self.changing(), 2, value)

    @property
    def rotation(self):
        return new_quat(self.record().pose.rotation)

    @rotation.setter
    def rotation(self, value):
        if type(value) is not Quat:
            raise TypeError(f"rotation must be a Quat, got {value!r}; for angles set yaw, pitch and roll")
        _set_rotation(self.changing(), (<Quat>value).q)

    @property
    def scale(self):
        return new_vec3(self.record().pose.scale)

    @scale.setter
    def scale(self, value):
        cdef V3 scale
        read_scale(value, &scale)
        self.changing().pose.scale = scale

    @property
    def visible(self):
        return <bint>self.record().visible

    @visible.setter
    def visible(self, bint value):
        self.record().visible = value
        self.nodes.mark_dirty(self.slot)

    @property
    def draw_distance(self):
        cdef double distance = self.record().draw_distance
        return distance if distance < INFINITY else None

    @draw_distance.setter
    def draw_distance(self, value):
        cdef double distance = INFINITY if value is None else finite(value, "draw_distance")
        if distance < 0.0:
            raise BadValueError(f"draw_distance must be 0 or more, got {distance}")
        self.record().draw_distance = distance

    @property
    def order_bias(self):
        return self.record().extras.order_bias if self.record().extras else 0.0

    @order_bias.setter
    def order_bias(self, double value):
        extras_of(self.record()).order_bias = min(max(finite(value, "order_bias"), -1e12), 1e12)
        self.nodes.mark_dirty(self.slot)

    @property
    def parent(self):
        cdef int parent = self.record().parent
        return None if parent == NOBODY else self.nodes.handles[parent]

    @parent.setter
    def parent(self, Node parent):
        cdef int ancestor = NOBODY
        cdef bint has_children = self.record().first_child != NOBODY
        if parent is not None:
            parent.record()
            if parent.nodes is not self.nodes:
                raise BadValueError("the parent belongs to another game")
            ancestor = parent.slot
        while has_children and ancestor != NOBODY and ancestor != self.slot:
            ancestor = self.nodes.records[ancestor].parent
        if ancestor == self.slot:
            raise BadValueError(f"{self!r} cannot be its own ancestor")
        self.changing().movement = JUMPED
        self.nodes.link(self.slot, NOBODY if parent is None else parent.slot)

    @property
    def children(self):
        found = []
        cdef int child = self.record().first_child
        while child != NOBODY:
            found.append(self.nodes.handles[child])
            child = self.nodes.records[child].next_sibling
        return tuple(reversed(found))

    @property
    def world_position(self):
        return new_vec3(self.world().origin)

    @world_position.setter
    def world_position(self, value):
        cdef V3 position = _in_parent_space(self, vec3_of(value, "world_position"))
        self.changing().pose.position = position

    @property
    def world_matrix(self):
        cdef Affine world = self.world()[0]
        return new_mat4(&world)

    @property
    def forward(self):
        return new_vec3(unit(sub(v3(0.0, 0.0, 0.0), self.world().z)))

    @property
    def right(self):
        return new_vec3(unit(self.world().x))

    @property
    def up(self):
        return new_vec3(unit(self.world().y))

    def to_world(self, point):
        cdef V3 local = vec3_of(point, "point")
        return new_vec3(apply(self.world(), local))

    def to_local(self, point):
        cdef V3 world = vec3_of(point, "point")
        return new_vec3(_undo(self.world(), world))

    def look_at(self, target, up=(0.0, 1.0, 0.0)):
        cdef V3 point = (<Node>target).world().origin if isinstance(target, Node) else vec3_of(target, "target")
        cdef V3 above = vec3_of(up, "up")
        above = sub(_in_parent_space(self, above), _in_parent_space(self, v3(0.0, 0.0, 0.0)))
        point = _in_parent_space(self, point)
        cdef V3 direction = sub(scaled(point, 0.5), scaled(self.record().pose.position, 0.5))  # cannot overflow
        if largest(direction):
            _set_rotation(self.changing(), q_looking(direction, above))

    def teleport(self, position=None):
        if position is not None:
            self.position = position
        self.changing().movement = JUMPED
