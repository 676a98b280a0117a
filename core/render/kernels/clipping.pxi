# Cuts the few triangles that cross the near plane or leave the guard band (Sutherland and Hodgman).
from libc.math cimport isfinite
from libc.stdint cimport int32_t

from pyengine.core.render.drawing cimport CORNER_BITS, CORNER_MASK, divisor
from pyengine.core.base.wide cimport *

ctypedef struct Point:
    double x, y, depth, u, v
    double color[4]


cdef inline double clearance(const Painter* p, const Point* point, int plane) noexcept nogil:
    if plane == 0:
        return point.depth - p.lens.near
    cdef double offset = (point.x if plane <= 2 else point.y) * p.lens.focal
    return GUARD * divisor(&p.lens, point.depth) + (offset if plane & 1 else -offset)


cdef inline void crossing(const Point* inside, const Point* outside, double share, Point* out) noexcept nogil:
    """Always from the inside, so that two triangles cut their shared edge at the same point."""
    cdef const double* a = <const double*>inside
    cdef const double* b = <const double*>outside
    cdef size_t k
    for k in range(sizeof(Point) // sizeof(double)):
        (<double*>out)[k] = a[k] + (b[k] - a[k]) * share


cdef int cut_polygon(const Point* corners, const double* room, int count, int most, Point* out) noexcept nogil:
    """Keeps the part where `room`, given for each corner, is not negative."""
    cdef int i, before = count - 1, kept = 0
    cdef double here, last = room[before]
    for i in range(count):
        here = room[i]
        if kept + (here >= 0.0) + ((here >= 0.0) != (last >= 0.0)) > most:
            return 0  # rounding has made a sliver concave
        if here >= 0.0 > last:
            crossing(&corners[i], &corners[before], here / (here - last), &out[kept])
            kept += 1
        elif last >= 0.0 > here:
            crossing(&corners[before], &corners[i], last / (last - here), &out[kept])
            kept += 1
        if here >= 0.0:
            out[kept] = corners[i]
            kept += 1
        before, last = i, here
    return kept


cdef inline void view_point(const Painter* p, int vertex, Point* point) noexcept nogil:
    cdef int k
    point.x, point.y, point.depth = p.view.x[vertex], p.view.y[vertex], p.view.depth[vertex]
    point.u, point.v = p.view.u[vertex], p.view.v[vertex]
    for k in range(4):
        point.color[k] = p.view.color[vertex] >> 8 * k & 255


cdef inline bint is_beside_strip(const Painter* p, const Point* corners) noexcept nogil:
    """Or above or below it, with a pixel to spare. Most of the ground that crosses the near plane is."""
    cdef double x, y, w, left = p.left - 0.5 * p.canvas.width - 1, right = p.right - 0.5 * p.canvas.width + 1
    cdef double top = 0.5 * p.canvas.height + 1
    cdef int i, sides = 15
    for i in range(3):
        x, y, w = corners[i].x * p.lens.focal, corners[i].y * p.lens.focal, divisor(&p.lens, corners[i].depth)
        sides &= (x < left * w) | (x > right * w) << 1 | (y > top * w) << 2 | (y < -top * w) << 3
    return sides


cdef void queue_clipped(Painter* p, int32_t triangle, int faces) noexcept nogil:
    """`triangle` numbers its corners within `p.view`."""
    cdef Point polygons[2][POLYGON]
    cdef int32_t fan[POLYGON + LANES]
    cdef Point* point
    cdef double room[POLYGON]
    cdef double least
    cdef int count = 3, side = 0, i, k
    for i in range(3):
        point = &polygons[0][i]
        view_point(p, triangle >> i * CORNER_BITS & CORNER_MASK, point)
        if not isfinite(point.x + point.y + point.depth):
            return
    if is_beside_strip(p, polygons[0]):
        return
    for k in range(5):
        least = 0.0
        for i in range(count):
            room[i] = clearance(p, &polygons[side][i], k)
            least = min(least, room[i])
        if least < 0.0:
            count, side = cut_polygon(polygons[side], room, count, POLYGON, polygons[1 - side]), 1 - side
        if count < 3:
            return

    for i in range(count):
        point = &polygons[side][i]
        p.cut.x[i], p.cut.y[i], p.cut.depth[i] = point.x, point.y, max(point.depth, p.lens.near)
        p.cut.u[i], p.cut.v[i], p.cut.color[i] = point.u, point.v, 0
        for k in range(4):
            p.cut.color[i] |= <int32_t>(point.color[k] + 0.5) << 8 * k
        fan[i] = (i + 1) << CORNER_BITS | (i + 2) << 2 * CORNER_BITS
    if p.clip_slots_used + POLYGON > CLIP_SLOTS:
        paint_queue(p)
    project(p, &p.cut, count, MESH_SLOTS + p.clip_slots_used)
    queue_whole(p, fan, count - 2, MESH_SLOTS + p.clip_slots_used, faces)
    p.clip_slots_used += POLYGON


cdef void queue_clipping(Painter* p, const int32_t* corners, int count, int first_slot,
                         int faces) noexcept nogil:
    """Keeps the triangles in order, which blending needs."""
    cdef Corner c[3]
    cdef vi triangles, wanted, to_clip, whole
    cdef int i = 0, lane
    while i < count:
        wanted = lessi(lane_numbers() + i, splati(count))
        triangles = (loadi(corners + i) & wanted) + each_corner(first_slot)
        load_corners(p.screen, triangles, c)
        wanted &= ~((c[0].code & c[1].code & c[2].code) << 1)  # not wholly behind
        to_clip = wanted & (c[0].code | c[1].code | c[2].code)
        whole = wanted & ~to_clip & may_cover(p, c, faces, &triangles)
        if not any_sign(to_clip):
            p.queued += store_where(whole, triangles, p.queue + p.queued)
        else:
            for lane in range(LANES):
                if lanei(&to_clip, lane) < 0:
                    queue_clipped(p, corners[i + lane], faces)
                elif lanei(&whole, lane) < 0:
                    p.queue[p.queued] = lanei(&triangles, lane)
                    p.queued += 1
        i += LANES


cdef inline void queue_view(Painter* p, int vertices, const int32_t* corners, int count,
                            int faces) noexcept nogil:
    """Projects `p.view` and queues its triangles."""
    if p.making_packets:
        add_packets(p, corners, count, faces)
        return
    cdef int first_slot = claim_slots(p, vertices)
    if project(p, &p.view, vertices, first_slot):
        queue_clipping(p, corners, count, first_slot, faces)
    else:
        queue_whole(p, corners, count, first_slot, faces)
