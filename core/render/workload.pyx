"""Counts what a pass would cost a device, whichever renderer draws it here. Only the cost model asks."""
from libc.math cimport ceil
from libc.string cimport memset

from pyengine.core.base.linear cimport Affine, V3, add, apply, cross, dot, scaled, sub, v3
from pyengine.core.render.canvas cimport LONGEST_SIDE
from pyengine.core.render.draw_calls cimport added_calls
from pyengine.core.render.drawing cimport (ALONE, BACKDROP, BLENDED, Billboard, CORNER_BITS, CORNER_MASK, CUT_OUT,
                                           CLUSTER_VERTICES, Cluster, Draw, DrawStateData, FOGGED, JOINS, LIT, Lens,
                                           MeshData, NO_TEXTURE, PassData, Quad, Run, SHINE, TWO_SIDED, divisor,
                                           nearness, sight_line, uses_packets)
from pyengine.core.render.passes cimport Pass
from pyengine.core.render.placement cimport grid_to_view

from pyengine.core.base.arrays import zeros

cdef enum:
    BLOCK_BITS = 3  # a GPU fills blocks of 8 x 8 pixels
    CACHED_TEXELS = 64 * 64  # a 3DS draws from a texture of this size as fast as from none
    STRIDE = 4  # depth is tested at one pixel in so many, each way
    MOST_CORNERS = 8  # of a triangle that two planes have cut

ctypedef struct Submitted:
    long long meshes, clusters, lit_draws, lit_vertices, batched_vertices, texture_changes, material_changes
    long long lamplit_vertices, billboards, sprites, batched_meshes, batched_triangles

ctypedef struct Covered:
    long long filled_triangles, blocks, textured_blocks, pixels, shown_pixels, blended_pixels, cutout_pixels
    long long textured_pixels, uncached_pixels, sampled_pixels, bilinear_pixels, mipmapped_pixels, fogged_pixels
    long long shaded_pixels, lamplit_pixels, raycast_pixels, packet_pixels

ctypedef struct Scanner:
    int width, height
    Lens lens
    Covered covered
    V3 ends[LONGEST_SIDE][2]  # of each row's span
    float* nearest  # 1 / depth, where that is tested
    bint hides, is_backdrop, is_overlay


cdef inline Run _clusters(const PassData* scene, const Draw* draw, int part) noexcept nogil:
    return scene.runs[draw.parts.first + part] if draw.parts.count else Run(0, draw.state.mesh.cluster_count)


cdef inline bint _is_shaded_alike(const DrawStateData* a, const DrawStateData* b) noexcept nogil:
    return a.flags == b.flags and a.color == b.color and (a.texture == NO_TEXTURE) == (b.texture == NO_TEXTURE)


cdef inline int _lamps(const Draw* draw) noexcept nogil:
    """The sun's highlight costs as one."""
    cdef int count = (draw.state.flags & SHINE) != 0, bits = draw.lamps
    while bits:
        count, bits = count + 1, bits & bits - 1
    return count


def submitted(Pass scene not None, bint instancing):
    cdef Submitted n = Submitted(0, 0, 0, 0, 0, 0, 0, 0, 0, scene.data.quad_count, 0, 0)
    cdef const Draw* draw
    cdef const DrawStateData* last = NULL
    cdef Run batch, run
    cdef bint shared
    cdef int i, k, part, calls
    for batch in scene.data.batches[:scene.data.batch_count if scene.data.has_world else 0]:
        shared = False
        for i in range(batch.first, batch.first + batch.count):
            draw = scene.data.ordered[i]
            if draw.batching != JOINS:
                n.texture_changes += draw.state.texture != (last.texture if last else NO_TEXTURE)
                n.material_changes += last == NULL or not _is_shaded_alike(draw.state, last)
                last = draw.state
            if draw.state.mesh == NULL:
                n.billboards += draw.parts.count
                continue
            n.meshes += 1
            calls = added_calls(&scene.data, draw, instancing, &shared)
            n.lit_draws += calls if draw.state.flags & LIT or _lamps(draw) else 0
            n.batched_vertices += draw.state.mesh.vertices if draw.rewritten else 0
            n.batched_meshes += draw.batching != ALONE
            n.batched_triangles += draw.triangles if draw.batching != ALONE else 0
            n.clusters += draw.state.mesh.cluster_count if draw.state.mesh.cluster_count > 1 else 0
            for part in range(max(draw.parts.count, 1) if draw.state.flags & LIT or _lamps(draw) else 0):
                run = _clusters(&scene.data, draw, part)
                for k in range(run.first, run.first + run.count):
                    n.lit_vertices += draw.state.mesh.clusters[k].vertices
                    n.lamplit_vertices += draw.state.mesh.clusters[k].vertices * _lamps(draw)
    n.texture_changes += scene.quad_draw_calls
    n.material_changes += scene.quad_draw_calls
    return n


cdef inline int _first_centre(double at, int limit) noexcept nogil:
    """The first pixel whose centre is at or after a place, kept to the screen."""
    return 0 if not at > 0.5 else <int>ceil(at - 0.5) if at < limit else limit


cdef void _test_depth(Scanner* s, int y, int first, int end) noexcept nogil:
    cdef float* row = s.nearest + y // STRIDE * (s.width // STRIDE + 1)
    cdef V3 a = s.ends[y][0], b = s.ends[y][1]
    cdef float near
    cdef int x
    for x in range((first + STRIDE - 1) // STRIDE, (end + STRIDE - 1) // STRIDE):
        near = 1e-30 if s.is_backdrop else a.z + (x * STRIDE + 0.5 - a.x) * (b.z - a.z) / (b.x - a.x)
        if s.is_overlay or near > row[x]:
            s.covered.shown_pixels += STRIDE * STRIDE
            row[x] = near if s.hides else row[x]


cdef void _scan(Scanner* s, const V3* corners, int count) noexcept nogil:
    """A convex polygon, in pixels and 1 / depth."""
    cdef const V3* a
    cdef const V3* b
    cdef int i, y, first, end, side, top = s.height, bottom = 0, left = s.width, right = 0
    cdef long long before = s.covered.pixels
    cdef V3 slope
    for i in range(count):
        a, b = &corners[i], &corners[(i + 1) % count]
        side = a.y > b.y
        if side:
            a, b = b, a
        first, end = _first_centre(a.y, s.height), _first_centre(b.y, s.height)
        if first < end:
            top, bottom, slope = min(top, first), max(bottom, end), scaled(sub(b[0], a[0]), 1.0 / (b.y - a.y))
            for y in range(first, end):
                s.ends[y][side] = add(a[0], scaled(slope, y + 0.5 - a.y))
    for y in range(top, bottom):
        first = _first_centre(min(s.ends[y][0].x, s.ends[y][1].x), s.width)
        end = _first_centre(max(s.ends[y][0].x, s.ends[y][1].x), s.width)
        if first < end:
            s.covered.pixels += end - first
            left, right = min(left, first), max(right, end)
            if y % STRIDE == 0:
                _test_depth(s, y, first, end)
        if left < right and (y + 1 == bottom or y + 1 >> BLOCK_BITS != y >> BLOCK_BITS):
            s.covered.blocks += (right - 1 >> BLOCK_BITS) - (left >> BLOCK_BITS) + 1
            left, right = s.width, 0
    s.covered.filled_triangles += s.covered.pixels > before


cdef int _cut(const V3* corners, int count, double depth, double side, V3* out) noexcept nogil:
    """Keeps what lies beyond a depth if `side` is 1, and before it if -1."""
    cdef V3 a, b
    cdef int i, kept = 0
    for i in range(count):
        a, b = corners[i], corners[(i + 1) % count]
        if side * (a.z - depth) >= 0.0:
            out[kept] = a
            kept += 1
        if (side * (a.z - depth) >= 0.0) != (side * (b.z - depth) >= 0.0):
            out[kept] = add(a, scaled(sub(b, a), (depth - a.z) / (b.z - a.z)))
            kept += 1
    return kept


cdef void _triangle(Scanner* s, V3 a, V3 b, V3 c, double facing) noexcept nogil:
    """In view space. `facing` is 1 or -1 to keep one winding, and 0 to keep both."""
    cdef V3 corners[MOST_CORNERS]
    cdef V3 spare[MOST_CORNERS]
    cdef int i, count = 3
    cdef double scale
    if facing * dot(cross(sub(b, a), sub(c, a)), sight_line(&s.lens, a)) < 0.0:
        return
    corners[0], corners[1], corners[2] = a, b, c
    if min(a.z, b.z, c.z) < s.lens.near or max(a.z, b.z, c.z) > s.lens.far:
        count = _cut(spare, _cut(corners, 3, s.lens.near, 1.0, spare), s.lens.far, -1.0, corners)
    for i in range(count):
        scale = s.lens.focal / divisor(&s.lens, corners[i].z)
        corners[i] = v3(s.width / 2.0 + corners[i].x * scale, s.height / 2.0 - corners[i].y * scale,
                        nearness(&s.lens, corners[i].z))
    _scan(s, corners, count)


cdef bint _is_smooth(const DrawStateData* state, int a, int b) noexcept nogil:
    """Whether the colour changes from one vertex to another."""
    cdef const MeshData* mesh = state.mesh
    if state.flags & LIT and (mesh.normal[0][a] != mesh.normal[0][b] or mesh.normal[1][a] != mesh.normal[1][b]):
        return True
    return mesh.colored and mesh.color[a] != mesh.color[b]


cdef void _mesh(Scanner* s, const PassData* scene, const Draw* draw) noexcept nogil:
    cdef const MeshData* mesh = draw.state.mesh
    cdef Affine to_view = grid_to_view(&draw.placement, draw.fixed)
    cdef double facing = 0.0 if draw.state.flags & TWO_SIDED else -1.0 if draw.mirrored else 1.0
    cdef V3 view[CLUSTER_VERTICES]
    cdef Cluster cluster
    cdef Run run
    cdef int part, i, k, corners, a, b, c
    cdef long long before
    for part in range(max(draw.parts.count, 1)):
        run = _clusters(scene, draw, part)
        for cluster in mesh.clusters[run.first:run.first + run.count]:
            for i in range(cluster.vertices):
                k = cluster.first_vertex + i
                view[i] = apply(&to_view, v3(mesh.position[0][k], mesh.position[1][k], mesh.position[2][k]))
            for corners in mesh.corners[cluster.first_triangle:cluster.first_triangle + cluster.triangles]:
                a, b = corners & CORNER_MASK, corners >> CORNER_BITS & CORNER_MASK
                c, before, k = corners >> 2 * CORNER_BITS & CORNER_MASK, s.covered.shown_pixels, cluster.first_vertex
                _triangle(s, view[a], view[b], view[c], facing)
                if _is_smooth(draw.state, k + a, k + b) or _is_smooth(draw.state, k + a, k + c):
                    s.covered.shaded_pixels += s.covered.shown_pixels - before


cdef void _billboard(Scanner* s, const Billboard* b) noexcept nogil:
    cdef V3 middle = v3(b.x, b.y, b.depth), one = v3(b.right_x - b.right_y, b.right_y + b.right_x, 0.0)
    cdef V3 other = v3(-one.y, one.x, 0.0)  # its half diagonals
    _triangle(s, add(middle, other), sub(middle, one), sub(middle, other), 0.0)
    _triangle(s, add(middle, other), sub(middle, other), add(middle, one), 0.0)


cdef void _sprite(Scanner* s, const Quad* q) noexcept nogil:
    cdef V3 corners[5]
    corners[0] = corners[4] = v3(q.left, q.top, 0.0)
    corners[1], corners[2], corners[3] = v3(q.left, q.bottom, 0.0), v3(q.right, q.bottom, 0.0), v3(q.right, q.top, 0.0)
    _scan(s, corners, 3)
    _scan(s, corners + 2, 3)


cdef int _sample(Covered* n, long long pixels, long long shown, int texture, dict sampling) except -1:
    if pixels and texture in sampling:
        texels, levels, bilinear = sampling[texture]
        n.textured_pixels += pixels
        n.uncached_pixels += pixels if texels > CACHED_TEXELS else 0
        n.sampled_pixels += shown
        n.mipmapped_pixels += shown if levels > 1 else 0
        n.bilinear_pixels += shown if bilinear else 0
    return 0


def covered(Pass scene not None, dict sampling not None):
    cdef const PassData* data = &scene.data
    cdef const Draw* draw
    cdef Scanner s
    cdef Covered* n = &s.covered
    cdef long long pixels, shown, blocks, screen = data.width * data.height
    cdef int i, k, flags
    cdef float[:, ::1] nearest = zeros("float32", data.height // STRIDE + 1, data.width // STRIDE + 1)
    s.width, s.height, s.nearest, s.is_overlay = data.width, data.height, &nearest[0, 0], False
    memset(n, 0, sizeof(Covered))
    for i in range(data.draw_count if data.has_world else 0):
        draw, pixels, shown, blocks = data.ordered[i], n.pixels, n.shown_pixels, n.blocks
        flags = draw.state.flags
        s.hides, s.is_backdrop = not flags & (BLENDED | CUT_OUT | BACKDROP), flags & BACKDROP
        s.lens = Lens(data.lens.focal, 1e-3, 1e30, 0.0) if flags & BACKDROP else data.lens
        if draw.state.mesh:
            _mesh(&s, data, draw)
        else:
            for k in range(draw.parts.first, draw.parts.first + draw.parts.count):
                _billboard(&s, &data.billboards[k])
        pixels, shown = n.pixels - pixels, n.shown_pixels - shown
        n.blended_pixels += pixels if flags & BLENDED else 0
        n.textured_blocks += n.blocks - blocks if draw.state.texture != NO_TEXTURE else 0
        n.lamplit_pixels += shown * _lamps(draw)
        n.cutout_pixels += shown if flags & CUT_OUT else 0
        n.fogged_pixels += shown if flags & FOGGED and data.air.foggy else 0
        _sample(n, pixels, shown, draw.state.texture, sampling)
    n.packet_pixels = n.pixels if uses_packets(&data.retro) else 0
    if data.has_world and data.grid != NULL:
        n.raycast_pixels, n.pixels = screen, n.pixels + screen
        n.fogged_pixels += screen * data.air.foggy
    s.hides, s.is_overlay = False, True
    for i in range(data.quad_count):
        pixels, shown = n.pixels, n.shown_pixels
        _sprite(&s, &data.quads[i])
        n.blended_pixels += n.pixels - pixels
        _sample(n, n.pixels - pixels, n.shown_pixels - shown, data.quads[i].texture, sampling)
    return s.covered
