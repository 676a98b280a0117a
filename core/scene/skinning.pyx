"""Moves vertices with the nodes that they are bound to (linear blend skinning)."""
cimport cython
from libc.math cimport INFINITY, frexp, ldexp, sqrt
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcmp, memset

from pyengine.core.base.linear cimport (Affine, Box, V3, add, apply, box_between, cofactors, compose, determinant, dot,
                                        largest, lower, moved_box, norm, scaled, sub, turn, upper, v3)
from pyengine.core.base.memory cimport padded
from pyengine.core.render.drawing cimport CORNER_BITS, CORNER_MASK, Cluster, MeshData
from pyengine.core.render.geometry cimport Geometry

from pyengine.core.base.arrays import array_of, full, zeros
from pyengine.errors import BadValueError

cdef enum:
    GRID_BITS = 29  # as in geometry.pyx

cdef double FARTHEST = 1e15
cdef double HEAVIEST = 1e3  # of shape keys
cdef tuple IDENTITY = ((1, 0, 0), (0, 1, 0), (0, 0, 1), (0, 0, 0))


@cython.final
cdef class Skin:
    def __cinit__(self, const double[:, ::1] positions not None, const float[:, ::1] normals not None, nodes,
                  binds=None, joints=None, weights=None, bint normalised=False, shape_nodes=None, shape_rests=None,
                  shape_moves=None):
        cdef Py_ssize_t count = positions.shape[0]
        nodes = array_of(nodes, "int32")
        binds = full(IDENTITY, "float64", len(nodes), 4, 3) if binds is None else array_of(binds, "float64")
        if (not count or positions.shape[1] != 3 or normals.shape[0] != count or normals.shape[1] != 3
                or not 0 <= nodes.min() <= nodes.max() < 1 << 30 or binds.shape != (len(nodes), 4, 3)):
            raise BadValueError("a skin needs a normal for each vertex, and a bind matrix for each joint")
        self.positions, self.normals, self.nodes, self.binds = positions, normals, nodes, binds
        self.nodes_needed = nodes.max() + 1
        if joints is not None:
            joints, weights = array_of(joints, "int32"), array_of(weights, "float64")
            if len(joints) != count or joints.shape != weights.shape or not weights.min() >= 0:
                raise BadValueError("each vertex of a skin needs joints, and for each a weight of 0 or more")
            _forget_unweighted(joints, weights)
            for joint in (joints.min(), joints.max()):
                if not 0 <= joint < len(nodes):
                    raise BadValueError(f"a vertex uses joint {joint}, but its skin has {len(nodes)}")
            self.joints, self.weights, self.influences = joints, weights, joints.shape[1]
            _normalise(weights, 1e-9 if normalised else 0.0)
        self.reach = full([INFINITY] * 3 + [-INFINITY] * 3, "float64", len(nodes), 6)
        _measure_reach(self)
        if shape_nodes is not None:
            self._add_shapes(array_of(shape_nodes, "int32"), array_of(shape_rests, "float64"),
                             array_of(shape_moves, "float32"))

    cdef int _add_shapes(self, nodes, rests, moves) except -1:
        if (nodes.shape != rests.shape or moves.shape != (self.positions.shape[0], 6 * len(nodes))
                or not 0 <= nodes.min() <= nodes.max() < 1 << 30
                or not -FARTHEST < moves.min() <= moves.max() < FARTHEST):
            raise BadValueError("each shape key needs a node, a weight, and a finite move for each vertex")
        self.shape_nodes, self.shape_rests, self.shape_moves = nodes, rests, moves
        self.nodes_needed, self.shape_reach = max(self.nodes_needed, nodes.max() + 1), zeros("float64", len(nodes), 3)
        self.shapes = len(nodes)
        cdef Py_ssize_t vertex, key, k
        for vertex in range(self.positions.shape[0]):
            for key in range(self.shapes):
                for k in range(3):
                    self.shape_reach[key, k] = max(self.shape_reach[key, k], abs(self.shape_moves[vertex, 6 * key + k]))
        return 0

    def arguments(self):
        given = {"positions": self.positions, "normals": self.normals, "nodes": self.nodes, "binds": self.binds}
        if self.influences:
            given.update(joints=self.joints, weights=self.weights, normalised=True)
        if self.shapes:
            given.update(shape_nodes=self.shape_nodes, shape_rests=self.shape_rests, shape_moves=self.shape_moves)
        return given

    cdef bint fill_palette(self, const Affine* matrices, Affine* palette) noexcept nogil:
        """A matrix for each joint, and then one for each shape key's weight. Returns whether any changed."""
        cdef Affine* weights = palette + self.nodes.shape[0]
        cdef double weight
        cdef Affine m
        cdef bint changed = False
        cdef int i
        for i in range(self.nodes.shape[0]):
            m = compose(&matrices[self.nodes[i]], <const Affine*>&self.binds[i, 0, 0])
            if not norm(m.x) + norm(m.y) + norm(m.z) + norm(m.origin) < FARTHEST:  # the renderers trust their numbers
                memset(&m, 0, sizeof(Affine))
            changed |= memcmp(&m, &palette[i], sizeof(Affine)) != 0
            palette[i] = m
        for i in range(self.shapes):
            weight = matrices[self.shape_nodes[i]].origin.x - self.shape_rests[i]
            weight = weight if abs(weight) < HEAVIEST else 0.0
            changed |= weight != weights[i].origin.x
            weights[i].origin.x = weight
        return changed

    cdef V3 move(self, Py_ssize_t vertex, const Affine* palette, V3* normal) noexcept nogil:
        cdef Affine m = palette[0]
        cdef const double* joint
        cdef double weight
        cdef int i, k
        if self.influences:
            memset(&m, 0, sizeof(Affine))
        for i in range(self.influences):
            weight, joint = self.weights[vertex, i], <const double*>&palette[self.joints[vertex, i]]
            for k in range(12 if weight else 0):
                (<double*>&m)[k] += weight * joint[k]
        cdef V3 point = (<const V3*>&self.positions[vertex, 0])[0]
        cdef V3 n = v3(self.normals[vertex, 0], self.normals[vertex, 1], self.normals[vertex, 2])
        cdef const float* move
        for i in range(self.shapes):
            weight, move = palette[self.nodes.shape[0] + i].origin.x, &self.shape_moves[vertex, 6 * i]
            if weight:
                point = add(point, scaled(v3(move[0], move[1], move[2]), weight))
                n = add(n, scaled(v3(move[3], move[4], move[5]), weight))
        cdef Affine for_normals = cofactors(&m)
        n = turn(&for_normals, n)
        cdef double size = sqrt(dot(n, n))
        normal[0] = scaled(n, (-1.0 if dot(m.x, for_normals.x) < 0.0 else 1.0) / size) if size else v3(0.0, 1.0, 0.0)
        return apply(&m, point)

    cdef bint mirrors(self, Py_ssize_t vertex, const Affine* palette) noexcept nogil:
        """Whether most of its weight is on mirrored joints."""
        cdef double share = 0.0
        cdef int i
        for i in range(self.influences):
            if self.weights[vertex, i] and determinant(&palette[self.joints[vertex, i]]) < 0.0:
                share += self.weights[vertex, i]
        return share > 0.5 if self.influences else determinant(palette) < 0.0

    def posed(self, const double[:, :, ::1] matrices not None):
        if matrices.shape[0] < self.nodes_needed or matrices.shape[1] != 4 or matrices.shape[2] != 3:
            raise BadValueError("the matrices are for another skeleton")
        result, mirrored = zeros("float64", 2, len(self.positions), 3), zeros("uint8", len(self.positions))
        cdef double[:, :, ::1] out = result, joints = zeros("float64", self.nodes.shape[0] + self.shapes, 4, 3)
        cdef Affine* palette = <Affine*>&joints[0, 0, 0]
        cdef uint8_t[::1] flags = mirrored
        cdef Py_ssize_t i
        self.fill_palette(<const Affine*>&matrices[0, 0, 0], palette)
        for i in range(self.positions.shape[0]):
            (<V3*>&out[0, i, 0])[0] = self.move(i, palette, <V3*>&out[1, i, 0])
            flags[i] = self.mirrors(i, palette)
        return result[0], result[1], mirrored


cdef void _forget_unweighted(int32_t[:, ::1] joints, const double[:, ::1] weights) noexcept nogil:
    cdef Py_ssize_t i
    for i in range(joints.shape[0] * joints.shape[1]):
        (&joints[0, 0])[i] *= (&weights[0, 0])[i] != 0.0


cdef void _normalise(double[:, ::1] weights, double slack) noexcept nogil:
    """A vertex with no weight at all goes with the first joint."""
    cdef Py_ssize_t i, k
    cdef double total
    for i in range(weights.shape[0]):
        total = 0.0
        for k in range(weights.shape[1]):
            total += weights[i, k]
        if 1.0 - slack < total < 1.0 + slack:
            continue
        for k in range(weights.shape[1]):
            weights[i, k] = weights[i, k] / total if total else <double>(k == 0)


cdef void _measure_reach(Skin skin) noexcept nogil:
    cdef Py_ssize_t vertex, i
    cdef V3* corners
    cdef V3 point
    for vertex in range(skin.positions.shape[0]):
        point = (<const V3*>&skin.positions[vertex, 0])[0]
        for i in range(max(skin.influences, 1)):
            if not skin.influences or skin.weights[vertex, i]:
                corners = <V3*>&skin.reach[skin.joints[vertex, i] if skin.influences else 0, 0]
                corners[0], corners[1] = lower(corners[0], point), upper(corners[1], point)


@cython.final
cdef class Deformer:
    def __cinit__(self, Skin skin not None, Geometry geometry not None):
        if geometry.sources.max() >= skin.positions.shape[0]:
            raise BadValueError("the skin is for another mesh")
        self.skin, self.geometry, self.sources = skin, geometry, geometry.sources
        self.palette = full(INFINITY, "float64", skin.nodes.shape[0] + skin.shapes, 4, 3)
        self.reversed, geometry.data.deformed = zeros("uint8", geometry.data.triangles), True

    cdef bint pose(self, const Affine* matrices) noexcept nogil:
        """Sets only the bounds, so that what is then culled is never skinned; returns whether it moved.

        A vertex is a weighted mean of where its joints put it, so it is in the box around the joints' boxes.
        """
        cdef Affine* palette = <Affine*>&self.palette[0, 0, 0]
        cdef V3 low = v3(INFINITY, INFINITY, INFINITY), high = scaled(low, -1.0)
        cdef const V3* corners
        cdef Box box
        cdef int i
        if not self.skin.fill_palette(matrices, palette):
            return False
        cdef V3 swell = v3(0.0, 0.0, 0.0)
        for i in range(self.skin.shapes):
            swell = add(swell, scaled((<V3*>&self.skin.shape_reach[i, 0])[0],
                                      abs(palette[self.skin.nodes.shape[0] + i].origin.x)))
        for i in range(self.skin.nodes.shape[0]):
            corners = <const V3*>&self.skin.reach[i, 0]
            if corners[0].x <= corners[1].x:
                box = box_between(sub(corners[0], swell), add(corners[1], swell))
                box = moved_box(&palette[i], &box)
                low, high = lower(low, sub(box.centre, box.half)), upper(high, add(box.centre, box.half))
        self.geometry.data.bounds, self.stale = box_between(low, high), True
        return True

    cdef int shapes_in_use(self) noexcept nogil:
        cdef int i, count = 0
        for i in range(self.skin.nodes.shape[0], self.palette.shape[0]):
            count += self.palette[i, 3, 0] != 0.0
        return count

    cdef void deform(self) noexcept nogil:
        cdef MeshData* mesh = &self.geometry.data
        cdef const Affine* palette = <const Affine*>&self.palette[0, 0, 0]
        cdef double rounding = 1e-6 * largest(mesh.bounds.half) + 1e-12 * largest(mesh.bounds.centre)
        cdef int exponent = 0, number, first, slot, k
        cdef V3 offset, normal, low, high
        cdef Box box
        frexp(largest(mesh.bounds.half) + rounding + 1e-9, &exponent)
        mesh.grid = ldexp(1.0, exponent - GRID_BITS)
        cdef double steps = 1.0 / mesh.grid
        for number in range(mesh.cluster_count):
            first, low = mesh.clusters[number].first_vertex, v3(INFINITY, INFINITY, INFINITY)
            high = scaled(low, -1.0)
            for slot in range(first, first + padded(mesh.clusters[number].vertices)):
                offset = sub(self.skin.move(self.sources[slot], palette, &normal), mesh.bounds.centre)
                low, high = lower(low, offset), upper(high, offset)
                for k in range(3):
                    (<int32_t*>mesh.position[k])[slot] = <int32_t>((&offset.x)[k] * steps)
                    (<float*>mesh.normal[k])[slot] = (&normal.x)[k]
            box = box_between(low, high)
            for k in range(3):
                mesh.cluster_boxes.centre[k][number] = (&box.centre.x)[k]
                mesh.cluster_boxes.half[k][number] = (&box.half.x)[k] + rounding
        self.rewind()
        self.stale, self.fresh = False, True

    cdef void rewind(self) noexcept nogil:
        """Reverses the triangles that the pose mirrors, so that they still face outwards."""
        cdef const MeshData* mesh = &self.geometry.data
        cdef const Affine* palette = <const Affine*>&self.palette[0, 0, 0]
        cdef int32_t* corners = <int32_t*>mesh.corners
        cdef int i, k, votes, mirrored = 0
        cdef int corner[3]
        cdef Cluster cluster
        for i in range(self.skin.nodes.shape[0]):
            mirrored += determinant(&palette[i]) < 0.0
        if mirrored == self.mirrored_joints and (mirrored == 0 or mirrored == self.skin.nodes.shape[0]):
            return
        self.mirrored_joints = mirrored
        for cluster in mesh.clusters[:mesh.cluster_count]:
            for i in range(cluster.first_triangle, cluster.first_triangle + cluster.triangles):
                votes = 0
                for k in range(3):
                    corner[k] = corners[i] >> k * CORNER_BITS & CORNER_MASK
                    votes += self.skin.mirrors(self.sources[cluster.first_vertex + corner[k]], palette)
                if (votes >= 2) != self.reversed[i]:
                    corners[i] = corner[2] | corner[1] << CORNER_BITS | corner[0] << 2 * CORNER_BITS
                    self.reversed[i], self.rewound = votes >= 2, True
