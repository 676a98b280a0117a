"""Copies skinned vertices to their GL buffers when they have moved, and triangles when they have been mirrored."""
cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free

from pyengine.core.base.memory cimport reserve
from pyengine.core.render.drawing cimport MeshData
from pyengine.core.scene.skinning cimport Deformer

from pyengine.errors import BadValueError

cdef enum:
    GL_ARRAY_BUFFER = 0x8892
    GL_STREAM_DRAW = 0x88E0
    COLUMNS = 9  # of a Geometry

ctypedef void (*BindBuffer)(unsigned, unsigned) noexcept nogil
ctypedef void (*BufferData)(unsigned, Py_ssize_t, const void*, unsigned) noexcept nogil


@cython.final
cdef class Streamer:
    cdef BindBuffer bind_buffer
    cdef BufferData buffer_data
    cdef int32_t* vertices
    cdef int room
    cdef readonly dict deformers

    def __cinit__(self, size_t bind_buffer, size_t buffer_data):
        if not (bind_buffer and buffer_data):
            raise BadValueError("each function needs an address")
        self.bind_buffer, self.buffer_data, self.deformers = <BindBuffer>bind_buffer, <BufferData>buffer_data, {}

    def __dealloc__(self):
        free(self.vertices)

    cdef int _upload(self, unsigned buffer, const MeshData* mesh, Py_ssize_t slots) except -1 nogil:
        cdef Py_ssize_t slot, k
        reserve(&self.vertices, &self.room, slots, COLUMNS * sizeof(int32_t))
        for slot in range(slots):
            for k in range(COLUMNS):  # the columns follow one another
                self.vertices[slot * COLUMNS + k] = mesh.position[0][k * slots + slot]
        self.bind_buffer(GL_ARRAY_BUFFER, buffer)
        self.buffer_data(GL_ARRAY_BUFFER, slots * COLUMNS * sizeof(int32_t), self.vertices, GL_STREAM_DRAW)
        return 0

    def flush(self):
        cdef Deformer deformer
        cdef uint32_t[:, ::1] indices
        for (vertex_buffer, index_buffer), deformer in self.deformers.items():
            if deformer is not None and deformer.fresh:
                self._upload(vertex_buffer, &deformer.geometry.data, deformer.sources.shape[0])
                deformer.fresh = False
                if deformer.rewound:  # bound as an element buffer, it would join whichever vertex array is bound
                    indices, deformer.rewound = deformer.geometry.indices(), False
                    self.bind_buffer(GL_ARRAY_BUFFER, index_buffer)
                    self.buffer_data(GL_ARRAY_BUFFER, 12 * indices.shape[0], &indices[0, 0], GL_STREAM_DRAW)
