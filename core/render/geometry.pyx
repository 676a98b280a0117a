"""A mesh as the renderers want it: cut into small clusters that are culled and transformed as one."""
cimport cython
from libc.math cimport ceil, floor, frexp, ldexp
from libc.stdint cimport int32_t, uint32_t, uint8_t

from pyengine.core.base.linear cimport Box, V3, add, box_between, largest, lower, scaled, sub, upper
from pyengine.core.base.memory cimport padded
from pyengine.core.base.sorting cimport Keyed, morton_key, sort_keyed
from pyengine.core.meshing.triangles cimport check_triangles
from pyengine.core.render.drawing cimport CLUSTER_TRIANGLES, CLUSTER_VERTICES, CORNER_BITS, CORNER_MASK, Cluster, WHITE

from pyengine.core.base.arrays import full, zeros
from pyengine.errors import BadValueError

cdef enum:
    GRID_BITS = 29  # so that the difference of two positions fits 31 bits

ctypedef struct Cutter:
    const int32_t* triangles
    const Keyed* order
    int32_t* local  # each vertex's number in the cluster being tried, or -1
    int32_t* corners
    int32_t* sources  # the vertex behind each slot
    Cluster* clusters
    int cluster_count, slots


cdef bint _try_cluster(Cutter* c, int first, int end) noexcept nogil:
    cdef int32_t* sources = c.sources + c.slots
    cdef int i = first, k, vertex, count = 0
    while i < end and count <= CLUSTER_VERTICES:
        c.corners[i] = 0
        for k in range(3):
            vertex = c.triangles[3 * c.order[i].item + k]
            if c.local[vertex] < 0:
                c.local[vertex], sources[count] = count, vertex
                count += 1
            c.corners[i] |= c.local[vertex] << k * CORNER_BITS
        i += 1
    for i in range(count):
        c.local[sources[i]] = -1
    if count > CLUSTER_VERTICES:
        return False
    for i in range(count, padded(count)):
        sources[i] = sources[0]
    c.clusters[c.cluster_count] = Cluster(c.slots, count, first, end - first)
    c.cluster_count += 1
    c.slots += padded(count)
    return True


cdef void _cut(Cutter* c, int first, int end) noexcept nogil:
    """Halves space until each part fits: in Morton order that is where the highest differing bit flips."""
    if end - first <= CLUSTER_TRIANGLES and _try_cluster(c, first, end):
        return
    cdef uint32_t differing = c.order[first].key ^ c.order[end - 1].key
    cdef int middle = (first + end) // 2
    if differing:
        while differing & (differing - 1):
            differing &= differing - 1
        middle = first
        while not c.order[middle].key & differing:
            middle += 1
    _cut(c, first, middle)
    _cut(c, middle, end)


cdef Box _bounds(const V3* points, const int32_t* used, Py_ssize_t count) noexcept nogil:
    cdef V3 low = points[used[0]], high = low
    cdef Py_ssize_t i
    for i in range(count):
        low, high = lower(low, points[used[i]]), upper(high, points[used[i]])
    return box_between(low, high)


cdef tuple _cluster(const V3* points, Py_ssize_t vertex_count, const int32_t[:, ::1] triangles, Box bounds):
    cdef int i, count = triangles.shape[0]
    corners, clusters = zeros("int32", count + 16), zeros("int32", count, 4)
    sources = zeros("int32", 16 * count + CLUSTER_VERTICES)
    cdef int32_t[::1] corner_view = corners, source_view = sources, local = full(-1, "int32", vertex_count)
    cdef int32_t[:, ::1] cluster_view = clusters, keys = zeros("int32", 2 * count, 2)
    cdef Keyed* order = <Keyed*>&keys[0, 0]
    cdef Cutter c = Cutter(&triangles[0, 0], order, &local[0], &corner_view[0], &source_view[0],
                           <Cluster*>&cluster_view[0, 0], 0, 0)
    cdef V3 middle
    with nogil:
        for i in range(count):
            middle = add(add(points[triangles[i, 0]], points[triangles[i, 1]]), points[triangles[i, 2]])
            order[i] = Keyed(morton_key(scaled(middle, 1.0 / 3.0), &bounds), i)
        if count > CLUSTER_TRIANGLES or not _try_cluster(&c, 0, count):  # a small mesh keeps its order
            sort_keyed(order, order + count, count)
            _cut(&c, 0, count)
    return corners, clusters[:c.cluster_count].copy(), sources[:c.slots].copy()


@cython.final
cdef class Geometry:
    def __cinit__(self, const double[:, ::1] positions not None, const int32_t[:, ::1] triangles not None,
                  const float[:, ::1] uvs, const float[:, ::1] normals not None, const uint8_t[:, ::1] colors):
        cdef Py_ssize_t count = positions.shape[0]
        check_triangles(positions, triangles)
        if (normals.shape[0] != count or normals.shape[1] != 3
                or uvs is not None and (uvs.shape[0] != count or uvs.shape[1] != 2)
                or colors is not None and (colors.shape[0] != count or colors.shape[1] != 4)):
            raise BadValueError("each vertex needs a normal of 3 numbers, a uv of 2 and a colour of 4")
        cdef const V3* points = <const V3*>&positions[0, 0]
        cdef int exponent = 0, k
        self.data.bounds = _bounds(points, &triangles[0, 0], 3 * triangles.shape[0])
        frexp(largest(self.data.bounds.half), &exponent)
        self.data.grid = ldexp(1.0, max(exponent, -900) - GRID_BITS)  # finer would underflow to 0
        self.corners, self.clusters, self.sources = _cluster(points, count, triangles, self.data.bounds)
        self.columns = zeros("int32", 9, len(self.sources))
        self._boxes = zeros("float32", 6, padded(len(self.clusters)))

        cdef int32_t[:, ::1] columns = self.columns, clusters = self.clusters
        cdef int32_t[::1] corners = self.corners, sources = self.sources
        cdef float[:, ::1] boxes = self._boxes
        for k in range(3):
            self.data.position[k], self.data.normal[k] = &columns[k, 0], <float*>&columns[3 + k, 0]
            self.data.cluster_boxes.centre[k], self.data.cluster_boxes.half[k] = &boxes[k, 0], &boxes[3 + k, 0]
        self.data.uv[0], self.data.uv[1] = <float*>&columns[6, 0], <float*>&columns[7, 0]
        self.data.color, self.data.colored = &columns[8, 0], colors is not None
        self.data.corners, self.data.triangles = &corners[0], triangles.shape[0]
        self.data.clusters, self.data.cluster_count = <Cluster*>&clusters[0, 0], clusters.shape[0]
        for k in range(self.data.cluster_count):
            self.data.vertices += clusters[k, 1]
            _fill_cluster(&self.data, k, &sources[0], points, &normals[0, 0],
                          NULL if uvs is None else <float*>&uvs[0, 0],
                          NULL if colors is None else <int32_t*>&colors[0, 0])
        self.columns, self.corners = self.columns.frozen(), self.corners.frozen()
        self.clusters, self.sources = self.clusters.frozen(), self.sources.frozen()

    def indices(self):
        result = zeros("uint32", self.data.triangles, 3)
        cdef uint32_t[:, ::1] out = result
        cdef Cluster cluster
        cdef int i, k
        for cluster in self.data.clusters[:self.data.cluster_count]:
            for i in range(cluster.first_triangle, cluster.first_triangle + cluster.triangles):
                for k in range(3):
                    out[i, k] = cluster.first_vertex + (self.data.corners[i] >> k * CORNER_BITS & CORNER_MASK)
        return result


cdef double _spare_repeats(const float* uvs, const int32_t* used, int count) noexcept nogil:
    """What one coordinate can lose, since it only costs precision: an even number, for a mirrored texture, which
    leaves it on the same side of a clamped one."""
    cdef double low = uvs[2 * <Py_ssize_t>used[0]], high = low
    cdef int i
    for i in range(count):
        low, high = min(low, uvs[2 * <Py_ssize_t>used[i]]), max(high, uvs[2 * <Py_ssize_t>used[i]])
    return 2.0 * (floor((low - 1.0) / 2.0) if low > 1.0 else ceil(high / 2.0) if high < 0.0 else 0.0)


cdef void _fill_cluster(MeshData* mesh, int number, const int32_t* sources, const V3* points,
                        const float* normals, const float* uvs, const int32_t* colors) noexcept nogil:
    cdef int slot, k, first = mesh.clusters[number].first_vertex, count = mesh.clusters[number].vertices
    cdef Box box = _bounds(points, sources + first, count)
    cdef V3 offset = sub(box.centre, mesh.bounds.centre)
    cdef Py_ssize_t vertex
    cdef double spare[2]
    for k in range(2 if uvs else 0):
        spare[k] = _spare_repeats(uvs + k, sources + first, count)
    for k in range(3):
        mesh.cluster_boxes.centre[k][number] = (&offset.x)[k]
        mesh.cluster_boxes.half[k][number] = (&box.half.x)[k] + 1e-6 * largest(mesh.bounds.half)
    for slot in range(first, first + padded(count)):
        vertex = sources[slot]
        offset = sub(points[vertex], mesh.bounds.centre)
        for k in range(3):
            (<int32_t*>mesh.position[k])[slot] = <int32_t>floor((&offset.x)[k] / mesh.grid + 0.5)
            (<float*>mesh.normal[k])[slot] = normals[3 * vertex + k]
        for k in range(2 if uvs else 0):
            (<float*>mesh.uv[k])[slot] = uvs[2 * vertex + k] - spare[k]
        (<int32_t*>mesh.color)[slot] = colors[vertex] if colors else WHITE
