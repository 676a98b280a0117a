"""What the software renderer draws on and samples from."""
from libc.stdint cimport int32_t

cdef enum:
    LONGEST_SIDE = 4096  # of a screen or a texture
    LONGEST_TABLE = 65536

ctypedef struct TextureData:
    # The levels lie under one another, each with a one-texel border that repeats the opposite edge.
    int32_t base, width, height, levels
    bint bilinear

ctypedef struct Rect:
    int left, top, right, bottom  # right and bottom are outside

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
    int stride, rows  # rounded up to whole blocks
    int32_t* color  # in rows
    float* depth  # 1 / depth, in blocks
    int32_t* addresses  # the texel that each pixel will show, in blocks
    float cleared_to  # what `depth` holds outside `touched`
    Rect touched
    const int32_t* texels  # every texture; texel 0 is white
    const TextureData* textures
    Packet* packets  # these three belong to the retro pipeline, which grows the first and the last
    int32_t* table
    int32_t* spare
    int packet_room
    void* scratch  # Kernels.scratch_bytes, aligned to 64


cdef inline int level_row(int height, int level) noexcept nogil:
    return 2 * (height - (height >> level)) + 2 * level
