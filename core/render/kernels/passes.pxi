# Walks a pass: meshes, billboards and quads.
from libc.math cimport INFINITY, fabsf
from libc.stdint cimport int32_t, int64_t
from libc.string cimport memset

from pyengine.core.render.canvas cimport Canvas, REPEAT, Strip, TILE, tile_at
from pyengine.core.render.drawing cimport (AFTER_OPAQUE, BACKDROP, BLEND_ADD, BLEND_ALPHA, BLEND_SUBTRACT, BLENDED,
                                           Billboard, Boxes, CORNER_BITS, CUT_OUT, Cluster, Draw, FLIPS_NORMALS, FOGGED,
                                           GLOW, DrawStateData, NO_TEXTURE, PassData, Quad, Retro, Run, SHINE,
                                           TAKES_LAMPS, TWO_SIDED, WHITE, uses_packets)
from pyengine.core.base.wide cimport *

cdef enum:
    QUADS_AT_ONCE = 32

cdef int32_t quad_corners[2 * QUADS_AT_ONCE]  # each quad: top left, bottom left, bottom right, top right


cdef void number_quad_corners() noexcept nogil:
    cdef int i
    for i in range(QUADS_AT_ONCE):
        quad_corners[2 * i] = each_corner(4 * i) + (1 << CORNER_BITS | 2 << 2 * CORNER_BITS)
        quad_corners[2 * i + 1] = each_corner(4 * i) + (2 << CORNER_BITS | 3 << 2 * CORNER_BITS)


number_quad_corners()


cdef void use_surface(Painter* p, int texture, int flags, int cutoff, bint tinted) noexcept nogil:
    paint_queue(p)
    p.mode = ((MASKED if flags & CUT_OUT else 0) | (MIXED if flags & BLEND_ALPHA else 0)
              | (ADDED if flags & BLEND_ADD else 0) | (TAKEN if flags & BLEND_SUBTRACT else 0)
              | (DISTANT if flags & BACKDROP else 0) | (LIFTED if flags & GLOW else 0))
    p.most_cut = splati(cutoff - 1)
    p.lens.near = 1e-3 if flags & BACKDROP else p.scene.lens.near
    p.lens.far = 1e30 if flags & BACKDROP else p.scene.lens.far
    p.lens.flat = 0.0 if flags & BACKDROP else p.scene.lens.flat
    p.mode |= AFFINE if p.lens.flat else 0
    p.farthest = 0.0 if flags & BACKDROP else p.canvas.cleared_to
    if flags & BLENDED and flags & FOGGED and p.air.foggy:
        p.mode |= HAZED
    if texture != NO_TEXTURE:
        p.texture = p.canvas.textures[texture]
        set_sampler(&p.sampler, &p.texture)
        p.mode |= TEXTURED | (MIPMAPPED if p.texture.levels > 1 else 0) | (BILINEAR if p.texture.bilinear else 0)
        p.mode |= 0 if p.texture.wrap_u == p.texture.wrap_v == REPEAT else BOUNDED
        p.mode |= ALPHA_ONLY if p.texture.squares and p.mode & BLENDING else 0
    if tinted or p.mode & FETCHED or texture == NO_TEXTURE:
        p.mode |= FLAT
    p.address_flags = splati((TINTED if p.mode & FLAT else 0) | (0 if flags & FOGGED else UNFOGGED)
                             | (FILTERED if p.mode & BILINEAR and not p.mode & FETCHED else 0))


cdef inline bint lies_beyond(const Painter* p, const Draw* draw, int cluster, int column, float side) noexcept nogil:
    """Whether a cluster's box is wholly on one side of a column: 1 is right. It allows for rounding."""
    cdef const Boxes* boxes = &draw.state.mesh.cluster_boxes
    cdef float slope = (column - <float>0.5 * p.canvas.width + side) / p.lens.focal + side * <float>1e-4
    cdef float distance = draw.to_x[3] - slope * (p.lens.flat or draw.to_depth[3]), normal
    cdef float size = fabsf(draw.to_x[3]) + fabsf(draw.to_depth[3])
    cdef float reach = (size * <float>2e-6 + <float>1e-4) * (1 + fabsf(slope))
    cdef int k
    for k in range(3):
        normal = draw.to_x[k] - (0 if p.lens.flat else slope * draw.to_depth[k])
        distance += normal * boxes.centre[k][cluster]
        reach += fabsf(normal) * boxes.half[k][cluster]
    return side * distance > reach


cdef void queue_faces(Painter* p, const Draw* draw, Run run, int faces) noexcept nogil:
    cdef const Cluster* cluster
    cdef int i
    for i in range(run.first, run.first + run.count):
        if (p.left > 0 and lies_beyond(p, draw, i, p.left, -1.0)
                or p.right < p.canvas.stride and lies_beyond(p, draw, i, p.right, 1.0)):
            continue
        cluster = &draw.state.mesh.clusters[i]
        if (draw.near_lamps or draw.state.flags & SHINE) and queue_lamplit(p, draw, i, faces):
            continue
        view_cluster(p, draw, cluster, True)
        queue_view(p, cluster.vertices, draw.state.mesh.corners + cluster.first_triangle, cluster.triangles, faces)


cdef inline void reverse_sun(Painter* p) noexcept nogil:
    cdef int k
    for k in range(3):
        p.air.to_sun[k] = -p.air.to_sun[k]
    p.side = -p.side


cdef inline void queue_clusters(Painter* p, const Draw* draw, Run run) noexcept nogil:
    cdef int outside = BACK if draw.mirrored else FRONT
    if not draw.state.flags & TWO_SIDED:
        queue_faces(p, draw, run, outside)
    elif not draw.state.flags & FLIPS_NORMALS:
        queue_faces(p, draw, run, FRONT | BACK)
    else:  # the inside is lit by the reversed normal, which is the same as by the reversed sun
        queue_faces(p, draw, run, outside)
        reverse_sun(p)
        queue_faces(p, draw, run, outside ^ (FRONT | BACK))
        reverse_sun(p)


cdef void queue_billboards(Painter* p, const Billboard* billboards, int count) noexcept nogil:
    cdef const Billboard* b
    cdef int i, k, vertex = 0
    cdef float right, up
    for i in range(count):
        b = &billboards[i]
        for k in range(4):
            p.view.u[vertex], p.view.v[vertex] = k >> 1, (k ^ k >> 1) & 1
            right, up = 2 * (k >> 1) - 1, 1 - 2 * ((k ^ k >> 1) & 1)
            p.view.x[vertex] = b.x + right * b.right_x - up * b.right_y
            p.view.y[vertex] = b.y + right * b.right_y + up * b.right_x
            p.view.depth[vertex], p.view.color[vertex] = b.depth, b.color
            vertex += 1
        if vertex == 4 * QUADS_AT_ONCE or i == count - 1:
            queue_view(p, vertex, quad_corners, vertex // 2, FRONT | BACK)
            vertex = 0


cdef void queue_draws(Painter* p, const PassData* scene, int first, int end) noexcept nogil:
    cdef const DrawStateData* state = NULL
    cdef const Draw* draw
    cdef int i, k
    for i in range(first, end):
        draw = scene.ordered[i]
        for k in range(3):  # another core wrote them
            prefetch(<const char*>scene.ordered[min(i + 6, end - 1)] + 64 * k)
        if draw.state != state:
            state = draw.state
            use_surface(p, state.texture, state.flags, state.cutoff,
                        state.mesh == NULL or state.mesh.colored or state.flags & TAKES_LAMPS
                        or state.color != WHITE)
        p.draw_number = draw - scene.draws
        if p.making_packets and scene.retro.console:
            aim_geometry_unit(p, draw)
        if state.mesh == NULL:
            queue_billboards(p, scene.billboards + draw.parts.first, draw.parts.count)
        elif draw.parts.count == 0:
            queue_clusters(p, draw, Run(0, state.mesh.cluster_count))
        else:
            for k in range(draw.parts.count):
                queue_clusters(p, draw, scene.runs[draw.parts.first + k])
    paint_queue(p)


cdef Painter* start_painting(Canvas* canvas, PassData* scene, const Strip* strip) noexcept nogil:
    cdef Painter* p = <Painter*>strip.scratch
    p.canvas, p.scene, p.lens, p.air = canvas, scene, scene.lens, scene.air
    p.left, p.right, p.pixels, p.side = strip.left, strip.right, strip.pixels, 1.0
    p.air.clear_depth = INFINITY if not p.air.foggy else 0.0 if p.air.flat_far else p.air.fog_start
    p.mesh_slots_used = p.clip_slots_used = p.queued = p.making_packets = 0
    return p


cdef void paint_line(const Painter* p, const Quad* line) noexcept nogil:
    cdef Canvas* canvas = p.canvas
    cdef float across = line.right - line.left, down = line.bottom - line.top
    cdef int i, x, y, steps = <int>max(abs(across), abs(down)) + 1
    for i in range(steps + 1):
        x, y = <int>(line.left + across * i / steps), <int>(line.top + down * i / steps)
        if p.left <= x < p.right and 0 <= y < canvas.height:
            canvas.color[pixel_at(canvas, x, y)], canvas.painted[tile_at(canvas, x, y)] = line.color, True


cdef void paint_world(Painter* p) noexcept nogil:
    cdef const PassData* scene = p.scene
    cdef int opaque = 0
    while opaque < scene.draw_count and not scene.ordered[opaque].state.flags & AFTER_OPAQUE:
        opaque += 1
    if scene.grid:
        paint_grid(p)
    else:
        clear_depth(p)
    queue_draws(p, scene, 0, opaque)
    resolve(p)
    queue_draws(p, scene, opaque, scene.draw_count)


cdef void paint_slices(Painter* p, const Strip* strip) noexcept nogil:
    """Only colours outlast a slice. For the rest, each takes the memory of the first, which is still in the cache."""
    cdef Canvas* whole = p.canvas
    cdef Canvas canvas = whole[0]
    cdef int left, tiles
    p.canvas = &canvas
    for left from strip.left <= left < strip.right by strip.slice_width:
        tiles = tile_at(whole, left - strip.left, 0)
        canvas.depth, canvas.covered = whole.depth - tiles * TILE, whole.covered - tiles
        canvas.addresses, canvas.filters = whole.addresses - tiles * TILE, whole.filters - tiles * TILE
        p.left, p.right = left, min(left + strip.slice_width, strip.right)
        paint_world(p)
    p.canvas, p.left, p.right = whole, strip.left, strip.right


cdef void prepare_pass(Canvas* canvas, PassData* scene, const Strip* whole) noexcept nogil:
    cdef Painter* p = start_painting(canvas, scene, whole)
    cdef Retro* retro = &scene.retro
    cdef int i
    retro.packets = retro.packet_bytes = retro.extra_vertices = retro.misordered = 0
    retro.texture_error = retro.vertex_error = 0.0
    if scene.has_world and uses_packets(retro):
        for i in range(scene.draw_count):
            scene.draws[i].saturated = False
        set_empty(p, scene.lens.far * 1.001)  # packets are cut at the far plane, and may lie on it
        prepare_packets(p)
    elif scene.has_world:
        set_empty(p, scene.lens.far)


cdef void paint_strip(Canvas* canvas, PassData* scene, const Strip* strip) noexcept nogil:
    cdef Painter* p = start_painting(canvas, scene, strip)
    cdef const Retro* retro = &scene.retro
    cdef int i
    memset(strip.pixels - 1, 0, (scene.draw_count + 1) * sizeof(int64_t))
    if scene.has_world and uses_packets(retro):
        paint_packets(p)
        if retro.compared:
            set_beside_reference(p)
    elif scene.has_world:
        paint_slices(p, strip)
    for i in range(scene.line_count):
        paint_line(p, &scene.lines[i])
    for i in range(scene.quad_count):
        if i == 0 or scene.quads[i].texture != scene.quads[i - 1].texture:
            use_surface(p, scene.quads[i].texture, BLEND_ALPHA, 0, True)
            p.mode = p.mode & ~AFFINE | (FIFTEEN_BITS if retro.console else 0)
        paint_quad(p, &scene.quads[i])


cdef void project_draw(Canvas* canvas, PassData* scene, const Strip* whole, const Draw* draw,
                       float* out) noexcept nogil:
    """Where each of a mesh's vertices lands, as x and y in pixels and depth."""
    cdef Painter* p = start_painting(canvas, scene, whole)
    cdef const Cluster* cluster
    cdef float* vertex
    cdef int i, k
    for i in range(draw.state.mesh.cluster_count):
        cluster = &draw.state.mesh.clusters[i]
        view_cluster(p, draw, cluster, True)
        project(p, &p.view, cluster.vertices, 0)
        for k in range(cluster.vertices):
            vertex = out + 3 * (cluster.first_vertex + k)
            vertex[0] = <float>p.screen[4 * k] / SUBPIXELS + 0.5
            vertex[1] = <float>p.screen[4 * k + 1] / SUBPIXELS + 0.5
            vertex[2] = p.view.depth[k]
