# Large triangles: row by row, from where each row starts to where it ends.
from pyengine.core.base.wide cimport *

cdef enum:
    NARROW = 12  # pixels; a wider triangle gains from finding where each of its rows starts and ends


cdef inline void find_spans(const Setup* s, int down, int first, int end, vi* starts, vi* ends) noexcept nogil:
    """For LANES rows of blocks, the columns from `first` to `end` that the triangle may reach."""
    cdef vi rows = lane_numbers() * BLOCK_H + down
    cdef vf low = splat(first), high = splat(end), crossing
    cdef int k, across, step, best_row
    for k in range(3):
        across, step = first_int(&s.edges[k].across), first_int(&s.edges[k].down)
        best_row = first_int(&s.edges[k].first) + max(step, 0) * (BLOCK_H - 1)
        crossing = to_float(rows * step + best_row) / splat(-across if across else 1)
        low = pickf(splati(-across), maxf(low, crossing), low)
        high = pickf(splati(across), minf(high, crossing + splat(1.0625)), high)
    starts[0], ends[0] = truncated(minf(low, splat(end))) & -BLOCK_W, truncated(maxf(high, splat(0.0)))


cdef int count_rows(const Setup* s, int top, int bottom, int left, int right) noexcept nogil:
    """The pixels of rows that are hidden, and so not painted. A device's GPU would still have to visit them."""
    cdef int y, k, low, high, value, across, count = 0
    for y in range(top, bottom):
        low, high = left, right
        for k in range(3):
            across = first_int(&s.edges[k].across)
            value = first_int(&s.edges[k].first) + first_int(&s.edges[k].down) * y
            if value + across * low < 0:
                low = (across - 1 - value) // across if across > 0 else high
            if low < high and value + across * (high - 1) < 0:
                high = value // -across + 1 if across < 0 else low
            if low >= high:
                break
        count += max(high - low, 0)
    return count


cdef inline void paint_spans(const Painter* p, const Target* target, const Setup* s, int mode) noexcept nogil:
    """`s` is shifted to the triangle's lane. x and y count from the triangle's origin."""
    cdef int origin_x = first_int(&s.origin_x), origin_y = first_int(&s.origin_y)
    cdef int left = first_int(&s.box.left), right = first_int(&s.box.right)
    cdef int y = first_int(&s.box.top), bottom = first_int(&s.box.bottom)
    cdef int x, end, k, span = LANES
    cdef vi starts, ends, e0, e1, e2, columns, covered = splati(0)
    cdef vi across[3]
    cdef vi row_start[3]
    cdef vf dx
    cdef Row row
    for k in range(3):
        across[k] = splati(first_int(&s.edges[k].across))
        row_start[k] = (block_rows() + y) * first_int(&s.edges[k].down) + first_int(&s.edges[k].first)

    if mode & DISTANT and origin_y + bottom > p.sky_end:
        end, bottom = bottom, max(p.sky_end - origin_y, y)
        target.pixels[first_int(&s.draw_number)] += count_rows(s, bottom, end, left, right)
    while y < bottom:
        x, end = left, right
        if right - left > NARROW:
            if span == LANES:
                find_spans(s, y, left, right, &starts, &ends)
                span = 0
            x, end = lanei(&starts, span), lanei(&ends, span)
            span += 1
        columns = block_columns() + x
        e0 = row_start[0] + across[0] * columns
        e1 = row_start[1] + across[1] * columns
        e2 = row_start[2] + across[2] * columns
        dx = to_float(columns)
        start_row(s, to_float(block_rows() + y), mode, &row)
        while x < end:
            paint_block(p, target, &row, e0 | e1 | e2, dx, origin_x + x, origin_y + y, mode)
            covered += ~(e0 | e1 | e2) >> 31
            e0 += across[0] * BLOCK_W
            e1 += across[1] * BLOCK_W
            e2 += across[2] * BLOCK_W
            dx += splat(BLOCK_W)
            x += BLOCK_W
        for k in range(3):
            row_start[k] += splati(first_int(&s.edges[k].down) * BLOCK_H)
        y += BLOCK_H
    target.pixels[first_int(&s.draw_number)] -= lane_sum(covered)
