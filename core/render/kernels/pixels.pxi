# One block of a triangle that is set up: its depth test, its colour and its stores.
from libc.stdint cimport int32_t, int64_t

from pyengine.core.render.canvas cimport Canvas, TILE, TextureData
from pyengine.core.base.wide cimport *

ctypedef struct Extent:
    vi left, top, right, bottom

ctypedef struct Plane:  # a value at the triangle's origin, and its change for each pixel
    vf first, across, down

ctypedef struct Edge:  # likewise; negative outside
    vi first, across, down

ctypedef struct Setup:  # a triangle in each lane
    vi origin_x, origin_y  # the same pixel for every strip and every size of block, so the same values follow
    Extent box  # its part of the strip, from the origin; left and top are on the edges of blocks
    Edge edges[3]
    Plane q, u, v  # q is 1 / depth; u, v and the colours are multiplied by it
    Plane colors[4]
    vi flat_color, draw_number
    vi slopes[3]  # of small triangles' edges: across and down, as halves
    vf density  # times depth cubed: twice the texels that a pixel covers
    Level level  # at its nearest corner
    vi level_varies

ctypedef struct Target:  # a local copy of what the loops read, which their stores cannot alias
    Canvas canvas
    TextureData texture
    Sampler sampler
    vi address_flags, most_cut
    int64_t* pixels

ctypedef struct Along:  # a plane on one row
    vf first, across

ctypedef struct Row:
    Along q, u, v
    Along colors[4]
    vi flat_color
    vf density
    Level level
    bint level_varies  # from pixel to pixel


cdef inline Target target_of(const Painter* p) noexcept nogil:
    cdef Target target
    target.canvas, target.texture, target.sampler, target.pixels = p.canvas[0], p.texture, p.sampler, p.pixels
    target.address_flags, target.most_cut = p.address_flags, p.most_cut
    return target


cdef inline Along along(const Plane* plane, vf dy) noexcept nogil:
    return Along(first_float(&plane.first) + first_float(&plane.down) * dy, first_float(&plane.across))


cdef inline vf value_at(Along plane, vf dx) noexcept nogil:
    return plane.first + plane.across * dx


cdef inline void start_row(const Setup* s, vf dy, int mode, Row* row) noexcept nogil:
    cdef int k
    row.flat_color, row.density = splati(first_int(&s.flat_color)), first_float(&s.density)
    row.q = along(&s.q, dy)
    if mode & MIPMAPPED:
        row.level.size, row.level.corner = splati(first_int(&s.level.size)), splati(first_int(&s.level.corner))
        row.level_varies = first_int(&s.level_varies)
    if mode & TEXTURED:
        row.u, row.v = along(&s.u, dy), along(&s.v, dy)
    if mode & SMOOTH:
        for k in range(4):
            row.colors[k] = along(&s.colors[k], dy)


cdef inline vi blend(const Painter* p, vi under, vi color, vf q, vf depth, int mode) noexcept nogil:
    cdef vi share = opacity(color)
    if mode & HAZED and any_sign(in_fog(&p.air, q)):
        color = mix(color, splati(0 if mode & (ADDED | TAKEN) else p.air.fog_color), fog_share(&p.air, depth))
    if mode & MIXED and mode & CONSOLE:
        share = share + 64 & ~127
    if mode & MIXED:
        return mix(under, color, share)
    if mode & TAKEN:
        return subtract_bytes(under, mix(splati(0), color, share))
    return add_bytes(under, mix(splati(0), color, share)) if mode & ADDED else color


cdef inline void paint_block(const Painter* p, const Target* target, const Row* row, vi inside, vf dx,
                             int x, int y, int mode) noexcept nogil:
    cdef const Canvas* canvas = &target.canvas
    cdef size_t block = block_at(canvas, x, y)
    cdef vf q = value_at(row.q, dx), nearest = loadf(canvas.depth + block)
    cdef vi seen = (~less(splat(canvas.cleared_to), nearest) if mode & DISTANT else less(nearest, q)) & inside
    if mode & UNTESTED:
        seen = inside
    if mode & (FETCHED | SMOOTH | BILINEAR) and not any_sign(seen):  # the others cost less than the branch
        return

    cdef vf depth = splat(1.0) / q, w = splat(1.0) if mode & AFFINE else depth
    cdef vi uv, shares, texel, address = target.address_flags, color = row.flat_color
    cdef Level level
    if mode & SMOOTH:
        color = pack_bytes(rounded(value_at(row.colors[0], dx) * w),
                           rounded(value_at(row.colors[1], dx) * w),
                           rounded(value_at(row.colors[2], dx) * w),
                           rounded(value_at(row.colors[3], dx) * w) if mode & USES_ALPHA else splati(255))
    if mode & TEXTURED:
        if mode & BOUNDED:
            uv = join16(wrapped(value_at(row.u, dx) * w, target.texture.wrap_u),
                        wrapped(value_at(row.v, dx) * w, target.texture.wrap_v))
        else:
            uv = join16(rounded(value_at(row.u, dx) * w), rounded(value_at(row.v, dx) * w))
        level = row.level if mode & MIPMAPPED else top_level(&target.sampler)
        if mode & MIPMAPPED and row.level_varies:
            level = level_at(&target.sampler, level_for(&target.sampler, row.density, depth))
        texel = (corner_address(&target.sampler, level, uv, &shares) if mode & BILINEAR
                 else nearest_address(&target.sampler, level, uv))
        if mode & FETCHED:
            if not fetch(canvas.texels, &target.texture, texel, shares, seen, mode, &texel):
                return
            color = modulate(color, texel)
        else:
            address += texel
        if mode & CONSOLE:
            color = add_bytes(color, color & 0xFFFFFF)
    if mode & MASKED:
        seen &= lessi(target.most_cut, color >> 24 & 255)

    if mode & (FLAT | SMOOTH):
        if mode & (BLENDING | HAZED):
            color = blend(p, loadi(canvas.color + block), color, q, depth, mode)
        if mode & FIFTEEN_BITS:
            color = fifteen_bits(dithered(color, x, y) if mode & DITHERED else color)
        store_if(canvas.color + block, seen, color)
    (canvas.painted if mode & NO_DEPTH_WRITE else canvas.covered)[block // TILE] = True
    if not mode & NO_DEPTH_WRITE:
        storef(canvas.depth + block, pickf(seen, q, nearest))
    if not mode & (NO_DEPTH_WRITE | DIRECT):
        store_if(canvas.addresses + block, seen, address)
    if mode & BILINEAR and not mode & FETCHED:
        shares = join16(shares | shares >> 8, target.sampler.pitch)
        store_if(canvas.filters + block, seen, shares)
