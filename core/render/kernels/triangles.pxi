# Triangle rejection and set-up, LANES at a time.
#
# Pixel centres lie at whole multiples of SUBPIXELS. Queued triangles run clockwise on the screen.
from libc.stdint cimport int32_t

from pyengine.core.render.drawing cimport CORNER_BITS, CORNER_MASK
from pyengine.core.base.wide cimport *

cdef enum:  # which faces are drawn
    FRONT = 1
    BACK = 2

ctypedef struct Corner:
    vi x, y
    vf q
    vi code

ctypedef struct Surface:
    vf u, v
    vi color, draw_number

ctypedef struct Gradients:  # of the weights of corners 1 and 2, and the way from corner 0 to the origin
    vf across1, down1, across2, down2, to_left, to_top


cdef inline void load_corners(const int32_t* slots, vi triangles, void* corners) noexcept nogil:
    cdef int k
    for k in range(3):
        load_quads(slots, (triangles >> k * CORNER_BITS & CORNER_MASK) << 2, <vi*>corners + 4 * k)


cdef inline vf twice_area(const Corner* c) noexcept nogil:
    """Its sign is exact: integers give the result where it is small, and floats where it would wrap."""
    cdef vi x1 = c[1].x - c[0].x, y1 = c[1].y - c[0].y, x2 = c[2].x - c[0].x, y2 = c[2].y - c[0].y
    cdef vf rough = to_float(x1) * to_float(y2) - to_float(x2) * to_float(y1)
    return pickf(less(absf(rough), splat(1e9)), to_float(x1 * y2 - x2 * y1), rough)


cdef inline Extent extent(vi left, vi top, vi right, vi bottom) noexcept nogil:
    cdef Extent box
    box.left, box.top, box.right, box.bottom = left, top, right, bottom
    return box


cdef inline Extent pixel_extent(const Painter* p, const Corner* c, int left) noexcept nogil:
    return extent(maxi(mini(mini(c[0].x, c[1].x), c[2].x) + (SUBPIXELS - 1) >> 4, splati(left)),
                  maxi(mini(mini(c[0].y, c[1].y), c[2].y) + (SUBPIXELS - 1) >> 4, splati(0)),
                  mini(maxi(maxi(c[0].x, c[1].x), c[2].x) + (SUBPIXELS - 1) >> 4,
                       splati(min(p.right, p.canvas.width))),
                  mini(maxi(maxi(c[0].y, c[1].y), c[2].y) + (SUBPIXELS - 1) >> 4, splati(p.canvas.height)))


cdef inline vi may_cover(const Painter* p, const Corner* c, int faces, vi* triangles) noexcept nogil:
    """Also turns each triangle clockwise."""
    cdef vf area = twice_area(c)
    cdef vi front = less(area, splat(0.0)), back = less(splat(0.0), area), given = triangles[0]
    cdef Extent box = pixel_extent(p, c, p.left)
    triangles[0] = pick(front, given & CORNER_MASK << CORNER_BITS | given >> 2 * CORNER_BITS
                        | (given & CORNER_MASK) << 2 * CORNER_BITS, given)
    return ((front & -(faces & FRONT) | back & -(faces & BACK))
            & lessi(box.left, box.right) & lessi(box.top, box.bottom)
            & less(splat(p.farthest), maxf(maxf(c[0].q, c[1].q), c[2].q)))


cdef inline Edge edge_from(const Corner* a, const Corner* b, vi left, vi top) noexcept nogil:
    """In sixteenths of the exact function, rounded down, which keeps its sign. A pixel centre on the edge
    is inside only if the edge is a top or a left one."""
    cdef vi across = a.y - b.y, down = b.x - a.x
    cdef Edge edge
    cdef vi top_or_left = lessi(splati(0), across) | equali(across, splati(0)) & lessi(splati(0), down)
    cdef vi fraction = (~top_or_left - across * (a.x & 15) - down * (a.y & 15)) >> 4
    edge.first = across * (left - (a.x >> 4)) + down * (top - (a.y >> 4)) + fraction
    edge.across, edge.down = across, down
    return edge


cdef inline Plane plane_through(const Gradients* g, vf at0, vf at1, vf at2) noexcept nogil:
    cdef vf across = (at1 - at0) * g.across1 + (at2 - at0) * g.across2
    cdef vf down = (at1 - at0) * g.down1 + (at2 - at0) * g.down2
    return Plane(at0 + across * g.to_left + down * g.to_top, across, down)


cdef inline int set_up(const Painter* p, vi triangles, Setup* s) noexcept nogil:
    """Returns the cheapest mode that draws these triangles."""
    cdef Corner c[3]
    cdef Surface f[3]
    cdef int k, mode = p.mode
    load_corners(p.screen, triangles, c)
    load_corners(p.surface, triangles, f)
    cdef Extent box = pixel_extent(p, c, 0)
    cdef vi level, x = box.left & -4, y = box.top & -4  # the largest block's corner
    s.origin_x, s.origin_y = x, y
    s.box = extent((maxi(box.left, splati(p.left)) & -BLOCK_W) - x, (box.top & -BLOCK_H) - y, box.right - x,
                   box.bottom - y)
    for k in range(3):
        s.edges[k] = edge_from(&c[k], &c[(k + 1) % 3], x, y)

    cdef vf per_area = splat(SUBPIXELS) / twice_area(c), unit = splat(65536.0), uv_area
    cdef Gradients g = Gradients(
        to_float(s.edges[2].across) * per_area, to_float(s.edges[2].down) * per_area,
        to_float(s.edges[0].across) * per_area, to_float(s.edges[0].down) * per_area,
        to_float(x * SUBPIXELS - c[0].x) * splat(1.0 / SUBPIXELS),
        to_float(y * SUBPIXELS - c[0].y) * splat(1.0 / SUBPIXELS))
    if mode & LIFTED:
        mode ^= LIFTED
        for k in range(3):
            c[k].q *= splat(1.0 + 1.0 / 16384.0)
    s.q = plane_through(&g, c[0].q, c[1].q, c[2].q)
    if mode & MIPMAPPED:  # the Jacobian of a perspective map is a constant over q cubed
        uv_area = (f[1].u - f[0].u) * (f[2].v - f[0].v) - (f[2].u - f[0].u) * (f[1].v - f[0].v)
        s.density = (absf(uv_area) * per_area * c[0].q * c[1].q * c[2].q
                     * splat(2.0 * SUBPIXELS * p.texture.width * p.texture.height))
        level = level_for(&p.sampler, s.density, splat(1.0) / maxf(maxf(c[0].q, c[1].q), c[2].q))
        s.level = level_at(&p.sampler, level)
        s.level_varies = level ^ level_for(&p.sampler, s.density, splat(1.0) / minf(minf(c[0].q, c[1].q), c[2].q))

    if mode & AFFINE:
        c[0].q = c[1].q = c[2].q = splat(1.0)
    if mode & TEXTURED:
        s.u = plane_through(&g, f[0].u * c[0].q * unit, f[1].u * c[1].q * unit, f[2].u * c[2].q * unit)
        s.v = plane_through(&g, f[0].v * c[0].q * unit, f[1].v * c[1].q * unit, f[2].v * c[2].q * unit)

    s.flat_color, s.draw_number = f[0].color, f[0].draw_number
    if mode & FLAT and any_sign(~(equali(f[0].color, f[1].color) & equali(f[0].color, f[2].color))):
        mode ^= FLAT | SMOOTH
        for k in range(4 if mode & USES_ALPHA else 3):
            s.colors[k] = plane_through(&g, channel(f[0].color, k) * c[0].q, channel(f[1].color, k) * c[1].q,
                                        channel(f[2].color, k) * c[2].q)
    return mode


cdef void paint_queue(Painter* p) noexcept nogil:
    """The cluster in hand keeps its vertices; the clip slots are free again."""
    cdef Setup s
    cdef int i = 0, mode
    p.clip_slots_used = 0
    if not p.queued:
        return
    storei(p.queue + p.queued, splati(p.queue[p.queued - 1]))  # so that the spare lanes hold a real triangle
    while i < p.queued:
        mode = set_up(p, loadi(p.queue + i), &s)
        paint_triangles(p, &s, min(p.queued - i, LANES), mode)
        i += LANES
    p.queued = 0


cdef inline int claim_slots(Painter* p, int count) noexcept nogil:
    """Makes room for a cluster of `count` vertices, and returns its first slot."""
    if p.mesh_slots_used + count + LANES > MESH_SLOTS or p.queued > QUEUE_FULL:
        paint_queue(p)
        p.mesh_slots_used = 0
    p.mesh_slots_used += count
    return p.mesh_slots_used - count


cdef inline int32_t each_corner(int offset) noexcept nogil:
    return offset * (1 | 1 << CORNER_BITS | 1 << 2 * CORNER_BITS)


cdef void queue_whole(Painter* p, const int32_t* corners, int count, int first_slot, int faces) noexcept nogil:
    """For triangles that need no clipping. `corners` is padded."""
    cdef Corner c[3]
    cdef vi triangles, wanted
    cdef int i = 0
    while i < count:
        wanted = lessi(lane_numbers() + i, splati(count))
        triangles = (loadi(corners + i) & wanted) + each_corner(first_slot)
        load_corners(p.screen, triangles, c)
        wanted &= may_cover(p, c, faces, &triangles)
        p.queued += store_where(wanted, triangles, p.queue + p.queued)
        i += LANES
