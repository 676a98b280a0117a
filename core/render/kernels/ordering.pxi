# The retro pipeline's drawing: packets in the ordering table's order, and how far the result is from right.
from libc.math cimport sqrt
from libc.stdint cimport int32_t
from libc.stdlib cimport realloc
from libc.string cimport memcpy

from pyengine.core.render.canvas cimport Canvas, Packet, PacketCorner
from pyengine.core.render.drawing cimport (AFTER_OPAQUE, BACKDROP, FOGGED, DrawStateData, NO_TEXTURE, PassData,
                                           Retro)

cdef enum:
    END_OF_LIST = -1
    NO_PACKET = 0xFFFFFF


cdef int link_packets(Painter* p, bint by_table) noexcept nogil:
    """Chains them in the order of drawing, and returns the first. In the table that is from the furthest slot to
    the nearest and, within one, from the last added to the first. Backdrops come before it."""
    cdef Packet* packets = p.canvas.packets
    cdef int32_t* heads = p.canvas.table
    cdef int32_t first = END_OF_LIST
    cdef int i, slot, count = p.scene.retro.packets
    cdef int32_t* link = &first
    if by_table:
        fill_words(heads, p.scene.retro.table_length, END_OF_LIST)
    for i in range(count):
        if by_table and not p.scene.draws[packets[i].draw].state.flags & BACKDROP:
            packets[i].next, heads[packets[i].slot] = heads[packets[i].slot], i
        else:
            link[0], link = i, &packets[i].next
    for slot in range(p.scene.retro.table_length - 1 if by_table else -1, -1, -1):
        link[0] = heads[slot]
        while link[0] != END_OF_LIST:
            link = &packets[link[0]].next
    link[0] = END_OF_LIST
    return first


cdef void queue_packet(Painter* p, const Packet* packet, int32_t number) noexcept nogil:
    """A `number` that is not negative is drawn as its colour."""
    cdef const PacketCorner* corner = &packet.corners[0]
    if (max(corner[0].x, corner[1].x, corner[2].x) < p.left * SUBPIXELS
            or min(corner[0].x, corner[1].x, corner[2].x) >= p.right * SUBPIXELS):
        return
    cdef int k, first_slot = claim_slots(p, 3)
    for k in range(3):
        corner = &packet.corners[k]
        memcpy(p.screen + 4 * (first_slot + k), corner, 12)
        memcpy(p.surface + 4 * (first_slot + k), &corner.u, 12)
        p.surface[4 * (first_slot + k) + 3] = packet.draw
        if number >= 0:
            p.surface[4 * (first_slot + k) + 2] = number
    queue_whole(p, quad_corners, 1, first_slot, FRONT | BACK)


cdef void start_picture(Painter* p, int32_t color) noexcept nogil:
    cdef int first = block_at(p.canvas, p.left, 0)
    clear_depth(p)
    mark_strip(p, p.canvas.painted)
    fill_words(p.canvas.color + first, block_at(p.canvas, p.right, 0) - first, color)


cdef void paint_numbers(Painter* p, bint by_table) noexcept nogil:
    """Each pixel gets the number of the opaque packet that it shows."""
    cdef int i = link_packets(p, by_table)
    start_picture(p, NO_PACKET)
    p.mode, p.farthest = FLAT | DIRECT | (UNTESTED if by_table else 0), 0.0
    while i != END_OF_LIST:
        if not p.scene.draws[p.canvas.packets[i].draw].state.flags & AFTER_OPAQUE:
            queue_packet(p, &p.canvas.packets[i], i)
        i = p.canvas.packets[i].next
    paint_queue(p)


cdef double weigh_corners(const Packet* packet, int x, int y, double* weights) noexcept nogil:
    """Their shares of a pixel, in screen space. Returns its 1 / depth."""
    cdef const PacketCorner* c = &packet.corners[0]
    cdef double total = 0.0
    cdef int k
    x, y = x * SUBPIXELS, y * SUBPIXELS
    for k in range(3):
        weights[k] = (<double>(c[(k + 1) % 3].x - x) * (c[(k + 2) % 3].y - y)
                      - <double>(c[(k + 2) % 3].x - x) * (c[(k + 1) % 3].y - y))
        total += weights[k]
    for k in range(3):
        weights[k] /= total
    return weights[0] * c[0].q + weights[1] * c[1].q + weights[2] * c[2].q


cdef void measure_errors(Painter* p) noexcept nogil:
    """Each is against the same snapped triangles drawn right, so each figure has only its own cause."""
    cdef Retro* retro = &p.scene.retro
    cdef Canvas* canvas = p.canvas
    cdef const Packet* packet
    cdef double weights[3]
    cdef double q, du, dv, slip
    cdef int x, y, k, shown, nearest, texture
    paint_numbers(p, False)
    memcpy(canvas.addresses, canvas.color, 4 * block_at(canvas, canvas.stride, 0))
    paint_numbers(p, retro.ordering_table)
    for y in range(canvas.height):
        for x in range(canvas.width):
            shown, nearest = canvas.color[pixel_at(canvas, x, y)], canvas.addresses[pixel_at(canvas, x, y)]
            if shown == NO_PACKET or nearest == NO_PACKET:
                continue
            packet, q = &canvas.packets[shown], weigh_corners(&canvas.packets[nearest], x, y, weights)
            retro.misordered += weigh_corners(packet, x, y, weights) < q * 0.9999
            q, texture = weigh_corners(packet, x, y, weights), p.scene.draws[packet.draw].state.texture
            if retro.affine and texture != NO_TEXTURE and not p.lens.flat:
                du = dv = 0.0
                for k in range(3):
                    slip = weights[k] * (1.0 - packet.corners[k].q / q)
                    du += slip * packet.corners[k].u * canvas.textures[texture].width
                    dv += slip * packet.corners[k].v * canvas.textures[texture].height
                retro.texture_error = max(retro.texture_error, sqrt(du * du + dv * dv))


cdef inline int retro_mode(const Retro* retro) noexcept nogil:
    return (DIRECT | (AFFINE if retro.affine else 0) | (CONSOLE if retro.console else 0)
            | (FIFTEEN_BITS if retro.console or retro.dither else 0))


cdef void paint_packets(Painter* p) noexcept nogil:
    cdef const Retro* retro = &p.scene.retro
    cdef const DrawStateData* state = NULL
    cdef const Packet* packet
    cdef int mode = 0, wanted, i = p.canvas.first_packet
    cdef int32_t background = p.air.background
    if retro.console or retro.dither:
        background = background & 0xF8F8F8 | background >> 5 & 0x070707
    start_picture(p, background)
    while i != END_OF_LIST:
        packet = &p.canvas.packets[i]
        if p.scene.draws[packet.draw].state != state:
            state = p.scene.draws[packet.draw].state
            use_surface(p, state.texture, state.flags, state.cutoff, True)
            mode, p.farthest = p.mode | retro_mode(retro) | (UNTESTED if retro.ordering_table else 0), 0.0
            if retro.console:
                mode = mode & ~(HAZED | BILINEAR | ALPHA_ONLY | MIPMAPPED)
            elif p.air.foggy and state.flags & FOGGED:
                mode |= HAZED
        # The console does not dither a flat colour, or a texture that is left as it is.
        wanted = mode | (DITHERED if retro.dither and (
            packet.smooth or mode & TEXTURED
            and packet.corners[0].color & 0xFFFFFF != (0x808080 if retro.console else 0xFFFFFF)) else 0)
        if wanted != p.mode:
            paint_queue(p)
            p.mode = wanted
        queue_packet(p, packet, -1)
        i = packet.next
    paint_queue(p)


cdef void set_beside_reference(Painter* p) noexcept nogil:
    """The middle half of the retro picture on the left, and of the usual one on the right."""
    cdef Canvas* canvas = p.canvas
    cdef int x, y, half = canvas.width // 2, size = canvas.stride * canvas.rows
    cdef int32_t* both = <int32_t*>realloc(canvas.spare, 8 * size)
    if both == NULL:
        return
    canvas.spare = both
    read_rows(canvas, both)
    p.lens = p.scene.lens
    set_empty(p, p.lens.far)
    paint_world(p)
    read_rows(canvas, both + size)
    mark_strip(p, canvas.painted)
    for y in range(canvas.height):
        for x in range(2 * half):
            canvas.color[pixel_at(canvas, x, y)] = both[x // half * size + y * canvas.stride + half // 2 + x % half]


cdef void prepare_packets(Painter* p) noexcept nogil:
    cdef PassData* scene = p.scene
    p.making_packets = True
    queue_draws(p, scene, 0, scene.draw_count)
    p.lens, p.making_packets = scene.lens, False
    if scene.retro.measured:
        measure_errors(p)
    p.canvas.first_packet = link_packets(p, scene.retro.ordering_table)
