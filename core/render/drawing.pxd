"""What a pass hands to a renderer.

View space has x to the right, y up and depth ahead. Colours are four bytes, red lowest.
"""
from libc.stdint cimport int32_t, int64_t, uint8_t, uint16_t

from pyengine.core.base.linear cimport Affine, Box, V3, v3
from pyengine.core.render.grid_rays cimport GridData

cdef enum:
    CLUSTER_VERTICES = 128
    CLUSTER_TRIANGLES = 256
    CORNER_BITS = 10  # a triangle is three vertex numbers in one word
    CORNER_MASK = (1 << 10) - 1
    WHITE = -1
    NO_TEXTURE = -1
    MOST_LAMPS = 16  # in one pass

cdef enum:  # DrawStateData.flags
    LIT = 1
    FOGGED = 2
    TWO_SIDED = 4
    CUT_OUT = 8
    BLEND_ALPHA = 16
    BLEND_ADD = 32
    BLEND_SUBTRACT = 512
    BLENDED = 16 | 32 | 512
    BACKDROP = 64  # behind everything, in the order drawn
    AFTER_OPAQUE = 16 | 32 | 64 | 512
    FACE_UPRIGHT = 128  # turned to the camera, about its own y
    FACE_SCREEN = 256
    PREPASS = 1024  # the solid pixels of a blended mesh, for the depth buffer
    INSIDE = 2048  # only the back faces
    GLOW = 4096  # lies on the same mesh's surface, and takes no colour from its vertices
    FLIPS_NORMALS = 8192  # of the back faces that it lights
    BAKED = 16384  # the sun is in its vertices' colours already
    SHINE = 32768  # a glow that is the highlights of the lights
    SCROLLS = 65536
    TAKES_LAMPS = 1 | 16384 | 32768

cdef enum:  # Draw.batching: its part in a call that several share
    ALONE, OPENS, JOINS

ctypedef struct Boxes:  # one padded array for each part; `half` is all NULL for points
    float* centre[3]
    float* half[3]

ctypedef struct Planes:  # a point is inside when a x + b y + c z + d >= 0 for all six
    float abcd[6][4]

ctypedef struct Cluster:
    int32_t first_vertex, vertices, first_triangle, triangles

ctypedef struct MeshData:
    # Positions are whole steps of `grid` from the middle of `bounds`. Subtracting a point near the
    # camera is then exact, so precision is best where it shows and clusters meet without cracks.
    const int32_t* position[3]
    const float* normal[3]
    const float* uv[2]
    const int32_t* color
    const int32_t* corners
    const Cluster* clusters
    Boxes cluster_boxes  # from the middle of `bounds`
    Box bounds
    double grid
    int cluster_count, triangles, vertices
    bint colored
    bint deformed  # its vertices change as it is posed

ctypedef struct DrawStateData:
    void* owner  # the DrawState
    const MeshData* mesh  # NULL for billboards
    int mesh_handle, texture, flags
    int32_t color
    int serial, size_rank
    float parallax  # of a backdrop
    int cutoff  # the least alpha that a cut-out keeps
    const void* then  # the DrawStateData of the next layer, or NULL
    float scroll[2]  # of its UVs, each second

ctypedef union Rows:
    float real[12]
    int32_t fixed[12]

ctypedef struct Placement:  # view position = to_view x ((position - anchor) >> shift)
    Rows to_view
    int32_t anchor[3]
    int32_t shifts  # one byte an axis; zero unless the rows are 16.16
    float normal_to_view[9]

ctypedef struct Run:
    int32_t first, count

ctypedef struct Draw:
    const DrawStateData* state
    Run parts  # runs of clusters (none: the whole mesh), or billboards
    uint8_t mirrored, fixed
    uint8_t batching, rewritten  # see scene/batching.pyx
    int member  # of a crowd, from 1; negative if it may move
    bint saturated  # the console's geometry unit ran out of range
    float bias  # added to its depth wherever that decides the order
    uint16_t lamps, near_lamps  # a bit for each that reaches it, and each that may split its edges
    int owner, triangles
    int64_t pixels  # covered; counted by the software renderer
    float to_x[4]  # two rows of the transform again, from the middle of the mesh, to test its boxes with
    float to_depth[4]
    Placement placement

ctypedef struct Billboard:
    float x, y, depth
    float right_x, right_y  # from the middle to the right edge
    int32_t color

ctypedef struct Quad:  # in pixels, y down
    float left, top, right, bottom
    float u0, v0, u1, v1
    int32_t color, texture

ctypedef struct Lens:
    float focal, near, far  # focal is in pixels
    float flat  # if it is orthographic, the depth whose scale every depth has; else 0

ctypedef struct Lamp:  # three vec4 of the GL shader
    float place[3]
    float range
    float color[3]
    float cone_rate  # the share of its light is (the cosine to its direction - cone_edge) x cone_rate
    float direction[3]
    float cone_edge

ctypedef struct Atmosphere:
    int32_t background, fog_color
    bint foggy
    float fog_start, fog_rate  # the share of fog is (depth - start) x rate
    float clear_depth  # what 1 / nearness is at most where there is surely no fog
    float flat_far  # the far plane of an orthographic lens; else 0
    float to_sun[3]  # in view space
    float sunlight[3]
    float ambient[3]

ctypedef struct Retro:
    bint affine, snap, ordering_table, dither, subdivide
    bint console  # also its geometry unit, colours, blending and limits
    bint measured, compared
    int table_length
    double units  # in a metre, on the console
    double depth_ratio  # an edge whose ends differ in depth by more is subdivided
    # What the software renderer found:
    int packets, packet_bytes, extra_vertices, misordered
    double texture_error, vertex_error

ctypedef struct PassData:
    int width, height
    int left, top, texture  # where on its screen it goes, or into which texture
    bint has_world  # if not, the quads go over what is there
    Lens lens
    Atmosphere air
    Retro retro
    double time  # for textures that scroll
    Lamp lamps[MOST_LAMPS]
    int lamp_count
    bint is_shadow_map, has_shadows
    float to_shadow_map[12]  # rows, from view space to its UV and depth
    float shadow_texel  # in metres
    const GridData* grid  # to be raycast, or NULL
    Affine view_to_world
    Draw* draws
    Draw** ordered  # opaque by state, then backdrops, then blended from far to near
    Run* batches  # stretches of `ordered` that are one instanced draw
    Run* runs
    Billboard* billboards
    Quad* quads
    Quad* lines  # each from its top left to its bottom right, over the world and under the quads
    int draw_count, batch_count, run_count, billboard_count, quad_count, line_count
    int64_t quad_pixels
    bint was_shared  # other cores have read its draws


cdef inline double divisor(const Lens* lens, double depth) noexcept nogil:
    """A point is focal / divisor pixels from the middle for each metre."""
    return lens.flat if lens.flat else depth


cdef inline double nearness(const Lens* lens, double depth) noexcept nogil:
    """What the depth buffer holds. It is linear across the screen, and 1 / far at the far plane."""
    return (2.0 - depth / lens.far) / lens.far if lens.flat else 1.0 / depth


cdef inline V3 sight_line(const Lens* lens, V3 point) noexcept nogil:
    return v3(0.0, 0.0, lens.flat) if lens.flat else point


cdef inline float scrolled(const PassData* scene, const DrawStateData* state, int axis) noexcept nogil:
    """A mirrored texture repeats after 2."""
    return state.scroll[axis] * scene.time % 2.0


cdef inline bint uses_packets(const Retro* retro) noexcept nogil:
    return (retro.console or retro.affine or retro.snap or retro.ordering_table or retro.dither or retro.subdivide
            or retro.measured or retro.compared)
