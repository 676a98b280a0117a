# The rasteriser's working state.
#
# Vertices go from a mesh to `view`, a cluster at a time, and from there to `screen` and `surface`.
# Triangles that may cover a pixel wait in `queue`, across clusters and objects, so that set-up always
# works on full vectors. Opaque triangles store only a texel's address; `resolve` fetches it once.
from libc.stdint cimport int32_t, int64_t

from pyengine.core.base.linear cimport Affine
from pyengine.core.render.canvas cimport Canvas, LONGEST_SIDE, TILE_W, TextureData, column_words
from pyengine.core.render.drawing cimport Atmosphere, Lens, PassData
from pyengine.core.render.gte cimport Gte
from pyengine.core.base.wide cimport *

cdef enum:
    MESH_SLOTS = 384
    CLIP_SLOTS = 128  # for the corners that clipping makes
    POLYGON = 8  # a triangle cut by five planes has at most this many corners
    QUEUE_LENGTH = 1024
    QUEUE_FULL = 512  # leaves room for a cluster, and for the fans of all the clip slots

    # Screen positions have 4 fractional bits. Within GUARD pixels of the middle, an edge function is
    # at most (2 x 4000)^2 x 16 < 2^30, so only what reaches further needs clipping at the sides.
    SUBPIXELS = 16
    GUARD = 4000

cdef enum:  # what a pixel loop does
    TEXTURED = 1
    MIPMAPPED = 2
    BILINEAR = 4
    FLAT = 8  # one colour for the triangle
    SMOOTH = 16  # a colour for each corner
    MASKED = 32
    MIXED = 64
    ADDED = 128
    HAZED = 256  # blended, with fog; opaque pixels get theirs in `resolve`
    DISTANT = 512  # only where nothing opaque is
    TAKEN = 1024  # subtracted
    BOUNDED = 131072  # the texture is clamped or mirrored
    LIFTED = 262144  # a hair nearer, to lie on what the same triangle drew before
    ALPHA_ONLY = 524288  # it filters a texture that has `squares`
    # The retro pipeline's:
    DIRECT = 2048  # there will be no `resolve`
    AFFINE = 4096
    UNTESTED = 8192  # no depth buffer
    FIFTEEN_BITS = 16384
    DITHERED = 32768
    CONSOLE = 65536  # a tint of 128 is neutral, and alpha is none, half or full
    BLENDING = 64 | 128 | 1024
    USES_ALPHA = 32 | 64 | 128 | 1024
    NO_DEPTH_WRITE = 64 | 128 | 512 | 1024 | 8192
    FETCHED = 32 | 64 | 128 | 512 | 1024 | 2048  # these cannot wait for their texel

cdef enum:  # the top bits of an address
    TINTED = -0x7FFFFFFF - 1  # multiply the texel by the colour buffer
    UNFOGGED = 1 << 30
    FILTERED = 1 << 29  # it is the first of four texels, and `filters` says how to mix them
    ADDRESS = (1 << 29) - 1

cdef enum:  # a vertex's code
    NEEDS_CLIP = -0x7FFFFFFF - 1
    BEHIND = 1 << 30

ctypedef struct ViewVertices:
    float x[128]
    float y[128]
    float depth[128]
    float u[128]
    float v[128]
    int32_t color[128]

ctypedef struct Normals:
    float xyz[3][128]
    float step[128]  # the longest edge that shows the light there smoothly

ctypedef struct Sampler:  # a texture's figures, in every lane
    vi size, steps  # as halves: across and down
    vi pitch, base, last_level
    vf width, height

ctypedef struct Opening:  # the columns outside which opaque things cover everything
    int left, right

ctypedef struct Painter:
    ViewVertices view
    ViewVertices cut
    Normals normals  # of `view`, where lamps light it
    float side  # -1 while the inside of a mesh is lit
    int32_t screen[4 * (MESH_SLOTS + CLIP_SLOTS + LANES)]  # x, y, 1 / depth, code
    int32_t surface[4 * (MESH_SLOTS + CLIP_SLOTS + LANES)]  # u, v, colour, the draw's number
    int32_t queue[QUEUE_LENGTH]
    int mesh_slots_used, clip_slots_used, queued
    Canvas* canvas
    int left, right  # of the strip
    Opening sky[LONGEST_SIDE >> 2]  # for each row of tiles
    int64_t* pixels
    Lens lens
    Atmosphere air
    TextureData texture
    Sampler sampler
    int mode
    vi address_flags
    vi most_cut  # the greatest alpha that a mask drops
    float farthest  # the least 1 / depth that is drawn
    PassData* scene
    int draw_number
    bint making_packets
    Gte gte
    Affine view_to_model


cdef inline unsigned block_at(const Canvas* canvas, unsigned x, unsigned y) noexcept nogil:
    return x // TILE_W * (column_words(canvas) - TILE_W * BLOCK_H) + y * TILE_W + x * BLOCK_H


cdef inline int pixel_at(const Canvas* canvas, int x, int y) noexcept nogil:
    return block_at(canvas, x & -BLOCK_W, y & -BLOCK_H) + y % BLOCK_H * BLOCK_W + x % BLOCK_W


cdef inline const void* at_lane(const void* vectors, int lane) noexcept nogil:
    """Shifts a struct of vectors so that `lane` is the first of each. One register then addresses them all."""
    return <const int32_t*>vectors + lane


cdef inline vf first_float(const void* vector) noexcept nogil:
    return splat((<const float*>vector)[0])


cdef inline int32_t first_int(const void* vector) noexcept nogil:
    return (<const int32_t*>vector)[0]


cdef inline int32_t lanei(const vi* values, int lane) noexcept nogil:
    return (<const int32_t*>values)[lane]
