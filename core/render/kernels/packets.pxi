# The retro pipeline's geometry: from triangles in view space to a list of packets, as a PS1 game builds it.
#
# Whether an edge is split depends on that edge alone, so neighbours agree and nothing cracks.
from libc.math cimport floor, isfinite
from libc.stdint cimport int32_t
from libc.stdlib cimport realloc

from pyengine.core.base.linear cimport Affine, V3, apply, cross, dot, inverse, largest, norm, scaled, sub, unit, v3
from pyengine.core.render.canvas cimport Canvas, Packet, PacketCorner
from pyengine.core.render.drawing cimport (BACKDROP, CORNER_BITS, CORNER_MASK, Draw, FOGGED, Retro, divisor,
                                           nearness, sight_line)
from pyengine.core.render.gte cimport Gte, gte_transform
from pyengine.core.render.placement cimport grid_to_view

cdef enum:
    MOST_PACKETS = 1 << 20  # nothing is split once half of these are made, and nothing is drawn after them all
    MOST_SPLITS = 14  # in a row
    LONGEST_EDGE = 24000  # units; with its origin within 4096, a corner then fits 16 bits
    LATTICE = 8192  # units
    SHORTEST_SPLIT = 12  # pixels of a screen 240 high


cdef inline V3 place_of(const Point* point) noexcept nogil:
    return v3(point.x, point.y, point.depth)


cdef inline int32_t nearest_within(double value, double limit) noexcept nogil:
    """Also for NaN: CPUs differ in what they make of a number that is out of range."""
    return <int32_t>floor((min(value, limit) if value > -limit else -limit) + 0.5)


cdef void aim_geometry_unit(Painter* p, const Draw* draw) noexcept nogil:
    """The matrix holds the draw's turn; its scale goes into the vertices, as it would be baked.

    Vertices count from the object's origin or, if that is far off, from the nearest point of a lattice through
    it. All the meshes of an object agree on that, so they meet without cracks.
    """
    cdef Affine m = Affine(v3(1.0, 0.0, 0.0), v3(0.0, 1.0, 0.0), v3(0.0, 0.0, 1.0), v3(0.0, 0.0, 0.0)), own
    cdef double units = p.scene.retro.units
    cdef V3 eye
    cdef int row, k
    if draw.state.mesh:
        own = grid_to_view(&draw.placement, draw.fixed)
        own = Affine(unit(own.x), unit(own.y), unit(own.z),
                     apply(&own, scaled(draw.state.mesh.bounds.centre, -1.0 / draw.state.mesh.grid)))
        if largest(inverse(&own).x) + largest(inverse(&own).y) + largest(inverse(&own).z) < 4.0:
            m, eye = own, scaled(inverse(&own).origin, units / LATTICE)
            m.origin = apply(&own, scaled(v3(floor(eye.x + 0.5), floor(eye.y + 0.5), floor(eye.z + 0.5)),
                                          LATTICE / units))
    p.view_to_model = inverse(&m)
    for row in range(3):  # the unit's y is down
        for k in range(3):
            p.gte.rotation[3 * row + k] = nearest_within((&(&m.x)[k].x)[row] * (-4096 if row == 1 else 4096), 32767.0)
        p.gte.translation[row] = nearest_within((&m.origin.x)[row] * (-units if row == 1 else units), 2e9)
    p.gte.h = <int32_t>min(floor(p.lens.focal + 0.5), 65535.0)
    p.gte.offset[0], p.gte.offset[1] = p.canvas.width << 15, p.canvas.height << 15


cdef bint through_geometry_unit(Painter* p, const Point* corners, Packet* packet) noexcept nogil:
    """A triangle's origin is a multiple of 4096 units, which the matrix turns without rounding. So a vertex lands
    on the same pixel whichever triangle it is in. Returns whether the unit saturated."""
    cdef Gte gte = p.gte
    cdef int32_t origin[3]
    cdef int32_t vertex[3]
    cdef int32_t screen[3]
    cdef bint saturated = False
    cdef V3 model
    cdef double value
    cdef int i, k, row
    for i in range(3):
        model = scaled(apply(&p.view_to_model, place_of(&corners[i])), p.scene.retro.units)
        for k in range(3):
            value = nearest_within((&model.x)[k], 1e9)
            if i == 0:
                origin[k] = <int32_t>value >> 12
                for row in range(3):
                    gte.translation[row] += gte.rotation[3 * row + k] * origin[k]
            value -= 4096.0 * origin[k]
            saturated |= abs(value) > 32767.0
            vertex[k] = <int32_t>min(max(value, -32768.0), 32767.0)
        saturated |= gte_transform(&gte, vertex, screen)
        packet.corners[i].x, packet.corners[i].y = screen[0] * SUBPIXELS, screen[1] * SUBPIXELS
    return saturated


cdef int32_t corner_color(const Painter* p, const Point* point, int flags) noexcept nogil:
    """On the console 128 leaves a texel as it is, and fog is depth cueing: it changes only this colour."""
    cdef bint console = p.scene.retro.console
    cdef double value, fog = 0.0
    cdef int32_t color = nearest_within(point.color[3], 255.0) << 24
    cdef int k
    if console and p.air.foggy and flags & FOGGED:
        fog = min(max((point.depth - p.air.fog_start) * p.air.fog_rate, 0.0), 1.0)
    for k in range(3):
        value = point.color[k] * (128.0 / 255.0 if console and p.mode & TEXTURED else 1.0)
        value += ((0 if p.mode & (ADDED | TAKEN) else p.air.fog_color >> 8 * k & 255) - value) * fog
        color |= nearest_within(value, 255.0) << 8 * k
    return color


cdef inline float whole_texel(double uv, double middle, int side) noexcept nogil:
    """The centre of the texel that lies at `uv`, on the side of the triangle's `middle`."""
    return (floor(uv * side + (1e-3 if middle >= uv else -1e-3)) + 0.5) / side


cdef void add_packet(Painter* p, const Point* corners, int faces) noexcept nogil:
    cdef Retro* retro = &p.scene.retro
    cdef Draw* draw = &p.scene.draws[p.draw_number]
    cdef Canvas* canvas = p.canvas
    cdef void* grown
    if retro.packets == canvas.packet_room:
        if retro.packets >= MOST_PACKETS:
            return
        grown = realloc(canvas.packets, 2 * (retro.packets + 512) * sizeof(Packet))
        if grown == NULL:
            return
        canvas.packets, canvas.packet_room = <Packet*>grown, 2 * (retro.packets + 512)

    cdef Packet* packet = &canvas.packets[retro.packets]
    cdef PacketCorner* c = packet.corners
    cdef double x[3]
    cdef double y[3]
    cdef double depth
    cdef int i, grain = SUBPIXELS if retro.snap else 1
    for i in range(3):
        depth = divisor(&p.lens, corners[i].depth)
        x[i] = (corners[i].x * p.lens.focal / depth + (canvas.width - 1) / 2.0) * SUBPIXELS
        y[i] = ((canvas.height - 1) / 2.0 - corners[i].y * p.lens.focal / depth) * SUBPIXELS
        if not abs(x[i]) + abs(y[i]) < 1e6:
            return
        c[i] = PacketCorner(<int32_t>floor(x[i] / grain + 0.5) * grain, <int32_t>floor(y[i] / grain + 0.5) * grain,
                            nearness(&p.lens, corners[i].depth), corners[i].u, corners[i].v,
                            corner_color(p, &corners[i], draw.state.flags))
        if retro.console and p.mode & TEXTURED:
            c[i].u = whole_texel(corners[i].u, (corners[0].u + corners[1].u + corners[2].u) / 3.0, p.texture.width)
            c[i].v = whole_texel(corners[i].v, (corners[0].v + corners[1].v + corners[2].v) / 3.0, p.texture.height)
    if retro.snap and retro.console and not (draw.state.flags & BACKDROP or p.lens.flat):
        draw.saturated |= through_geometry_unit(p, corners, packet)

    cdef double area = <double>(c[1].x - c[0].x) * (c[2].y - c[0].y) - <double>(c[2].x - c[0].x) * (c[1].y - c[0].y)
    if not faces & (FRONT if area < 0.0 else BACK if area > 0.0 else 0):
        return
    for i in range(3):
        retro.vertex_error = max(retro.vertex_error, norm(v3(c[i].x - x[i], c[i].y - y[i], 0.0)) / SUBPIXELS)
    cdef double mean = (corners[0].depth + corners[1].depth + corners[2].depth) / 3.0 + draw.bias
    packet.draw, packet.smooth = p.draw_number, c[0].color != c[1].color or c[0].color != c[2].color
    packet.slot = <int32_t>min(max(mean / p.lens.far * retro.table_length, 0.0), retro.table_length - 1.0)
    retro.packet_bytes += 20 + 8 * packet.smooth + (12 if p.mode & TEXTURED else 0)
    retro.packets += 1


cdef inline double room_inside(const Painter* p, const Point* point, int plane, double across,
                               double up) noexcept nogil:
    """Planes 0 and 1 are near and far; the sides are `across` and `up` pixels from the middle."""
    if plane < 2:
        return p.lens.far - point.depth if plane else point.depth - p.lens.near
    cdef double offset = (point.x if plane < 4 else point.y) * p.lens.focal
    return (across if plane < 4 else up) * divisor(&p.lens, point.depth) + (offset if plane & 1 else -offset)


cdef inline int sides_out(const Painter* p, const Point* point, double across, double up) noexcept nogil:
    """A bit for each plane that it is outside."""
    cdef int plane, sides = 0
    for plane in range(6):
        sides |= (not room_inside(p, point, plane, across, up) >= 0.0) << plane
    return sides


cdef void add_clipped(Painter* p, const Point* corners, int faces) noexcept nogil:
    """The console drops a polygon wider than 1023 pixels or taller than 511, so it is cut to less."""
    cdef Point polygons[2][POLYGON + 1]
    cdef Point triangle[3]
    cdef double room[POLYGON + 1]
    cdef double across = max(508, p.canvas.width // 2 + 8) if p.scene.retro.console else GUARD
    cdef double up = max(252, p.canvas.height // 2 + 8) if p.scene.retro.console else GUARD
    cdef int i, plane, count = 3
    if not (sides_out(p, &corners[0], across, up) or sides_out(p, &corners[1], across, up)
            or sides_out(p, &corners[2], across, up)):
        add_packet(p, corners, faces)
        return
    for i in range(3):
        polygons[0][i] = corners[i]
    for plane in range(6):
        for i in range(count):
            room[i] = room_inside(p, &polygons[plane & 1][i], plane, across, up)
        count = cut_polygon(polygons[plane & 1], room, count, POLYGON + 1, polygons[~plane & 1])
        if count < 3:
            return
    p.scene.retro.extra_vertices += count - 3
    for i in range(1, count - 1):
        triangle[0], triangle[1], triangle[2] = polygons[0][0], polygons[0][i], polygons[0][i + 1]
        add_packet(p, triangle, faces)


cdef bint must_split(const Painter* p, const Point* a, const Point* b) noexcept nogil:
    cdef const Retro* retro = &p.scene.retro
    cdef double length = norm(sub(place_of(a), place_of(b)))
    cdef double nearer = max(min(a.depth, b.depth), p.lens.near), further = max(a.depth, b.depth)
    if retro.console and p.farthest > 0.0 and length * retro.units > LONGEST_EDGE:
        return True
    if retro.console and p.mode & TEXTURED and max(abs(a.u - b.u) * p.texture.width,
                                                   abs(a.v - b.v) * p.texture.height) > 256.0:
        return True  # UVs have 8 bits
    return (retro.subdivide and further > nearer * retro.depth_ratio and p.farthest > 0.0 and not p.lens.flat
            and length * p.lens.focal * 240.0 > SHORTEST_SPLIT * nearer * p.canvas.height)


cdef void add_split(Painter* p, const Point* a, const Point* b, const Point* c, int faces, int level) noexcept nogil:
    cdef Point corners[3]
    cdef Point middles[3]
    cdef double across = p.canvas.width / 2.0 + 2.0, up = p.canvas.height / 2.0 + 2.0
    cdef int i, split = 0
    if sides_out(p, a, across, up) & sides_out(p, b, across, up) & sides_out(p, c, across, up):
        return
    corners[0], corners[1], corners[2] = a[0], b[0], c[0]
    for i in range(3 if level < MOST_SPLITS and p.scene.retro.extra_vertices < MOST_PACKETS // 2 else 0):
        if must_split(p, &corners[i], &corners[(i + 1) % 3]):
            halfway(&corners[i], &corners[(i + 1) % 3], &middles[i])
            p.scene.retro.extra_vertices += 1
            split |= 1 << i
    if not split:
        add_clipped(p, corners, faces)
        return

    i = 0  # turn it so that edge ab is split and, unless all are, edge ca is not
    while split != 7 and not (split >> i & 1 and not split >> (i + 2) % 3 & 1):
        i += 1
    cdef const Point* ab = &middles[i]
    cdef const Point* bc = &middles[(i + 1) % 3]
    cdef const Point* ca = &middles[(i + 2) % 3] if split == 7 else &corners[(i + 2) % 3]
    a, b, c = &corners[i], &corners[(i + 1) % 3], &corners[(i + 2) % 3]
    add_split(p, a, ab, ca, faces, level + 1)
    if not split >> (i + 1) % 3 & 1:
        add_split(p, ab, b, c, faces, level + 1)
        return
    add_split(p, ab, b, bc, faces, level + 1)
    add_split(p, ab, bc, ca, faces, level + 1)
    if split == 7:
        add_split(p, ca, bc, c, faces, level + 1)


cdef inline void halfway(const Point* a, const Point* b, Point* out) noexcept nogil:
    """The same bits from either end."""
    cdef size_t k
    for k in range(sizeof(Point) // sizeof(double)):
        (<double*>out)[k] = ((<const double*>a)[k] + (<const double*>b)[k]) / 2.0


cdef void add_packets(Painter* p, const int32_t* triangles, int count, int faces) noexcept nogil:
    """For the triangles of `p.view`."""
    cdef Point c[3]
    cdef double facing
    cdef int i, k
    for i in range(count):
        for k in range(3):
            view_point(p, triangles[i] >> k * CORNER_BITS & CORNER_MASK, &c[k])
        facing = facing_of(p, &c[0], &c[1], &c[2])
        # A face that is clearly turned away is not worth splitting. Snapping decides for the rest.
        if isfinite(facing) and (faces & (FRONT if facing > 0.0 else BACK)
                                 or abs(facing) < 0.02 * edge_on_scale(c)):
            add_split(p, &c[0], &c[1], &c[2], faces, 0)


cdef inline double facing_of(const Painter* p, const Point* a, const Point* b, const Point* c) noexcept nogil:
    """Positive for a front face."""
    return dot(cross(sub(place_of(b), place_of(a)), sub(place_of(c), place_of(a))), sight_line(&p.lens, place_of(a)))


cdef inline double edge_on_scale(const Point* c) noexcept nogil:
    """What `facing` would be if the triangle faced the camera squarely."""
    cdef V3 a = place_of(&c[0])
    return norm(cross(sub(place_of(&c[1]), a), sub(place_of(&c[2]), a))) * norm(a)
