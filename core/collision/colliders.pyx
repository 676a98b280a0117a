"""Every body of a scene, with or without a physics engine, and the queries on them.

The hierarchy says which objects have moved, so a body that keeps still costs nothing.
"""
cimport cython
from libc.math cimport copysign, fabs, sqrt
from libc.stdlib cimport free
from libc.string cimport memcmp

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport (Pose, absolute, add, apply, box_between, cross, determinant, dot, inverse,
                                        largest, lower, moved_box, no_turn, norm, posed, scaled, sub, turn, turning,
                                        unapply, unit, upper, v3)
from pyengine.core.base.memory cimport reserve
from pyengine.core.base.quaternions cimport Quat
from pyengine.core.base.vectors cimport new_vec3, vec3_of
from pyengine.core.collision.bounds cimport (Ray, area, bounds_of, encloses, entry, intersect, joined, probe_of,
                                             ray_entry, ray_of)
from pyengine.core.collision.convex cimport find_way_out, furthest, separation, time_of_impact, times
from pyengine.core.collision.shapes cimport DEEPEST_BRANCH, Branch, Triangle
from pyengine.core.scene.nodes cimport UNWATCHED, WATCHED, extras_of

from array import array

from pyengine.errors import BadValueError

include "tree.pxi"
include "searching.pxi"
include "landing.pxi"
include "outlines.pxi"

cdef double FAR = 1e6  # metres: the longest ray, and the furthest that one starts
cdef double TOO_FAR = 1e30  # for single precision


cdef class Collider:
    def __cinit__(self, Node owner not None, body, Shape shape not None, bint listens, *_):
        self.owner, self.shape, self.listens, self.leaf, self.gone = owner, shape, listens, NONE, True
        self.layer, self.hits = 1 << min(max(<int>body.layer, 0), LAYERS - 1), -1
        if body.hits is not None:
            self.hits = sum([1 << layer for layer in body.hits])
        self.flags = (STATIC * <bint>body.static | DYNAMIC * <bint>body.dynamic | TRIGGER * <bint>body.trigger
                      | CHARACTER * (body.step is not None) | {"box": BOX, "sphere": SPHERE}.get(body.shape, 0))
        self.senses, self.reports_end = True, self.flags & (TRIGGER | CHARACTER)

    cdef Convex convex(self) noexcept:
        return Convex(self.shape.points, self.shape.count, self.radius, self.frame, ZERO)

    cdef double rim(self) noexcept:
        """A character touches what it has stopped this near to."""
        return 0.01 * self.radius if self.flags & CHARACTER else 0.0

    cdef V3 carry(self, V3 point) noexcept:
        """How far a point that is fixed to it has moved in this tick."""
        cdef V3 own
        if not (self.flags & STIRRED and unapply(&self.before, point, &own)):
            return ZERO
        return sub(apply(&self.frame, own), apply(&self.before, own))


@cython.final
@cython.freelist(4)
cdef class RayHit:
    cdef readonly Node other
    cdef V3 _point, _normal
    cdef readonly double distance

    def __init__(self, Node other not None, point, normal, double distance):
        self._point, self._normal = vec3_of(point, "point"), vec3_of(normal, "normal")
        self.other, self.distance = other, distance

    @property
    def point(self):
        return new_vec3(self._point)

    @property
    def normal(self):
        return new_vec3(self._normal)

    cdef tuple _fields(self):
        return self.other, self.point, self.normal, self.distance

    def __eq__(self, other):
        return self._fields() == (<RayHit>other)._fields() if type(other) is RayHit else NotImplemented

    def __hash__(self):
        return hash(self._fields())

    def __repr__(self):
        return "RayHit(other={!r}, point={!r}, normal={!r}, distance={!r})".format(*self._fields())


cdef V3 _place(value, str name) except *:
    cdef V3 place = vec3_of(value, name)
    if largest(place) > FAR:
        raise BadValueError(f"each part of {name} must be at most {FAR:,.0f}, got {(place.x, place.y, place.z)}")
    return place


cdef double _length(value, str name) except -1:
    cdef double length
    try:
        length = value
    except TypeError:
        raise TypeError(f"{name} must be a number, got {value!r}") from None
    except OverflowError:
        length = -1.0
    if not 0.0 <= length <= FAR:
        raise BadValueError(f"{name} must be from 0 to {FAR:,.0f}, got {value}")
    return length


def _age(Collider collider not None):
    return collider.serial


@cython.final
cdef class Colliders:
    def __cinit__(self, Nodes nodes not None, axes=(1, 1, 1)):
        self.nodes, self.by_slot, self.stirred, self.axes = nodes, [], [], vec3_of(axes, "axes")
        self.tree.root = self.tree.unused = NONE

    def __dealloc__(self):
        free(self.tree.forks)

    def add(self, Collider collider not None):
        self.nodes.check_holds(collider.owner)
        cdef int slot = collider.owner.slot
        extras_of(collider.owner.record())
        self.by_slot += [None] * (slot + 1 - len(self.by_slot))
        if collider.serial or self.by_slot[slot] is not None:
            raise BadValueError("an object has one body, and a collider one object")
        if collider.senses and not self.sensors:  # nobody has asked about the moves so far
            self.catch_up()
        self.serial, self.count, self.sensors = self.serial + 1, self.count + 1, self.sensors + collider.senses
        self.listeners += collider.listens
        self.by_slot[slot], collider.slot, collider.serial, collider.gone = collider, slot, self.serial, False
        collider.flags |= FRESH
        if self.nodes.records[slot].watch == UNWATCHED:
            self.nodes.records[slot].watch = WATCHED
        self.nodes.mark_dirty(slot)

    def remove(self, Collider collider not None):
        if not (collider.slot < len(self.by_slot) and self.by_slot[collider.slot] is collider):
            raise BadValueError("that collider is not here")
        if collider.leaf != NONE:
            remove_leaf(&self.tree, collider.leaf)
        self.count, self.sensors = self.count - 1, self.sensors - collider.senses
        self.listeners -= collider.listens
        self.by_slot[collider.slot], collider.leaf, collider.gone = None, NONE, True
        if not self.sensors:
            self.end_tick()

    # Keeping up with the objects

    cdef int catch_up(self) except -1:
        cdef Nodes nodes = self.nodes
        cdef Collider collider
        cdef int slot
        nodes.refresh(1.0)
        while nodes.noticed_count:
            nodes.noticed_count -= 1
            slot = nodes.noticed[nodes.noticed_count]
            collider = self.by_slot[slot] if slot < len(self.by_slot) else None
            nodes.records[slot].watch = UNWATCHED if collider is None else WATCHED
            if collider is not None:
                self._follow(collider)
        return 0

    cdef int _follow(self, Collider collider) except -1:
        cdef Affine frame = self.nodes.records[collider.slot].extras.world
        cdef double size
        if collider.flags & CHARACTER:  # it stays upright and round, whatever its object does
            size = norm(frame.y)
            frame = Affine(v3(size, 0.0, 0.0), v3(0.0, size, 0.0), v3(0.0, 0.0, size), frame.origin)
        if collider.flags & FRESH or not self.sensors or self.nodes.jumped(collider.slot):
            collider.before = frame
        elif memcmp(&frame, &collider.frame, sizeof(Affine)) == 0:
            return 0
        collider.frame, collider.radius = frame, collider.shape.radius
        if collider.radius:
            collider.radius *= max(norm(frame.x), norm(frame.y), norm(frame.z))
        self.stir(collider)
        return self._fit(collider)

    cdef int stir(self, Collider collider) except -1:
        """Its touches will be looked at again."""
        if not self.sensors:
            collider.flags &= ~FRESH
        elif not collider.flags & STIRRED:
            collider.flags |= STIRRED
            self.stirred.append(collider)
        return 0

    cdef int _fit(self, Collider collider) except -1:
        """A leaf has room to spare, mostly ahead, so that a body seldom has to find a new place in the tree."""
        cdef Box box = moved_box(&collider.frame, &collider.shape.box)
        cdef Box was = moved_box(&collider.before, &collider.shape.box)
        cdef V3 move = times(sub(box.centre, was.centre), self.axes)
        cdef V3 rim = scaled(SPACE, collider.radius + collider.rim())
        box = box_between(times(sub(lower(sub(box.centre, box.half), sub(was.centre, was.half)), rim), self.axes),
                          times(add(upper(add(box.centre, box.half), add(was.centre, was.half)), rim), self.axes))
        cdef bint fits = dot(add(absolute(box.centre), absolute(box.half)), SPACE) < TOO_FAR
        cdef Bounds roomy
        if fits:
            collider.reach = roomy = bounds_of(box)
            if not collider.flags & STATIC:
                box.half = add(box.half, scaled(self.axes, 0.2 * min(largest(box.half), 2.0)))
                move = scaled(move, min(8.0, 2.0 * largest(box.half) / (largest(move) + 1e-9)))
                roomy = bounds_of(Box(add(box.centre, move), add(box.half, absolute(move))))
        if collider.leaf != NONE:
            if (fits and encloses(&self.tree.forks[collider.leaf].bounds, &collider.reach)
                    and area(&self.tree.forks[collider.leaf].bounds) <= 8.0 * area(&roomy)):
                return 0
            remove_leaf(&self.tree, collider.leaf)
            collider.leaf = NONE
        if fits:
            collider.leaf = insert_leaf(&self.tree, &roomy, (collider.layer << LAYERS * (collider.flags & TRIGGER != 0))
                                        | SENSOR * collider.senses, <PyObject*>collider)
        return 0

    cdef int end_tick(self) except -1:
        cdef Collider collider
        cdef bint leapt
        for collider in self.stirred:
            leapt = largest(sub(collider.frame.origin, collider.before.origin)) > 8.0
            collider.flags, collider.before = collider.flags & ~(STIRRED | FRESH), collider.frame
            if leapt and not collider.gone:
                self._fit(collider)
        del self.stirred[:]
        return 0

    # Queries for the core. They see things as the last `catch_up` left them.

    cdef list around(self, const Bounds* bounds, int kinds):
        """Those that have been within the bounds in this tick."""
        cdef list found = []
        if self.tree.root != NONE:
            self.visits += _gather(self.tree.forks, self.tree.root, bounds, kinds, found)
        return found

    cdef bint cast(self, Query* query, Collider only=None) noexcept:
        """Finds the first that the query's shape meets on its way."""
        cdef bint ray = query.shape.count == 1 and query.shape.radius == 0.0
        return largest(query.motion) > 0.0 and run_search(self, query, RAY if ray else CAST, only)

    cdef bint land(self, Query* query, Patch* patch) noexcept:
        """As a cast of an upright capsule straight down, but it fails if anything is beside or above its lower end."""
        return run_landing(self, query, patch)

    cdef bint deepest(self, Query* query, double margin, Collider only=None) noexcept:
        """Finds the piece that its shape is deepest in, or else the nearest within `margin`. It does not move."""
        cdef Query still = query[0]
        still.motion, still.hit.at.gap = ZERO, margin
        still.box.half = add(query.box.half, scaled(SPACE, max(margin, 0.0)))
        run_search(self, &still, DEEPEST, only)
        query.hit = still.hit
        return query.hit.collider != NULL

    # Queries for scripts

    cdef PyObject* _collider_of(self, ignore) except? NULL:
        if not isinstance(ignore, Node):
            raise TypeError(f"ignore must be a GameObject, got {type(ignore).__name__}")
        cdef Node node = ignore
        if node.nodes is None:
            return NULL
        self.nodes.check_holds(node)
        return <PyObject*>self.by_slot[node.slot] if node.slot < len(self.by_slot) else NULL

    def first_hit(self, origin, radius, direction, distance, int layers, ignore):
        cdef V3 start = _place(origin, "origin"), way = unit(vec3_of(direction, "direction"))
        cdef double reach = _length(distance, "distance"), size = _length(radius, "radius")
        if largest(way) == 0.0:
            raise BadValueError("a ray's direction must not be zero")
        cdef Query query = ball_query(start, size, scaled(way, reach), layers & EVERY_LAYER)
        if ignore is not None:
            query.ignored = self._collider_of(ignore)
        query.skipped, query.axes = AWAY, self.axes
        self.catch_up()
        if not self.cast(&query):
            return None
        cdef Node other = (<Collider>query.hit.collider).owner
        cdef RayHit hit = RayHit.__new__(RayHit)
        hit.other, hit.distance = other, reach * min(query.hit.time, 1.0)
        hit._normal = add(query.hit.at.normal, ZERO)
        hit._point = query.hit.at.point if size else add(start, scaled(way, hit.distance))
        return hit

    def outlines(self, eye):
        cdef list numbers = []
        cdef V3 place = vec3_of(eye, "eye")
        cdef Bounds near = bounds_of(Box(times(place, self.axes), scaled(self.axes, OUTLINE_RANGE)))
        cdef Collider collider
        self.catch_up()
        for collider in self.around(&near, -1):
            if not collider.flags & AWAY:
                add_outline(numbers, collider, place)
        return array("d", numbers)

    def overlapping(self, Shape shape not None, position, Quat rotation not None, int layers):
        cdef Pose pose = Pose(_place(position, "position"), rotation.q, SPACE)
        cdef Convex convex = Convex(shape.points, shape.count, shape.radius, posed(&pose), ZERO)
        cdef Query query = query_of(&convex, ZERO, 0)
        cdef Bounds bounds = bounds_of(Box(times(query.box.centre, self.axes), times(query.box.half, self.axes)))
        cdef Collider each
        query.axes, layers = self.axes, layers & EVERY_LAYER
        self.catch_up()
        cdef list near = self.around(&bounds, layers | layers << LAYERS)
        near.sort(key=_age)
        return [each.owner for each in near if self.deepest(&query, 1e-7, each)]
