# The block loops: from triangles that are set up, to pixels.
from libc.stdint cimport int32_t

from pyengine.core.canvas cimport Canvas, Rect, TextureData
from pyengine.core.wide cimport *

cdef enum:
    NARROW = 12  # pixels; a wider triangle gains from finding where each of its rows starts and ends

ctypedef struct Plane:  # a value at the top left of the box, and its change for each pixel
    vf first, across, down

ctypedef struct Edge:  # likewise; negative outside
    vi first, across, down

ctypedef struct Setup:  # a triangle in each lane
    vi left, top, right, bottom
    Edge edges[3]
    Plane q, u, v  # q is 1 / depth; u, v and the colours are multiplied by it
    Plane colors[4]
    vi flat_color, draw_number
    vf density  # times depth cubed: twice the texels that a pixel covers

ctypedef struct Target:  # a local copy of what the loops read, which their stores cannot alias
    Canvas canvas
    TextureData texture
    int32_t address_flags

ctypedef struct Along:  # a plane on one row
    vf first, across

ctypedef struct Row:
    Along q, u, v
    Along colors[4]
    vi flat_color
    vf density


cdef inline Along along(const Plane* plane, int lane, vf dy) noexcept nogil:
    return Along(lanef(&plane.first, lane) + lanef(&plane.down, lane) * dy, lanef(&plane.across, lane))


cdef inline vf value_at(Along plane, vf dx) noexcept nogil:
    return plane.first + plane.across * dx


cdef inline vi blend(const Painter* p, vi under, vi color, vf depth, int mode) noexcept nogil:
    cdef vi share = opacity(color)
    if mode & HAZED:
        color = mix(color, splati(0 if mode & (ADDED | TAKEN) else p.air.fog_color), fog_share(&p.air, depth))
    if mode & MIXED and mode & CONSOLE:
        share = share + 64 & ~127
    if mode & MIXED:
        return mix(under, color, share)
    if mode & TAKEN:
        return subtract_bytes(under, mix(splati(0), color, share))
    return add_bytes(under, mix(splati(0), color, share)) if mode & ADDED else color


cdef inline void paint_block(const Painter* p, const Target* target, const Row* row, vi outside, vf dx,
                             int x, int y, int mode) noexcept nogil:
    cdef const Canvas* canvas = &target.canvas
    cdef int block = y * canvas.stride + x * BLOCK_H, pixel = y * canvas.stride + x
    cdef vf q = value_at(row.q, dx), nearest = loadf(canvas.depth + block)
    cdef vi seen = (~less(splat(canvas.cleared_to), nearest) if mode & DISTANT else less(nearest, q)) & ~outside
    if mode & UNTESTED:
        seen = ~outside
    if mode & FETCHED and not signs(seen):
        return

    cdef vf depth = splat(1.0) / q, w = splat(1.0) if mode & AFFINE else depth
    cdef vi uv, under, address = splati(0), color = row.flat_color
    cdef Level level
    if mode & SMOOTH:
        color = pack_bytes(rounded(value_at(row.colors[0], dx) * w),
                           rounded(value_at(row.colors[1], dx) * w),
                           rounded(value_at(row.colors[2], dx) * w),
                           rounded(value_at(row.colors[3], dx) * w) if mode & FETCHED else splati(255))
    if mode & TEXTURED:
        uv = join16(rounded(value_at(row.u, dx) * w), rounded(value_at(row.v, dx) * w))
        level = top_level(&target.texture)
        if mode & MIPMAPPED:
            level = nearest_level(&target.texture, row.density * depth * (depth * depth))
        if mode & BILINEAR:
            color = modulate(color, bilinear(canvas.texels, &target.texture, level, uv))
        elif mode & FETCHED:
            color = modulate(color, gather(canvas.texels, nearest_address(&target.texture, level, uv)))
        else:
            address = nearest_address(&target.texture, level, uv)
        if mode & CONSOLE:
            color = add_bytes(color, color & 0xFFFFFF)
    if mode & MASKED:
        seen &= color  # the sign bit is alpha >= 128

    if mode & (FLAT | SMOOTH):
        under = load_block(canvas.color + pixel, canvas.stride)
        if mode & (BLENDING | HAZED):
            color = blend(p, under, color, depth, mode)
        if mode & FIFTEEN_BITS:
            color = fifteen_bits(dithered(color, x, y) if mode & DITHERED else color)
        store_block(canvas.color + pixel, canvas.stride, pick(seen, color, under))
    if not mode & NO_DEPTH_WRITE:
        storef(canvas.depth + block, pickf(seen, q, nearest))
    if not mode & (NO_DEPTH_WRITE | DIRECT):
        storei(canvas.addresses + block,
               pick(seen, address | target.address_flags, loadi(canvas.addresses + block)))


cdef inline void find_spans(const Setup* s, int lane, int down, int width, vi* starts, vi* ends) noexcept nogil:
    """For LANES rows of blocks, the columns that the triangle may reach. Both count from its box."""
    cdef vi rows = lane_numbers() * BLOCK_H + down
    cdef vf start = splat(0.0), end = splat(width), crossing
    cdef int k, across, step, best_row
    for k in range(3):
        across, step = lanei(&s.edges[k].across, lane), lanei(&s.edges[k].down, lane)
        best_row = lanei(&s.edges[k].first, lane) + max(step, 0) * (BLOCK_H - 1)
        crossing = to_float(rows * step + best_row) / splat(-across if across else 1)
        start = pickf(splati(-across), maxf(start, crossing), start)
        end = pickf(splati(across), minf(end, crossing + splat(1.0625)), end)
    starts[0], ends[0] = truncated(minf(start, splat(width))), truncated(maxf(end, splat(0.0)))


cdef inline void paint_triangle(const Painter* p, const Target* target, const Setup* s, int lane,
                                int mode) noexcept nogil:
    cdef int left = lanei(&s.left, lane), top = lanei(&s.top, lane)
    cdef int right = lanei(&s.right, lane), bottom = lanei(&s.bottom, lane)
    cdef int x, y = top & -BLOCK_H, end, k, covered = 0, span = LANES
    cdef bint wide = right - left > NARROW
    cdef vi columns = lane_numbers() & (BLOCK_W - 1), rows = lane_numbers() >> 2  # BLOCK_W is 4, or LANES 1
    cdef vi starts, ends, e0, e1, e2, offsets
    cdef vi across[3]
    cdef vi row_start[3]
    cdef vf dx, dy
    cdef Row row
    for k in range(3):
        across[k] = splati(lanei(&s.edges[k].across, lane))
        row_start[k] = (rows + (y - top)) * lanei(&s.edges[k].down, lane) + lanei(&s.edges[k].first, lane)
    row.flat_color, row.density = splati(lanei(&s.flat_color, lane)), lanef(&s.density, lane)

    while y < bottom:
        x, end = left, right
        if wide:
            if span == LANES:
                find_spans(s, lane, y - top, right - left, &starts, &ends)
                span = 0
            x, end = left + lanei(&starts, span), left + lanei(&ends, span)
            span += 1
        x &= -BLOCK_W
        offsets = columns + (x - left)
        e0 = row_start[0] + across[0] * offsets
        e1 = row_start[1] + across[1] * offsets
        e2 = row_start[2] + across[2] * offsets
        dx, dy = to_float(offsets), to_float(rows + (y - top))
        row.q = along(&s.q, lane, dy)
        if mode & TEXTURED:
            row.u, row.v = along(&s.u, lane, dy), along(&s.v, lane, dy)
        if mode & SMOOTH:
            for k in range(4):
                row.colors[k] = along(&s.colors[k], lane, dy)
        while x < end:
            paint_block(p, target, &row, e0 | e1 | e2, dx, x, y, mode)
            covered += count_signs(~(e0 | e1 | e2))
            e0 += across[0] * BLOCK_W
            e1 += across[1] * BLOCK_W
            e2 += across[2] * BLOCK_W
            dx += splat(BLOCK_W)
            x += BLOCK_W
        for k in range(3):
            row_start[k] += splati(lanei(&s.edges[k].down, lane) * BLOCK_H)
        y += BLOCK_H
    k = lanei(&s.draw_number, lane)
    (&p.scene.quad_pixels if k < 0 else &p.scene.draws[k].pixels)[0] += covered


cdef inline void paint_lanes(const Painter* p, const Setup* s, int count, int mode) noexcept nogil:
    cdef Target target = Target(p.canvas[0], p.texture, p.address_flags)
    cdef int lane
    for lane in range(count):
        paint_triangle(p, &target, s, lane, mode)


cdef void paint_triangles(const Painter* p, const Setup* s, int count, int mode) noexcept nogil:
    """A constant mode gets a loop of its own; the rest share one that tests the mode as it goes."""
    if mode == FLAT:
        paint_lanes(p, s, count, FLAT)
    elif mode == SMOOTH:
        paint_lanes(p, s, count, SMOOTH)
    elif mode == TEXTURED:
        paint_lanes(p, s, count, TEXTURED)
    elif mode == TEXTURED | FLAT:
        paint_lanes(p, s, count, TEXTURED | FLAT)
    elif mode == TEXTURED | SMOOTH:
        paint_lanes(p, s, count, TEXTURED | SMOOTH)
    elif mode == TEXTURED | MIPMAPPED:
        paint_lanes(p, s, count, TEXTURED | MIPMAPPED)
    elif mode == TEXTURED | MIPMAPPED | FLAT:
        paint_lanes(p, s, count, TEXTURED | MIPMAPPED | FLAT)
    elif mode == TEXTURED | MIPMAPPED | SMOOTH:
        paint_lanes(p, s, count, TEXTURED | MIPMAPPED | SMOOTH)
    elif mode == TEXTURED | FLAT | MIXED:
        paint_lanes(p, s, count, TEXTURED | FLAT | MIXED)
    elif mode == TEXTURED | BILINEAR | MIPMAPPED | FLAT:
        paint_lanes(p, s, count, TEXTURED | BILINEAR | MIPMAPPED | FLAT)
    elif mode == DISTANT | SMOOTH:
        paint_lanes(p, s, count, DISTANT | SMOOTH)
    elif mode == DISTANT | TEXTURED | BILINEAR | FLAT:
        paint_lanes(p, s, count, DISTANT | TEXTURED | BILINEAR | FLAT)
    else:
        paint_lanes(p, s, count, mode)


cdef inline void fill_words(int32_t* words, int count, int32_t value) noexcept nogil:
    cdef int i
    for i in range(count):
        words[i] = value


cdef void clear_depth(Canvas* canvas, float far) noexcept nogil:
    """The far plane is the depth that the buffer is cleared to."""
    cdef float q = 1.0 / far
    cdef Rect stale = canvas.touched if q == canvas.cleared_to else Rect(0, 0, canvas.stride, canvas.rows)
    cdef int y = stale.top
    while y < stale.bottom:
        fill_words(<int32_t*>canvas.depth + y * canvas.stride + stale.left * BLOCK_H,
                   (stale.right - stale.left) * BLOCK_H, (<int32_t*>&q)[0])
        y += BLOCK_H
    canvas.cleared_to, canvas.touched = q, Rect(canvas.stride, canvas.rows, 0, 0)


cdef inline vi resolve_block(const Canvas* canvas, const Atmosphere* air, int block, int pixel) noexcept nogil:
    cdef vf q = loadf(canvas.depth + block)
    cdef vi covered = less(splat(canvas.cleared_to), q)
    if not signs(covered):
        return splati(air.background)
    cdef vi address = loadi(canvas.addresses + block) & covered
    cdef vi color
    if signs(lessi(splati(0), address & ADDRESS)):
        color = gather(canvas.texels, address & ADDRESS)
        if signs(address):
            color = pick(address, modulate(color, load_block(canvas.color + pixel, canvas.stride)), color)
    else:  # every texel is white, so the tint is the colour
        color = load_block(canvas.color + pixel, canvas.stride)
    if air.foggy and signs(covered & less(q * air.fog_start, splat(1.0))):
        color = pick(address << 1, color, mix(color, splati(air.fog_color), fog_share(air, splat(1.0) / q)))
    return pick(covered, color, splati(air.background))


cdef void resolve(const Painter* p) noexcept nogil:
    """Gives every pixel its final opaque colour: texel, tint and fog, or the background."""
    cdef Canvas canvas = p.canvas[0]
    cdef Atmosphere air = p.air
    cdef Rect touched = canvas.touched
    cdef int x, y, row
    for y in range(canvas.rows):
        row = y * canvas.stride
        if y < touched.top or y >= touched.bottom:
            fill_words(canvas.color + row, canvas.stride, air.background)
            continue
        fill_words(canvas.color + row, touched.left, air.background)
        fill_words(canvas.color + row + touched.right, canvas.stride - touched.right, air.background)
        x = touched.left
        while y % BLOCK_H == 0 and x < touched.right:
            store_block(canvas.color + row + x, canvas.stride,
                        resolve_block(&canvas, &air, row + x * BLOCK_H, row + x))
            x += BLOCK_W
