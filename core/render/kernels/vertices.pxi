# From a mesh to view space, and from there to the screen.
from libc.stdint cimport int32_t

from pyengine.core.base.q16 cimport ONE, dot3_in_range
from pyengine.core.render.drawing cimport (Atmosphere, Cluster, CUT_OUT, Draw, GLOW, LIT, MeshData, Placement, SCROLLS,
                                           WHITE, scrolled)
from pyengine.core.base.wide cimport *


cdef inline vf row_times(const float* row, vf x, vf y, vf z) noexcept nogil:
    return x * row[0] + y * row[1] + z * row[2]


cdef inline void place_real(const MeshData* mesh, int first, int count, const Placement* at,
                            ViewVertices* out) noexcept nogil:
    cdef const float* m = &at.to_view.real[0]
    cdef vf x, y, z
    cdef int i = 0
    while i < count:
        x = to_float(loadi(mesh.position[0] + first + i) - at.anchor[0])
        y = to_float(loadi(mesh.position[1] + first + i) - at.anchor[1])
        z = to_float(loadi(mesh.position[2] + first + i) - at.anchor[2])
        storef(out.x + i, row_times(m, x, y, z) + m[3])
        storef(out.y + i, row_times(m + 4, x, y, z) + m[7])
        storef(out.depth + i, row_times(m + 8, x, y, z) + m[11])
        i += LANES


cdef inline void place_fixed(const MeshData* mesh, int first, int count, const Placement* given,
                             ViewVertices* out) noexcept nogil:
    cdef Placement at = given[0]
    cdef const int32_t* m = at.to_view.fixed
    cdef const int32_t* xs = mesh.position[0] + first
    cdef const int32_t* ys = mesh.position[1] + first
    cdef const int32_t* zs = mesh.position[2] + first
    cdef float step = 1.0 / ONE
    cdef int32_t x, y, z
    cdef int i
    for i in range((count + LANES - 1) & -LANES):  # the compiler vectorises the widening multiplies
        x = (xs[i] - at.anchor[0]) >> (at.shifts & 31)
        y = (ys[i] - at.anchor[1]) >> (at.shifts >> 8 & 31)
        z = (zs[i] - at.anchor[2]) >> (at.shifts >> 16 & 31)
        out.x[i] = <float>(dot3_in_range(m, x, y, z) + m[3]) * step
        out.y[i] = <float>(dot3_in_range(m + 4, x, y, z) + m[7]) * step
        out.depth[i] = <float>(dot3_in_range(m + 8, x, y, z) + m[11]) * step


cdef inline vi light(const MeshData* mesh, int vertex, const float* m, const Atmosphere* air,
                     vi color) noexcept nogil:
    cdef vf x = loadf(mesh.normal[0] + vertex), y = loadf(mesh.normal[1] + vertex)
    cdef vf z = loadf(mesh.normal[2] + vertex)
    x, y, z = row_times(m, x, y, z), row_times(m + 3, x, y, z), row_times(m + 6, x, y, z)
    cdef vf length = root(maxf(x * x + y * y + z * z, splat(1e-30)))
    cdef vf facing = maxf(row_times(air.to_sun, x, y, z) / length, splat(0.0))
    return pack_bytes(rounded(channel(color, 0) * (facing * air.sunlight[0] + air.ambient[0])),
                      rounded(channel(color, 1) * (facing * air.sunlight[1] + air.ambient[1])),
                      rounded(channel(color, 2) * (facing * air.sunlight[2] + air.ambient[2])),
                      color >> 24 & 255)


cdef inline void view_cluster(Painter* p, const Draw* draw, const Cluster* cluster, bint sunlit) noexcept nogil:
    cdef const MeshData* mesh = draw.state.mesh
    cdef int i = 0, first = cluster.first_vertex
    cdef bint colored = mesh.colored and draw.state.flags & (GLOW | CUT_OUT) != GLOW
    cdef vi unused = splati(0xFFFFFF if draw.state.flags & GLOW else 0)  # a glow takes only their alpha
    cdef vi color
    cdef float across, down
    if draw.fixed:
        place_fixed(mesh, first, cluster.vertices, &draw.placement, &p.view)
    else:
        place_real(mesh, first, cluster.vertices, &draw.placement, &p.view)
    while i < cluster.vertices:
        color = splati(draw.state.color)
        if colored:
            color = loadi(mesh.color + first + i) | unused
            if draw.state.color != WHITE:
                color = modulate(color, splati(draw.state.color))
        if sunlit and draw.state.flags & LIT:
            color = light(mesh, first + i, draw.placement.normal_to_view, &p.air, color)
        storei(p.view.color + i, color)
        storef(p.view.u + i, loadf(mesh.uv[0] + first + i))
        storef(p.view.v + i, loadf(mesh.uv[1] + first + i))
        i += LANES
    if draw.state.flags & SCROLLS:
        across, down = scrolled(p.scene, draw.state, 0), scrolled(p.scene, draw.state, 1)
        for i from 0 <= i < cluster.vertices by LANES:
            storef(p.view.u + i, loadf(p.view.u + i) + across)
            storef(p.view.v + i, loadf(p.view.v + i) + down)


cdef bint project(Painter* p, const ViewVertices* view, int count, int first_slot) noexcept nogil:
    """Returns whether any vertex needs clipping."""
    cdef float focal = p.lens.focal * SUBPIXELS, near = p.lens.near, flat = p.lens.flat
    cdef float middle_x = (p.canvas.width - 1) * (SUBPIXELS // 2)
    cdef float middle_y = (p.canvas.height - 1) * (SUBPIXELS // 2)
    cdef vf x, y, q, limit = splat((GUARD - 32) * SUBPIXELS)  # short of GUARD, so that the clipper agrees
    cdef vi behind, code, codes = splati(0)
    cdef int i = 0, slot
    while i < count:
        behind = less(loadf(view.depth + i), splat(near))
        q = splat(1.0) / (splat(flat) if flat else loadf(view.depth + i))
        x, y = loadf(view.x + i) * focal * q, loadf(view.y + i) * focal * q
        if flat:  # see `nearness`
            q = (splat(2.0) - loadf(view.depth + i) / splat(p.lens.far)) / splat(p.lens.far)
        code = (behind | ~(less(absf(x), limit) & less(absf(y), limit))) & NEEDS_CLIP | behind & BEHIND
        codes |= code & lessi(lane_numbers() + i, splati(count))
        slot = 4 * (first_slot + i)
        store_quads(p.screen + slot, rounded(x + middle_x), rounded(splat(middle_y) - y), as_int(q), code)
        store_quads(p.surface + slot, loadi(view.u + i), loadi(view.v + i), loadi(view.color + i),
                    splati(p.draw_number))
        i += LANES
    return any_sign(codes)
