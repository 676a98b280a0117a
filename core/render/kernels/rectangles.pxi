# The HUD's quads. They are upright and have no depth, so they need no edges, no division and no set-up.
from libc.math cimport floor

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
    row.density = splat(abs(across.slope * down.slope) * (2.0 / 65536.0 / 65536.0) * p.texture.width * p.texture.height)
    for y from down.first & -BLOCK_H <= y < down.end by BLOCK_H:
        rows = block_rows() + (y - down.first)
        outside_rows = rows | ~rows + (down.end - down.first)
        row.v = Along(to_float(rows) * down.slope + down.at_first, splat(0.0))
        for x from left <= x < right by BLOCK_W:
            columns = block_columns() + (x - across.first)
            paint_block(p, &target, &row, outside_rows | columns | ~columns + (across.end - across.first),
                        to_float(columns), x, y, mode)


cdef void paint_quad(const Painter* p, const Quad* quad) noexcept nogil:
    """The pass has already cut it to the screen."""
    cdef Side across = side_of(quad.left, quad.right, quad.u0, quad.u1)
    cdef Side down = side_of(quad.top, quad.bottom, quad.v0, quad.v1)
    cdef int width = min(across.end, p.right) - max(across.first, p.left)
    if width <= 0:
        return
    (p.pixels - 1)[0] += width * (down.end - down.first)
    if p.mode == FLAT | MIXED and quad.color >> 24 == -1:
        paint_rectangle(p, across, down, quad.color, ON_TOP)
    elif p.mode == FLAT | MIXED:
        paint_rectangle(p, across, down, quad.color, ON_TOP | MIXED)
    elif p.mode == TEXTURED | FLAT | MIXED:
        paint_rectangle(p, across, down, quad.color, ON_TOP | MIXED | TEXTURED)
    elif p.mode == FILTERING | FLAT | MIXED:
        paint_rectangle(p, across, down, quad.color, ON_TOP | MIXED | FILTERING)
    else:
        paint_rectangle(p, across, down, quad.color,
                        ON_TOP | MIXED | p.mode & (TEXTURED | MIPMAPPED | BILINEAR | BOUNDED | FIFTEEN_BITS))
