"""A body's shape as queries see it: convex, or triangles in a bounding volume hierarchy."""
cimport cython
from libc.math cimport INFINITY
from libc.stdint cimport int32_t
from libc.stdlib cimport free, realloc

from pyengine.core.base.linear cimport box_between, cross, largest, lower, sub, upper
from pyengine.core.base.memory cimport reserve
from pyengine.core.collision.bounds cimport area, bounds_of, joined

from pyengine.errors import BadValueError

cdef enum:
    LEAF = 4  # triangles, at most
    BINS = 12
    DEEPEST = 40  # from here on a branch is just halved, so that no mesh can make the tree much deeper

ctypedef struct Item:
    Bounds bounds
    Triangle triangle

cdef Bounds NOWHERE
NOWHERE.low[:], NOWHERE.high[:] = [INFINITY, INFINITY, INFINITY], [-INFINITY, -INFINITY, -INFINITY]


cdef inline double _middle(const Item* item, int axis) noexcept nogil:
    return <double>item.bounds.low[axis] + item.bounds.high[axis]


cdef int _split(Item* items, int count) noexcept nogil:
    """Parts them along their longest axis, by the surface area heuristic. Returns how many come first."""
    cdef Bounds bins[BINS]
    cdef double costs[BINS]
    cdef int sizes[BINS]
    cdef double low, high, start = 0.0, length = 0.0
    cdef int i, k, axis = 0, cut = 1, size
    for k in range(3):
        low, high = INFINITY, -INFINITY
        for i in range(count):
            low, high = min(low, _middle(&items[i], k)), max(high, _middle(&items[i], k))
        if high - low > length:
            axis, start, length = k, low, high - low
    if length == 0.0:
        return count // 2
    cdef double scale = BINS * 0.9999 / length
    for k in range(BINS):
        bins[k], sizes[k] = NOWHERE, 0
    for i in range(count):
        k = <int>((_middle(&items[i], axis) - start) * scale)
        bins[k], sizes[k] = joined(&bins[k], &items[i].bounds), sizes[k] + 1
    cdef Bounds side = NOWHERE
    size = 0
    for k in range(1, BINS):
        side, size = joined(&side, &bins[k - 1]), size + sizes[k - 1]
        costs[k] = area(&side) * size
    side, size = NOWHERE, 0
    for k in range(BINS - 1, 0, -1):
        side, size = joined(&side, &bins[k]), size + sizes[k]
        costs[k] += area(&side) * size
    for k in range(2, BINS):
        cut = k if costs[k] < costs[cut] else cut
    size = 0
    for i in range(count):
        if <int>((_middle(&items[i], axis) - start) * scale) < cut:
            items[i], items[size] = items[size], items[i]
            size += 1
    return size


cdef void _grow(Branch* branches, int* made, int index, Item* items, int first, int count, int depth) noexcept nogil:
    cdef int i, half, child = made[0]
    cdef Bounds bounds = NOWHERE
    if count <= LEAF:
        for i in range(first, first + count):
            bounds = joined(&bounds, &items[i].bounds)
        branches[index] = Branch(bounds, first, count)
        return
    half = _split(items + first, count) if depth < DEEPEST else count // 2
    made[0] += 2
    _grow(branches, made, child, items, first, half, depth + 1)
    _grow(branches, made, child + 1, items, first + half, count - half, depth + 1)
    branches[index] = Branch(joined(&branches[child].bounds, &branches[child + 1].bounds), child, 0)


cdef int _list_triangles(Shape shape, const int32_t[:, ::1] rows, Item* items) except -1:
    """Those that have an area."""
    cdef Triangle triangle
    cdef V3 a, b, c
    cdef int i, k
    for i in range(rows.shape[0]):
        for k in range(3):
            triangle.corners[k] = rows[i, k]
            if not 0 <= rows[i, k] < shape.count:
                raise BadValueError(f"a triangle uses point {rows[i, k]}, but there are {shape.count}")
        a, b, c = shape.points[rows[i, 0]], shape.points[rows[i, 1]], shape.points[rows[i, 2]]
        if largest(cross(sub(b, a), sub(c, a))) > 0.0:
            items[shape.triangle_count] = Item(bounds_of(box_between(lower(a, lower(b, c)), upper(a, upper(b, c)))),
                                               triangle)
            shape.triangle_count += 1
    return 0


cdef int _build(Shape shape, const int32_t[:, ::1] rows) except -1:
    cdef Item* items = NULL
    cdef int i, item_room = 0, triangle_room = 0, branch_room = 0
    try:
        reserve(&items, &item_room, rows.shape[0], sizeof(Item))
        _list_triangles(shape, rows, items)
        if not shape.triangle_count:
            return 0
        reserve(&shape.triangles, &triangle_room, shape.triangle_count, sizeof(Triangle))
        reserve(&shape.branches, &branch_room, 2 * shape.triangle_count, sizeof(Branch))
        shape.branch_count = 1
        _grow(shape.branches, &shape.branch_count, 0, items, 0, shape.triangle_count, 0)
        for i in range(shape.triangle_count):
            shape.triangles[i] = items[i].triangle
    finally:
        free(items)
    shape.triangles = <Triangle*>_shrunk(shape.triangles, shape.triangle_count * sizeof(Triangle))
    shape.branches = <Branch*>_shrunk(shape.branches, shape.branch_count * sizeof(Branch))
    return 0


cdef void* _shrunk(void* block, size_t size) noexcept nogil:
    cdef void* smaller = realloc(block, size)
    return smaller if smaller else block


@cython.final
cdef class Shape:
    def __cinit__(self, const double[:, ::1] points not None, double radius, const int32_t[:, ::1] triangles=None):
        self.memory, self.radius, self.meshed = points, radius, triangles is not None
        if not points.shape[0] or points.shape[1] != 3 or self.meshed and triangles.shape[1] != 3:
            raise BadValueError("a shape needs rows of three numbers")
        self.points, self.count = <const V3*>&points[0, 0], points.shape[0]
        cdef V3 point, low = self.points[0], high = low
        for point in self.points[:self.count]:
            if not (abs(point.x) + abs(point.y) + abs(point.z) < 1e16 and 0.0 <= radius < 1e16):
                raise BadValueError("a shape is too large")
            low, high = lower(low, point), upper(high, point)
        self.box = box_between(low, high)
        if self.meshed:
            _build(self, triangles)

    def __dealloc__(self):
        free(self.triangles)
        free(self.branches)

    @property
    def nbytes(self):
        return self.count * sizeof(V3) + self.triangle_count * sizeof(Triangle) + self.branch_count * sizeof(Branch)
