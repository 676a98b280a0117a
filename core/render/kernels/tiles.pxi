# The start and the end of the opaque picture. Both skip the tiles that already hold what they should.
from libc.stdint cimport int32_t
from libc.string cimport memset

from pyengine.core.render.canvas cimport Canvas, TILE, TILE_H, TILE_W, tile_at
from pyengine.core.render.drawing cimport Atmosphere
from pyengine.core.base.wide cimport *

cdef enum:  # what is known of a tile's pixels
    ALL_COVERED = 1
    ALL_FILTERED = 2  # and tinted
    NONE_FILTERED = 4
    NO_FOG = 8


cdef inline void fill_words(int32_t* words, int count, int32_t value) noexcept nogil:
    cdef int i
    for i in range(count):
        words[i] = value


cdef inline void fill_tile(void* tile, vi value) noexcept nogil:
    cdef int i
    for i in range(TILE // LANES):
        storei(<int32_t*>tile + i * LANES, value)


cdef void mark_strip(const Painter* p, unsigned char* marks) noexcept nogil:
    cdef int first = tile_at(p.canvas, p.left, 0)
    memset(marks + first, True, tile_at(p.canvas, p.right, 0) - first)


cdef void set_empty(const Painter* p, float far) noexcept nogil:
    """Says what an empty tile holds: the far plane and the background. The strip is the whole canvas."""
    cdef float q = 1.0 / far
    if q != p.canvas.cleared_to:
        mark_strip(p, p.canvas.covered)
        p.canvas.cleared_to = q
    if p.air.background != p.canvas.background:
        mark_strip(p, p.canvas.painted)
        p.canvas.background = p.air.background


cdef void clear_depth(const Painter* p) noexcept nogil:
    cdef Canvas canvas = p.canvas[0]
    cdef int x, y, right = p.right
    for x from p.left <= x < right by TILE_W:
        for y from 0 <= y < canvas.rows by TILE_H:
            if canvas.covered[tile_at(&canvas, x, y)]:
                canvas.covered[tile_at(&canvas, x, y)] = False
                fill_tile(canvas.depth + block_at(&canvas, x, y), as_int(splat(canvas.cleared_to)))


cdef inline vi resolve_block(const Canvas* canvas, const Atmosphere* air, Py_ssize_t block, int known) noexcept nogil:
    cdef vf q = loadf(canvas.depth + block)
    cdef vi covered = splati(-1) if known & ALL_COVERED else less(splat(canvas.cleared_to), q), color
    cdef vi filters, address = loadi(canvas.addresses + block) & covered
    if known & ALL_FILTERED:
        filters = loadi(canvas.filters + block)
        color = bilinear(canvas.texels, address & ADDRESS, filters >> 16, filters & 255, filters >> 8 & 255)
        color = modulate(color, loadi(canvas.color + block))
    elif any_sign(lessi(splati(0), address & ADDRESS)):
        if not known & NONE_FILTERED and any_sign(address << 2):  # any other lane takes all of its first texel
            filters = loadi(canvas.filters + block) & address << 2 >> 31
            color = bilinear(canvas.texels, address & ADDRESS, filters >> 16, filters & 255, filters >> 8 & 255)
        else:
            color = gather(canvas.texels, address & ADDRESS)
        if any_sign(address):
            color = pick(address, modulate(color, loadi(canvas.color + block)), color)
    elif known & ALL_COVERED or any_sign(covered):  # every texel is white, so the tint is the colour
        color = loadi(canvas.color + block)
    else:
        return splati(air.background)
    if not known & NO_FOG and any_sign(covered & in_fog(air, q)):
        color = pick(address << 1, color, mix(color, splati(air.fog_color), fog_share(air, splat(1.0) / q)))
    return pick(covered, color, splati(air.background))


cdef inline void resolve_blocks(const Canvas* canvas, const Atmosphere* air, Py_ssize_t first,
                                int known) noexcept nogil:
    cdef Py_ssize_t i
    for i from first <= i < first + TILE by LANES:
        storei(canvas.color + i, resolve_block(canvas, air, i, known))


cdef inline bint resolve_tile(const Canvas* canvas, const Atmosphere* air, Py_ssize_t first) noexcept nogil:
    """Most tiles show one kind of surface, so a quick look saves testing each block. False if the sky shows."""
    cdef vf farthest = loadf(canvas.depth + first)
    cdef vi some = loadi(canvas.addresses + first), all = some
    cdef int i
    for i in range(1, TILE // LANES):
        farthest = minf(farthest, loadf(canvas.depth + first + i * LANES))
        some |= loadi(canvas.addresses + first + i * LANES)
        all &= loadi(canvas.addresses + first + i * LANES)
    if any_sign(~less(splat(canvas.cleared_to), farthest)):
        resolve_blocks(canvas, air, first, 0)
        return False
    cdef bint clear = not any_sign(in_fog(air, farthest))
    if not any_sign(~(all & all << 2)):
        if clear:
            resolve_blocks(canvas, air, first, ALL_COVERED | ALL_FILTERED | NO_FOG)
        else:
            resolve_blocks(canvas, air, first, ALL_COVERED | ALL_FILTERED)
    elif not clear or any_sign(some << 2):
        resolve_blocks(canvas, air, first, ALL_COVERED)
    elif any_sign(lessi(splati(0), some & ADDRESS)):
        resolve_blocks(canvas, air, first, ALL_COVERED | NONE_FILTERED | NO_FOG)
    return True


cdef void resolve(Painter* p) noexcept nogil:
    """Gives every pixel its final opaque colour: texel, tint and fog, or the background."""
    cdef Canvas canvas = p.canvas[0]
    cdef Atmosphere air = p.air
    cdef int x, row, tile, right = p.right, rows = canvas.rows // TILE_H
    for row in range(rows):
        p.sky[row] = Opening(right, 0)
    for x from p.left <= x < right by TILE_W:
        for row in range(rows):
            tile = tile_at(&canvas, x, 0) + row
            if not (canvas.covered[tile] and resolve_tile(&canvas, &air, tile * TILE)):
                p.sky[row] = Opening(min(p.sky[row].left, x), x + TILE_W)
            if canvas.painted[tile] and not canvas.covered[tile]:
                fill_tile(canvas.color + tile * TILE, splati(air.background))
            canvas.painted[tile] = canvas.covered[tile]


cdef void read_rows(const Canvas* given, int32_t* out) noexcept nogil:
    """The picture as an image, `stride` wide."""
    cdef Canvas canvas = given[0]
    cdef int x, y, i
    for y from 0 <= y < canvas.rows by BLOCK_H:
        for x from 0 <= x < canvas.stride by TILE_W:
            for i in range(TILE_W // BLOCK_W):
                store_block(out + y * canvas.stride + x + i * BLOCK_W, canvas.stride,
                            loadi(canvas.color + block_at(&canvas, x, y) + i * LANES))


cdef void paste(Canvas* canvas, const Canvas* picture, int left, int top) noexcept nogil:
    """Whole blocks where the two agree on them, and the rest a pixel at a time."""
    cdef bint aligned = left % BLOCK_W == top % BLOCK_H == 0
    cdef int x, y, width = picture.width & -BLOCK_W if aligned else 0, height = picture.height & -BLOCK_H
    cdef const int32_t* source
    cdef int32_t* target
    for x from 0 <= x < width by BLOCK_W:
        source, target = picture.color + block_at(picture, x, 0), canvas.color + block_at(canvas, left + x, top)
        for y from 0 <= y < height by BLOCK_H:
            storei(target + y * TILE_W, loadi(source + y * TILE_W))
    for y in range(picture.height):
        for x in range(width if y < height else 0, picture.width):
            canvas.color[pixel_at(canvas, left + x, top + y)] = picture.color[pixel_at(picture, x, y)]
    for x from left & -TILE_W <= x < left + picture.width by TILE_W:
        y = tile_at(canvas, x, top)
        memset(canvas.painted + y, True, tile_at(canvas, x, top + picture.height - 1) - y + 1)
