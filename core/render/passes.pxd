cimport cython
from libc.stdint cimport int32_t, uint32_t

from pyengine.core.base.linear cimport Affine, V3
from pyengine.core.base.sorting cimport Keyed
from pyengine.core.render.draw_state cimport DrawableData
from pyengine.core.render.drawing cimport Billboard, Draw, DrawStateData, PassData, Planes
from pyengine.core.render.grid_rays cimport GridData
from pyengine.core.scene.frustum cimport Frustum

cdef enum:  # the last two of the bits that hide something from a pass; views have the others
    WITH_SHADOWS = 1 << 30
    FROM_SUN = -0x7FFFFFFF - 1


@cython.final
cdef class Pass:
    cdef PassData data
    cdef Frustum frustum
    cdef Affine world_to_view
    cdef V3 eye, to_sun
    cdef V3 viewer  # levels of detail go by the distance from here
    cdef Affine view_to_culling, culling_to_world  # they differ from the view's while it is frozen
    cdef Frustum culling
    cdef bint is_frozen
    cdef public bint frozen, raycasts, mirrored
    cdef public uint32_t hides
    cdef int lamp_limit
    cdef const GridData* planned  # the grid whose plan view it has
    cdef object grid_in_use
    cdef public int screen
    cdef double console_units  # the fewest in a metre
    cdef double bias  # of the draws that are added next
    cdef int member  # likewise
    cdef public double eye_shift, convergence
    cdef bint fixed
    cdef readonly bint counted
    cdef readonly long long triangles, vertices, visible, culled, particles, moved
    cdef int world_draw_calls, quad_draw_calls

    cdef Keyed* keys  # one for each draw, and as many again to sort with
    cdef int32_t* survivors  # for whoever is culling
    cdef int32_t* cluster_survivors
    cdef int draw_room, key_room, order_room, batch_room, run_room, billboard_room, quad_room, line_room
    cdef int survivor_room, cluster_room
    cdef list looks_in_use

    cdef void begin(self, const Affine* camera, double fov, double near, double far, double height) noexcept nogil
    cdef void begin_shadows(self, Pass view, double reach) noexcept nogil
    cdef int32_t* room_to_cull(self, Py_ssize_t count) except NULL nogil
    cdef void planes(self, const Affine* to_view, double reach, double far, Planes* out) noexcept nogil
    cdef Affine to_view(self, const Affine* world) noexcept nogil
    cdef int add_drawable(self, const DrawableData* drawable, const Affine* to_view, double distance,
                          int owner) except -1 nogil
    cdef Billboard* add_billboards(self, const DrawStateData* state, int count, double depth,
                                   int owner) except NULL nogil
    cdef int add_grid(self, const GridData* grid, const Affine* world) except -1 nogil
    cdef int finish(self) except -1

    cdef Draw* _new_draw(self, const DrawStateData* state, int owner) except NULL nogil
    cdef int _add_layers(self, const DrawStateData* state, const Affine* to_view, int owner) except -1 nogil
    cdef int _add_mesh(self, const DrawStateData* state, Affine to_view, int owner) except -1 nogil
