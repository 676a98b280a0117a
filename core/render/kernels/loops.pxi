# Chooses the pixel loop. Each call below compiles to a loop without the tests of the bits that it makes constant.
from pyengine.core.base.wide cimport *

cdef enum:
    FILTERING = TEXTURED | BILINEAR
    OPTIONS = MIPMAPPED | BOUNDED | MASKED | BLENDING | HAZED | DISTANT  # cheap to test as a loop goes
    CONSOLE_OPTIONS = MASKED | BLENDING | DISTANT | DITHERED
    AS_CONSOLE = DIRECT | AFFINE | UNTESTED | FIFTEEN_BITS | CONSOLE


cdef inline void paint_large(const Painter* p, const Setup* s, int count, int mode) noexcept nogil:
    cdef Target target = target_of(p)
    cdef int lane
    for lane in range(count):
        paint_spans(p, &target, <const Setup*>at_lane(s, lane), mode)


cdef inline void paint_either(const Painter* p, const Setup* s, int count, const BlockList* blocks,
                              int mode) noexcept nogil:
    cdef Target target = target_of(p)
    if blocks:
        paint_listed(p, &target, s, blocks, mode)
    else:
        paint_large(p, s, count, mode)


cdef void paint_triangles(const Painter* p, Setup* s, int count, int mode) noexcept nogil:
    cdef BlockList room
    cdef const BlockList* blocks = &room if not mode & FETCHED and list_blocks(p, s, count, &room) else NULL
    if mode == FLAT:
        paint_either(p, s, count, blocks, FLAT)
    elif mode == SMOOTH:
        paint_either(p, s, count, blocks, SMOOTH)
    elif mode == TEXTURED:
        paint_either(p, s, count, blocks, TEXTURED)
    elif mode == TEXTURED | FLAT:
        paint_either(p, s, count, blocks, TEXTURED | FLAT)
    elif mode == TEXTURED | SMOOTH:
        paint_either(p, s, count, blocks, TEXTURED | SMOOTH)
    elif mode == TEXTURED | MIPMAPPED:
        paint_either(p, s, count, blocks, TEXTURED | MIPMAPPED)
    elif mode == TEXTURED | MIPMAPPED | FLAT:
        paint_either(p, s, count, blocks, TEXTURED | MIPMAPPED | FLAT)
    elif mode == TEXTURED | MIPMAPPED | SMOOTH:
        paint_either(p, s, count, blocks, TEXTURED | MIPMAPPED | SMOOTH)
    elif mode == FILTERING | MIPMAPPED | FLAT:
        paint_either(p, s, count, blocks, FILTERING | MIPMAPPED | FLAT)
    elif mode == FILTERING | MIPMAPPED | SMOOTH:
        paint_either(p, s, count, blocks, FILTERING | MIPMAPPED | SMOOTH)
    elif mode & ~(FILTERING | MIPMAPPED | BOUNDED | FLAT | SMOOTH) == 0:
        paint_either(p, s, count, blocks, mode & (FILTERING | MIPMAPPED | BOUNDED | FLAT | SMOOTH))
    elif mode == SMOOTH | DISTANT:  # a sky
        paint_large(p, s, count, SMOOTH | DISTANT)
    elif mode == FILTERING | ALPHA_ONLY | FLAT | MIXED | DISTANT:
        paint_large(p, s, count, FILTERING | ALPHA_ONLY | FLAT | MIXED | DISTANT)
    elif mode == FILTERING | FLAT | MIXED | DISTANT:  # clouds
        paint_large(p, s, count, FILTERING | FLAT | MIXED | DISTANT)
    elif mode & ~(BLENDING | HAZED) == FILTERING | ALPHA_ONLY | FLAT:  # shadows and sparks
        if mode & MIXED:
            paint_large(p, s, count, mode & HAZED | FILTERING | ALPHA_ONLY | FLAT | MIXED)
        else:
            paint_large(p, s, count, mode & (ADDED | TAKEN | HAZED) | FILTERING | ALPHA_ONLY | FLAT)
    elif mode == FILTERING | FLAT | MIXED | HAZED:  # smoke
        paint_large(p, s, count, FILTERING | FLAT | MIXED | HAZED)
    elif mode == FILTERING | FLAT | MIXED:
        paint_large(p, s, count, FILTERING | FLAT | MIXED)
    elif mode == TEXTURED | FLAT | MASKED:  # leaves and impostors
        paint_large(p, s, count, TEXTURED | FLAT | MASKED)
    elif mode == FILTERING | MIPMAPPED | FLAT | MASKED:
        paint_large(p, s, count, FILTERING | MIPMAPPED | FLAT | MASKED)
    elif mode & ~OPTIONS == FLAT:
        paint_large(p, s, count, mode & OPTIONS | FLAT)
    elif mode & ~OPTIONS == SMOOTH:
        paint_large(p, s, count, mode & OPTIONS | SMOOTH)
    elif mode & ~OPTIONS == TEXTURED | FLAT:
        paint_large(p, s, count, mode & OPTIONS | TEXTURED | FLAT)
    elif mode & ~(OPTIONS | ALPHA_ONLY) == FILTERING | FLAT:
        paint_large(p, s, count, mode & OPTIONS | FILTERING | FLAT)
    elif mode & ~(OPTIONS | ALPHA_ONLY) == FILTERING | SMOOTH:
        paint_large(p, s, count, mode & OPTIONS | FILTERING | SMOOTH)
    elif mode & ~(CONSOLE_OPTIONS | TEXTURED) == AS_CONSOLE | FLAT:
        paint_large(p, s, count, mode & (CONSOLE_OPTIONS | TEXTURED) | AS_CONSOLE | FLAT)
    elif mode & ~(CONSOLE_OPTIONS | TEXTURED) == AS_CONSOLE | SMOOTH:
        paint_large(p, s, count, mode & (CONSOLE_OPTIONS | TEXTURED) | AS_CONSOLE | SMOOTH)
    else:
        paint_large(p, s, count, mode)
