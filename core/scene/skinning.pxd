cimport cython
from libc.stdint cimport int32_t, uint8_t

from pyengine.core.base.linear cimport Affine, V3
from pyengine.core.render.geometry cimport Geometry


@cython.final
cdef class Skin:
    cdef const double[:, ::1] positions
    cdef const float[:, ::1] normals
    cdef const int32_t[::1] nodes
    cdef const double[:, :, ::1] binds
    cdef const int32_t[:, ::1] joints
    cdef const double[:, ::1] weights
    cdef const int32_t[::1] shape_nodes  # each holds a shape key's weight as its X
    cdef const double[::1] shape_rests  # the weights at which the positions are given
    cdef const float[:, ::1] shape_moves  # of each vertex, six for each key: its position's and its normal's
    cdef double[:, ::1] shape_reach
    cdef int shapes
    cdef double[:, ::1] reach  # the lowest and highest corner of what each joint moves
    cdef int influences, nodes_needed  # no influences: the first joint carries every vertex

    cdef int _add_shapes(self, nodes, rests, moves) except -1
    cdef bint fill_palette(self, const Affine* matrices, Affine* palette) noexcept nogil
    cdef V3 move(self, Py_ssize_t vertex, const Affine* palette, V3* normal) noexcept nogil
    cdef bint mirrors(self, Py_ssize_t vertex, const Affine* palette) noexcept nogil


@cython.final
cdef class Deformer:
    cdef Skin skin
    cdef readonly Geometry geometry
    cdef const int32_t[::1] sources
    cdef double[:, :, ::1] palette
    cdef uint8_t[::1] reversed  # for each triangle, whether its corners now run the other way
    cdef int mirrored_joints  # when the corners were last put in order
    cdef bint stale  # the vertices are not yet where the palette puts them
    cdef bint fresh  # they have moved since a renderer last copied them
    cdef bint rewound  # and so have the corners

    cdef bint pose(self, const Affine* matrices) noexcept nogil
    cdef int shapes_in_use(self) noexcept nogil
    cdef void deform(self) noexcept nogil
    cdef void rewind(self) noexcept nogil
