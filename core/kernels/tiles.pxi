# The start and the end of the opaque picture. Both skip the tiles that already hold what they should.
from libc.stdint cimport int32_t
from libc.string cimport memset

from pyengine.core.canvas cimport Canvas, TILE_H, TILE_W, tile_at
from pyengine.core.drawing cimport Atmosphere
from pyengine.core.wide cimport *


cdef inline void fill_words(int32_t* words, int count, int32_t value) noexcept nogil:
    cdef int i
    for i in range(count):
        words[i] = value


cdef inline void fill_tile_row(void* start, int count, vi value) noexcept nogil:
    cdef int i
    for i in range(count // LANES):
        storei(<int32_t*>start + i * LANES, value)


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
    cdef int x, y, row, right = p.right
    for y from 0 <= y < canvas.rows by TILE_H:
        for x from p.left <= x < right by TILE_W:
            if canvas.covered[tile_at(&canvas, x, y)]:
                canvas.covered[tile_at(&canvas, x, y)] = False
                for row in range(TILE_H // BLOCK_H):
                    fill_tile_row(canvas.depth + (y + row * BLOCK_H) * canvas.stride + x * BLOCK_H,
                                  TILE_W * BLOCK_H, as_int(splat(canvas.cleared_to)))


cdef inline vi resolve_block(const Canvas* canvas, const Atmosphere* air, vf q, vi address, vi tint) noexcept nogil:
    cdef vi covered = less(splat(canvas.cleared_to), q), color = tint
    address &= covered
    if signs(lessi(splati(0), address & ADDRESS)):  # or every texel is white, and the tint is the colour
        color = gather(canvas.texels, address & ADDRESS)
        if signs(address):
            color = pick(address, modulate(color, tint), color)
    if air.foggy and signs(covered & less(q * air.fog_start, splat(1.0))):
        color = pick(address << 1, color, mix(color, splati(air.fog_color), fog_share(air, splat(1.0) / q)))
    return pick(covered, color, splati(air.background))


cdef inline void resolve_tile_row(const Canvas* canvas, const Atmosphere* air, int left, int y) noexcept nogil:
    cdef Py_ssize_t i, block = y * canvas.stride + left * BLOCK_H
    cdef int32_t* pixels = canvas.color + y * canvas.stride + left
    for i in range(TILE_W // BLOCK_W):
        store_block(pixels + i * BLOCK_W, canvas.stride,
                    resolve_block(canvas, air, loadf(canvas.depth + block + i * LANES),
                                  loadi(canvas.addresses + block + i * LANES),
                                  load_block(pixels + i * BLOCK_W, canvas.stride)))


cdef void resolve(const Painter* p) noexcept nogil:
    """Gives every pixel its final opaque colour: texel, tint and fog, or the background."""
    cdef Canvas canvas = p.canvas[0]
    cdef Atmosphere air = p.air
    cdef int y, left, top, tile, right = p.right
    for top from 0 <= top < canvas.rows by TILE_H:
        for left from p.left <= left < right by TILE_W:
            tile = tile_at(&canvas, left, top)
            if canvas.covered[tile]:
                for y from top <= y < top + TILE_H by BLOCK_H:
                    resolve_tile_row(&canvas, &air, left, y)
            elif canvas.painted[tile]:
                for y in range(top, top + TILE_H):
                    fill_tile_row(canvas.color + y * canvas.stride + left, TILE_W, splati(air.background))
            canvas.painted[tile] = canvas.covered[tile]
