# Point and spot lights, and highlights. They are worked out at vertices, so a triangle that is too large to show
# them is halved until it is not. Whether an edge is halved depends on its two ends alone, so nothing cracks.
from libc.math cimport sqrtf
from libc.stdint cimport int32_t

from pyengine.core.base.linear cimport Affine, V3, apply, dot, norm, scaled, sub, v3
from pyengine.core.render.drawing cimport (BAKED, CLUSTER_TRIANGLES, CLUSTER_VERTICES, CORNER_BITS, CORNER_MASK,
                                           Cluster, Draw, Lamp, MeshData, SHINE)
from pyengine.core.render.lamps cimport lamps_reaching
from pyengine.core.render.placement cimport grid_to_view, reach_of
from pyengine.core.base.wide cimport *

cdef enum:
    MOST_HALVINGS = 24  # in a row
    STEPS_A_RANGE = 24  # at most; and up a picture
    SHARPNESS = 5  # a highlight is the cosine, squared this many times

ctypedef struct Wide3:
    vf x, y, z

ctypedef struct LitPoint:
    Point at
    double normal[3]
    double step

ctypedef struct Pieces:  # of halved triangles, waiting in `p.view`
    const Draw* draw
    int lamps, faces, count
    int32_t corners[CLUSTER_VERTICES]


cdef inline vf dot3(Wide3 a, Wide3 b) noexcept nogil:
    return a.x * b.x + a.y * b.y + a.z * b.z


cdef inline Wide3 scaled3(Wide3 a, vf k) noexcept nogil:
    return Wide3(a.x * k, a.y * k, a.z * k)


cdef inline Wide3 unit3(Wide3 a) noexcept nogil:
    return scaled3(a, splat(1.0) / root(maxf(dot3(a, a), splat(1e-30))))


cdef inline Wide3 splat3(const float* xyz) noexcept nogil:
    return Wide3(splat(xyz[0]), splat(xyz[1]), splat(xyz[2]))


cdef inline Wide3 towards(const Lamp* lamp, Wide3 place) noexcept nogil:
    return Wide3(splat(lamp.place[0]) - place.x, splat(lamp.place[1]) - place.y, splat(lamp.place[2]) - place.z)


cdef inline vf saturated(vf share) noexcept nogil:
    return minf(maxf(share, splat(0.0)), splat(1.0))


cdef inline vf step_at(const Painter* p, int lamps, Wide3 place) noexcept nogil:
    """Short near a lamp and inside a narrow cone, and growing with the distance from what any lamp lights."""
    cdef const Lamp* lamp
    cdef vf distance, along, outside, step = splat(1e30)
    cdef Wide3 way
    cdef float sine
    cdef int i
    for i in range(p.scene.lamp_count):
        if not lamps >> i & 1:
            continue
        lamp = &p.scene.lamps[i]
        way, sine = towards(lamp, place), 1.0
        distance = root(dot3(way, way))
        outside = distance - lamp.range
        if lamp.cone_edge > -1.0:
            along, sine = dot3(way, splat3(lamp.direction)), sqrtf(1 - lamp.cone_edge * lamp.cone_edge)
            outside = maxf(outside, root(absf(distance * distance - along * along)) * lamp.cone_edge + along * sine)
        step = minf(step, maxf(minf(distance * splat(0.4 * sine), splat(lamp.range / 4)),
                               splat(lamp.range / STEPS_A_RANGE)) + maxf(outside, splat(0.0)))
    return maxf(step, (splat(p.lens.flat) if p.lens.flat else place.z)
                * splat(<float>p.canvas.height / STEPS_A_RANGE / p.lens.focal))


cdef inline vf reflected(Wide3 normal, Wide3 to_light, Wide3 to_eye, bint shine) noexcept nogil:
    """Lambert's law, or Blinn's highlight, which fades before the light leaves the surface."""
    cdef vf facing = maxf(dot3(normal, to_light), splat(0.0))
    if not shine:
        return facing
    cdef vf glint = saturated(dot3(normal, unit3(Wide3(to_light.x + to_eye.x, to_light.y + to_eye.y,
                                                       to_light.z + to_eye.z))))
    cdef int _
    for _ in range(SHARPNESS):
        glint *= glint
    return glint * saturated(facing * splat(4.0))


cdef void light_view(Painter* p, int flags, int lamps, int count) noexcept nogil:
    """Lights the colours of `p.view` in place, by the sun too."""
    cdef const Lamp* lamp
    cdef Wide3 place, normal, way, to_eye = Wide3(splat(0.0), splat(0.0), splat(-1.0))
    cdef vf sun, share, squared
    cdef vf added[3]
    cdef vi color
    cdef int i, k, number
    for i from 0 <= i < count by LANES:
        place = Wide3(loadf(p.view.x + i), loadf(p.view.y + i), loadf(p.view.depth + i))
        normal = unit3(Wide3(loadf(p.normals.xyz[0] + i), loadf(p.normals.xyz[1] + i), loadf(p.normals.xyz[2] + i)))
        if flags & SHINE and not p.lens.flat:
            to_eye = unit3(scaled3(place, splat(-1.0)))
        added[0] = added[1] = added[2] = splat(0.0)
        for number in range(p.scene.lamp_count):
            if not lamps >> number & 1:
                continue
            lamp = &p.scene.lamps[number]
            way = towards(lamp, place)
            squared = dot3(way, way)
            share = splat(1.0) - squared * splat(1 / (lamp.range * lamp.range))
            if not any_sign(less(splat(0.0), share)):
                continue
            way, share = unit3(way), maxf(share, splat(0.0))
            share = (share * share * reflected(normal, way, to_eye, flags & SHINE)
                     * saturated((dot3(way, splat3(lamp.direction)) + lamp.cone_edge) * -lamp.cone_rate))
            for k in range(3):
                added[k] += share * lamp.color[k]
        sun, color = reflected(normal, splat3(p.scene.air.to_sun), to_eye, flags & SHINE), loadi(p.view.color + i)
        for k in range(3):
            share = sun * p.air.sunlight[k] + splat(0 if flags & SHINE else p.air.ambient[k])
            share = added[k] / maxf(share, splat(1.0 / 32.0)) + splat(1.0) if flags & BAKED else added[k] + share
            added[k] = minf(channel(color, k) * share, splat(255.0))
        storei(p.view.color + i, pack_bytes(rounded(added[0]), rounded(added[1]), rounded(added[2]), color >> 24 & 255))


cdef void queue_pieces(Painter* p, Pieces* pieces) noexcept nogil:
    light_view(p, pieces.draw.state.flags, pieces.lamps, 3 * pieces.count)
    queue_view(p, 3 * pieces.count, pieces.corners, pieces.count, pieces.faces)
    pieces.count = 0


cdef inline void add_piece(Painter* p, Pieces* pieces, const LitPoint** corners) noexcept nogil:
    cdef const LitPoint* c
    cdef int i, k, slot = 3 * pieces.count
    pieces.corners[pieces.count] = each_corner(slot) + (1 << CORNER_BITS | 2 << 2 * CORNER_BITS)
    for i in range(slot, slot + 3):
        c = corners[i - slot]
        p.view.x[i], p.view.y[i], p.view.depth[i], p.view.u[i], p.view.v[i] = c.at.x, c.at.y, c.at.depth, c.at.u, c.at.v
        p.view.color[i] = 0
        for k in range(4):
            p.view.color[i] |= <int32_t>(c.at.color[k] + 0.5) << 8 * k
        for k in range(3):
            p.normals.xyz[k][i] = c.normal[k]
    pieces.count += 1
    if pieces.count == CLUSTER_VERTICES // 3:
        queue_pieces(p, pieces)


cdef inline double excess(V3 a, V3 b, double step_a, double step_b) noexcept nogil:
    """An edge's length, squared, if it is too long; else 0."""
    cdef double squared = dot(sub(a, b), sub(a, b)), step = min(step_a, step_b)
    return squared if step * step < squared < 1e30 else 0.0


cdef void add_halves(Painter* p, Pieces* pieces, const LitPoint* a, const LitPoint* b, const LitPoint* c,
                     int level) noexcept nogil:
    cdef const LitPoint* corners[4]
    cdef LitPoint middle
    cdef double across = p.canvas.width / 2.0 + 2.0, up = p.canvas.height / 2.0 + 2.0, length, longest = 0.0
    cdef int i, k, edge = -1
    if sides_out(p, &a.at, across, up) & sides_out(p, &b.at, across, up) & sides_out(p, &c.at, across, up):
        return
    corners[0], corners[1], corners[2], corners[3] = a, b, c, a
    for i in range(3 if level < MOST_HALVINGS else 0):
        length = excess(place_of(&corners[i].at), place_of(&corners[i + 1].at), corners[i].step, corners[i + 1].step)
        if length > longest:
            edge, longest = i, length
    if edge < 0:
        add_piece(p, pieces, corners)
        return
    a, b, c = corners[edge], corners[edge + 1], corners[(edge + 2) % 3]
    halfway(&a.at, &b.at, &middle.at)
    for k in range(3):
        middle.normal[k] = (a.normal[k] + b.normal[k]) / 2.0
    cdef vf step = step_at(p, pieces.lamps, Wide3(splat(middle.at.x), splat(middle.at.y), splat(middle.at.depth)))
    middle.step = (<const float*>&step)[0]
    add_halves(p, pieces, a, &middle, c, level + 1)
    add_halves(p, pieces, &middle, b, c, level + 1)


cdef inline bint is_too_large(const Painter* p, int32_t triangle) noexcept nogil:
    cdef int k, a, b = triangle >> 2 * CORNER_BITS & CORNER_MASK
    for k in range(3):
        a, b = b, triangle >> k * CORNER_BITS & CORNER_MASK
        if excess(v3(p.view.x[a], p.view.y[a], p.view.depth[a]), v3(p.view.x[b], p.view.y[b], p.view.depth[b]),
                  p.normals.step[a], p.normals.step[b]):
            return True
    return False


cdef int lamps_near(const Painter* p, const Draw* draw, int cluster) noexcept nogil:
    """An edge is at most two radii long, so a lamp that is three away splits none."""
    cdef const MeshData* mesh = draw.state.mesh
    cdef Affine to_view = grid_to_view(&draw.placement, draw.fixed)
    cdef V3 centre, half
    cdef int k
    for k in range(3):
        (&centre.x)[k], (&half.x)[k] = mesh.cluster_boxes.centre[k][cluster], mesh.cluster_boxes.half[k][cluster]
    return lamps_reaching(p.scene, draw.near_lamps, apply(&to_view, scaled(centre, 1.0 / mesh.grid)),
                          3.0 * norm(reach_of(&to_view, half)) / mesh.grid)


cdef bint queue_lamplit(Painter* p, const Draw* draw, int number, int faces) noexcept nogil:
    """Returns false if the sun alone lights this cluster after all."""
    cdef const MeshData* mesh = draw.state.mesh
    cdef const Cluster* cluster = &mesh.clusters[number]
    cdef const int32_t* triangles = mesh.corners + cluster.first_triangle
    cdef int32_t small[CLUSTER_TRIANGLES + LANES]
    cdef int32_t large[CLUSTER_TRIANGLES]
    cdef LitPoint points[CLUSTER_VERTICES]
    cdef Pieces pieces
    cdef int i, k, first, small_count = 0, large_count = 0
    pieces.draw, pieces.faces, pieces.count = draw, faces, 0
    pieces.lamps = lamps_near(p, draw, number) if draw.near_lamps and mesh.cluster_count > 1 else draw.near_lamps
    if not (pieces.lamps or draw.state.flags & SHINE):
        return False

    view_cluster(p, draw, cluster, False)
    for i from 0 <= i < cluster.vertices by LANES:
        first = cluster.first_vertex + i
        for k in range(3):
            storef(p.normals.xyz[k] + i,
                   row_times(draw.placement.normal_to_view + 3 * k, loadf(mesh.normal[0] + first),
                             loadf(mesh.normal[1] + first), loadf(mesh.normal[2] + first)) * p.side)
        storef(p.normals.step + i,
               step_at(p, pieces.lamps, Wide3(loadf(p.view.x + i), loadf(p.view.y + i), loadf(p.view.depth + i))))
    for i in range(cluster.triangles):
        if pieces.lamps and is_too_large(p, triangles[i]):
            large[large_count], large_count = triangles[i], large_count + 1
        else:
            small[small_count], small_count = triangles[i], small_count + 1
    for i in range(cluster.vertices if large_count else 0):
        view_point(p, i, &points[i].at)
        points[i].normal[:] = [p.normals.xyz[0][i], p.normals.xyz[1][i], p.normals.xyz[2][i]]
        points[i].step = p.normals.step[i]
    if small_count:
        light_view(p, draw.state.flags, pieces.lamps, cluster.vertices)
        queue_view(p, cluster.vertices, small, small_count, faces)

    cdef const LitPoint* c[3]
    for i in range(large_count):
        for k in range(3):
            c[k] = &points[large[i] >> k * CORNER_BITS & CORNER_MASK]
        if faces & (FRONT if facing_of(p, &c[0].at, &c[1].at, &c[2].at) > 0.0 else BACK):
            add_halves(p, &pieces, c[0], c[1], c[2], 0)
    if pieces.count:
        queue_pieces(p, &pieces)
    return True
