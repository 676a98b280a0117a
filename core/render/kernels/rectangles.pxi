# The HUD's quads. They are upright and have no depth, so they need no edges, no division and no set-up.
from libc.math cimport floor

from pyengine.core.render.canvas cimport Canvas, TILE
from pyengine.core.render.drawing cimport Quad
from pyengine.core.base.wide cimport *

cdef enum:
    ON_TOP = FLAT | AFFINE | UNTESTED

ctypedef struct Side:  # one axis of a quad
    int first, end  # the pixels whose centres it covers
    float at_first, slope  # its texture coordinate, in 65536ths


cdef inline Side side_of(double low, double high, double uv_low, double uv_high) noexcept nogil:
    """The ends are snapped to subpixels, as a triangle's corners are."""
    cdef int start = <int>floor(low * SUBPIXELS + 0.5) - SUBPIXELS // 2
    cdef int stop = <int>floor(high * SUBPIXELS + 0.5) - SUBPIXELS // 2
    cdef int first = start + SUBPIXELS - 1 >> 4
    cdef double slope = (uv_high - uv_low) * 65536.0 / max(stop - start, 1)
    return Side(first, stop + SUBPIXELS - 1 >> 4, uv_low * 65536.0 + slope * (first * SUBPIXELS - start),
                slope * SUBPIXELS)


cdef inline void paint_rectangle(const Painter* p, Side across, Side down, int32_t color, int mode) noexcept nogil:
    cdef Target target = target_of(p)
    cdef int x, y, left = max(across.first, p.left) & -BLOCK_W, right = min(across.end, p.right)
    cdef vi rows, columns, outside_rows
    cdef Row row
    row.flat_color, row.q = splati(color), Along(splat(1.0), splat(0.0))
    row.u = Along(splat(across.at_first), splat(across.slope))
    cdef vf density = splat(abs(across.slope * down.slope) * (2.0 / 65536.0 / 65536.0) * p.texture.width
                            * p.texture.height)
    row.level, row.level_varies = level_at(&p.sampler, level_for(&p.sampler, density, splat(1.0))), False
    for y from down.first & -BLOCK_H <= y < down.end by BLOCK_H:
        rows = block_rows() + (y - down.first)
        outside_rows = rows | ~rows + (down.end - down.first)
        row.v = Along(to_float(rows) * down.slope + down.at_first, splat(0.0))
        for x from left <= x < right by BLOCK_W:
            columns = block_columns() + (x - across.first)
            paint_block(p, &target, &row, ~(outside_rows | columns | ~columns + (across.end - across.first)),
                        to_float(columns), x, y, mode)


cdef inline int first_texel(Side side, int texels) noexcept nogil:
    """If each pixel shows the middle of the next texel, and all are in the texture; else -1."""
    cdef double start = side.at_first / 65536.0 * texels - 0.5
    cdef double end = (side.at_first + side.slope * <double>(side.end - side.first)) / 65536.0 * texels - 0.5
    cdef double first = floor(start + 0.5), last = first + (side.end - side.first)
    return <int>first if abs(start - first) + abs(end - last) < 1 / 512.0 and 0 <= first and last <= texels else -1


cdef void blit(const Painter* p, Side across, Side down, int column, int row, int32_t color) noexcept nogil:
    """A picture at its own size, as text mostly is: whole blocks of texels are loaded as they lie."""
    cdef Canvas canvas = p.canvas[0]
    cdef int x, y, pitch = p.texture.width + 2, left = max(across.first, p.left) & -BLOCK_W
    cdef int right = min(across.end, p.right)
    cdef const int32_t* texels = canvas.texels + p.texture.base
    cdef size_t block
    cdef vi texel, columns, rows
    for y from down.first & -BLOCK_H <= y < down.end by BLOCK_H:
        rows = block_rows() + (y - down.first)
        rows |= ~rows + (down.end - down.first)
        for x from left <= x < right by BLOCK_W:
            texel = load_block(texels + ((row + 1 + y - down.first) * pitch + column + 1 + x - across.first), pitch)
            if any_sign(lessi(splati(0), texel >> 24 & 255)):
                columns, block = block_columns() + (x - across.first), block_at(&canvas, x, y)
                columns |= ~columns + (across.end - across.first)
                texel = modulate(texel, splati(color)) & ~((rows | columns) >> 31)
                storei(canvas.color + block, mix(loadi(canvas.color + block), texel, opacity(texel)))
                canvas.painted[block // TILE] = True


cdef void paint_quad(const Painter* p, const Quad* quad) noexcept nogil:
    """The pass has already cut it to the screen."""
    cdef Side across = side_of(quad.left, quad.right, quad.u0, quad.u1)
    cdef Side down = side_of(quad.top, quad.bottom, quad.v0, quad.v1)
    cdef int width = min(across.end, p.right) - max(across.first, p.left)
    if width <= 0:
        return
    (p.pixels - 1)[0] += width * (down.end - down.first)
    cdef int column = -1, row = -1
    if p.mode & TEXTURED and not p.mode & FIFTEEN_BITS:
        column, row = first_texel(across, p.texture.width), first_texel(down, p.texture.height)
    if column >= 0 and row >= 0:
        blit(p, across, down, column, row, quad.color)
    elif p.mode == FLAT | MIXED and quad.color >> 24 == -1:
        paint_rectangle(p, across, down, quad.color, ON_TOP)
    elif p.mode == FLAT | MIXED:
        paint_rectangle(p, across, down, quad.color, ON_TOP | MIXED)
    elif p.mode == TEXTURED | FLAT | MIXED:
        paint_rectangle(p, across, down, quad.color, ON_TOP | MIXED | TEXTURED)
    elif p.mode == FILTERING | FLAT | MIXED:
        paint_rectangle(p, across, down, quad.color, ON_TOP | MIXED | FILTERING)
    elif p.mode == FILTERING | ALPHA_ONLY | FLAT | MIXED:
        paint_rectangle(p, across, down, quad.color, ON_TOP | MIXED | FILTERING | ALPHA_ONLY)
    else:
        paint_rectangle(p, across, down, quad.color,
                        ON_TOP | MIXED | p.mode & (TEXTURED | MIPMAPPED | BILINEAR | BOUNDED | FIFTEEN_BITS))
