# Small triangles. Loops over a few rows of a few blocks spend their time on mispredicted branches, so the blocks
# that LANES triangles reach are listed first, LANES at a time, and one flat loop then paints them all.
from libc.stdint cimport int32_t, uint16_t

from pyengine.core.base.wide cimport *

cdef enum:
    SMALL = 64  # the most blocks in the box of a small triangle

ctypedef struct BlockList:
    int32_t places[(SMALL + 1) * LANES]  # x and y from the triangle's origin, as halves
    int32_t lanes[(SMALL + 1) * LANES]
    int count


cdef inline bint list_blocks(const Painter* p, Setup* s, int triangles, BlockList* out) noexcept nogil:
    """Returns whether all the triangles are small, and in blocks that are wholly on the screen."""
    cdef vf columns = to_float(s.box.right - s.box.left + (BLOCK_W - 1) & -BLOCK_W) * splat(1.0 / BLOCK_W)
    cdef vf rows = to_float(s.box.bottom - s.box.top + (BLOCK_H - 1) & -BLOCK_H) * splat(1.0 / BLOCK_H)
    cdef vi blocks = truncated(columns * rows), steep = splati(0), zero = splati(0)
    cdef vi best[3]  # the edge's greatest value in the block at the origin
    cdef int k
    for k in range(3):
        steep |= s.edges[k].across + 0x8000 | s.edges[k].down + 0x8000
        s.slopes[k] = join16(s.edges[k].across, s.edges[k].down)
        best[k] = (s.edges[k].first + maxi(s.edges[k].across, zero) * (BLOCK_W - 1)
                   + maxi(s.edges[k].down, zero) * (BLOCK_H - 1))
    cdef vi overhang = ((p.canvas.width & -BLOCK_W) - s.origin_x - s.box.right
                        | (p.canvas.height & -BLOCK_H) - s.origin_y - s.box.bottom)
    if any_sign(lessi(splati(SMALL), blocks) | ~equali(steep >> 16, zero) | overhang):
        return False

    # Block n of a box is in row n / columns, which is a multiplication for numbers this small.
    cdef vi inverse = truncated(splat(32768.0) / columns) + 1, per_column = join16(inverse, inverse)
    cdef vi wrap = join16(truncated(columns) * BLOCK_W, splati(-BLOCK_H)), first = join16(s.box.left, s.box.top)
    cdef vi numbers, places, missed
    cdef int lane, n, count = 0
    for lane in range(triangles):
        n = 0
        while n < lanei(&blocks, lane):
            numbers = lane_numbers() + n
            places = mulhi16(join16(numbers, numbers) << 1, splati(lanei(&per_column, lane)))
            places = numbers * BLOCK_W + lanei(&first, lane) - mullo16(places, splati(lanei(&wrap, lane)))
            missed = ~numbers + lanei(&blocks, lane)
            for k in range(3):
                missed |= dot16(places, splati(lanei(&s.slopes[k], lane))) + lanei(&best[k], lane)
            storei(out.lanes + count, splati(lane))
            count += store_where(~missed, places, out.places + count)
            n += LANES
    out.count = count
    return True


cdef inline void paint_listed(const Painter* p, const Target* target, const Setup* all, const BlockList* blocks,
                              int mode) noexcept nogil:
    cdef vi places, outside, in_block = join16(block_columns(), block_rows())
    cdef const uint16_t* place
    cdef Row row
    cdef const Setup* s
    cdef int i, k, count = blocks.count
    for i in range(count):
        s, place = <const Setup*>at_lane(all, blocks.lanes[i]), <const uint16_t*>&blocks.places[i]
        places, outside = in_block + splati(blocks.places[i]), splati(0)
        for k in range(3):
            outside |= dot16(places, splati(first_int(&s.slopes[k]))) + first_int(&s.edges[k].first)
        start_row(s, to_float(places >> 16), mode, &row)
        paint_block(p, target, &row, ~outside, to_float(places & 0xFFFF), first_int(&s.origin_x) + place[0],
                    first_int(&s.origin_y) + place[1], mode)
        target.pixels[first_int(&s.draw_number)] += LANES - count_signs(outside)
