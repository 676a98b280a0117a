"""What the software renderer draws on and samples from."""
from libc.stdint cimport int32_t, int64_t

cdef enum:
    LONGEST_SIDE = 4096  # of a screen or a texture
    LONGEST_TABLE = 65536
    TILE_W = 16  # a cache line of pixels
    TILE_H = 4
    TILE = 16 * 4

cdef enum:  # how a texture wraps
    REPEAT, CLAMP, MIRROR

ctypedef struct TextureData:
    # The levels lie under one another, each with a one-texel border of what lies beyond its edge.
    int32_t base, width, height, levels
    bint bilinear
    int32_t wrap_u, wrap_v
    # A small white one that is filtered, such as a shadow, has a second copy, so many texels on. There, a word
    # holds the alphas of four texels: from the top byte, its own, the right's, the lower's and the lower right's.
    int32_t squares
    int32_t size  # in texels, with any such copy

ctypedef struct PacketCorner:
    int32_t x, y  # in subpixels
    float q, u, v
    int32_t color

ctypedef struct Packet:  # a triangle on the screen, waiting in the ordering table
    PacketCorner corners[3]
    int32_t draw, slot, next
    bint smooth

ctypedef struct Canvas:
    int width, height
    int stride, rows  # rounded up to whole tiles
    int32_t* color  # these four are in blocks, within tiles
    float* depth  # 1 / depth
    int32_t* addresses  # the texel that each pixel will show
    int32_t* filters  # for a filtered one: a byte each of its shares across and down, and its texture's pitch
    unsigned char* covered  # for each tile, whether its depth may differ from `cleared_to`
    unsigned char* painted  # and its colour from `background`
    int tile_pitch  # the tiles of a column
    float cleared_to
    int32_t background
    const int32_t* texels  # every texture; texels 0 and 1 are white
    const TextureData* textures
    Packet* packets  # these three belong to the retro pipeline, which grows the first and the last
    int32_t* table
    int32_t* spare
    int packet_room, first_packet

ctypedef struct Strip:  # the columns that one thread paints
    int left, right  # on the edges of tiles; right is outside
    int slice_width  # the world is painted so many columns at a time
    int64_t* pixels  # how many each draw covers here; the quads' count is at -1
    void* scratch  # Kernels.scratch_bytes, aligned to 64


cdef inline int tile_at(const Canvas* canvas, unsigned x, unsigned y) noexcept nogil:
    """Tiles are numbered as they lie in the buffers: down the columns."""
    return x // TILE_W * canvas.tile_pitch + y // TILE_H


cdef inline int column_words(const Canvas* canvas) noexcept nogil:
    """A column of tiles is one stretch of a buffer. In rows, each core's reading ahead would take the cache lines
    of the next strip. The spare tile keeps neighbouring columns out of the same cache sets."""
    return canvas.tile_pitch * TILE


cdef inline int level_row(int height, int level) noexcept nogil:
    return 2 * (height - (height >> level)) + 2 * level
