# Large triangles: row by row, from where each row starts to where it ends. Their pixels need no edge functions.
from libc.stdint cimport INT32_MIN

from pyengine.core.render.canvas cimport TILE_H
from pyengine.core.base.wide cimport *

ctypedef struct Walker:  # an edge, with a row of pixels in each lane
    vi value, step  # of its function at column 0, and to the rows that come next
    vi across
    vf columns_per_unit

ctypedef struct Spans:  # likewise
    vi start, end  # an empty one starts after, and ends before, any other
    vi length
    Level level  # at its start
    vi level_varies


cdef inline void start_walking(const Edge* edge, vi rows, Walker* out) noexcept nogil:
    out.value = rows * first_int(&edge.down) + first_int(&edge.first)
    out.step, out.across = splati(first_int(&edge.down) * LANES), splati(first_int(&edge.across))
    out.columns_per_unit = splat(-1.0) / to_float(out.across)


cdef inline void find_spans(Walker* edges, vi left, vi right, Spans* out) noexcept nogil:
    """Exactly: a float finds the column nearest to where an edge crosses, and the edge function says its side."""
    cdef vi start = left, end = right, x, is_right
    cdef Walker* edge
    cdef int k
    for k in range(3):
        edge = &edges[k]
        is_right = edge.across >> 31
        x = rounded(minf(maxf(to_float(edge.value) * edge.columns_per_unit, to_float(left)), to_float(right)))
        x -= (edge.value + edge.across * x ^ edge.across) >> 31
        start, end = maxi(start, x & ~is_right), mini(end, x | ~is_right & 0xFFFF)
        edge.value += edge.step
    cdef vi any_pixel = lessi(start, end)
    out.start, out.end = start | splati(0xFFFF) & ~any_pixel, end & any_pixel
    out.length = end - start & any_pixel


cdef inline void find_levels(const Sampler* sampler, const Setup* s, vi rows, Spans* spans) noexcept nogil:
    """Depth only rises or only falls along a row, so a mipmap level that both ends have is that of every pixel."""
    cdef Along q = along(&s.q, to_float(rows))
    cdef vi first = level_for(sampler, first_float(&s.density), splat(1.0) / value_at(q, to_float(spans.start)))
    cdef vi last = level_for(sampler, first_float(&s.density), splat(1.0) / value_at(q, to_float(spans.end - 1)))
    spans.level, spans.level_varies = level_at(sampler, first), ~equali(first, last) & spans.length


cdef inline void paint_row(const Painter* p, const Target* target, const Setup* s, const Spans* spans, int lane,
                           int y, int mode) noexcept nogil:
    """A row of blocks, whose first row of pixels is the spans' `lane`."""
    cdef int k, origin_x = first_int(&s.origin_x), screen_y = first_int(&s.origin_y) + y
    cdef int x = lanei(&spans.start, lane), end = lanei(&spans.end, lane)
    cdef Row row
    for k in range(1, BLOCK_H):
        x, end = min(x, lanei(&spans.start, lane + k)), max(end, lanei(&spans.end, lane + k))
    x, end = x + origin_x, end + origin_x
    if mode & DISTANT and not mode & DIRECT:
        x, end = max(x, p.sky[screen_y // TILE_H].left), min(end, p.sky[screen_y // TILE_H].right)
    if x >= end:
        return
    x &= -BLOCK_W
    start_row(s, to_float(block_rows() + y), mode, &row)
    if mode & MIPMAPPED and row.level_varies:
        row.level.size, row.level.corner = by_row(&spans.level.size, lane), by_row(&spans.level.corner, lane)
        row.level_varies = False
        for k in range(BLOCK_H):
            row.level_varies |= lanei(&spans.level_varies, lane + k)
    cdef vi columns = block_columns() + (x - origin_x)
    cdef vf dx = to_float(columns)
    # From the least integer, so that one signed comparison tests both ends.
    cdef vi into = columns - by_row(&spans.start, lane) + INT32_MIN, limit = by_row(&spans.length, lane) + INT32_MIN
    while True:
        paint_block(p, target, &row, lessi(into, limit), dx, x, screen_y, mode)
        into += BLOCK_W
        dx += splat(BLOCK_W)
        x += BLOCK_W
        if x >= end:
            return


cdef inline void paint_spans(const Painter* p, const Target* target, const Setup* s, int mode) noexcept nogil:
    """`s` is shifted to the triangle's lane. Rows and columns count from the triangle's origin."""
    cdef int k, lane, y, top = first_int(&s.box.top), bottom = first_int(&s.box.bottom)
    cdef vi left = splati(first_int(&s.box.left)), right = splati(first_int(&s.box.right))
    cdef vi rows = lane_numbers() + top, covered = splati(0)
    cdef Walker edges[3]
    cdef Spans spans
    for k in range(3):
        start_walking(&s.edges[k], rows, &edges[k])
    for y from top <= y < bottom by LANES:
        find_spans(edges, left, right & lessi(rows, splati(bottom)), &spans)
        if any_sign(-spans.length):
            covered += spans.length
            if mode & MIPMAPPED and first_int(&s.level_varies):
                find_levels(&target.sampler, s, rows, &spans)
            for lane from 0 <= lane < min(bottom - y, <int>LANES) by BLOCK_H:
                paint_row(p, target, s, &spans, lane, y + lane, mode)
        rows += LANES
    target.pixels[first_int(&s.draw_number)] += lane_sum(covered)
