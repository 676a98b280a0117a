"""Debug views. Each reworks a pass that has been filled, so every renderer shows them."""
cimport cython
from libc.math cimport isfinite
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from pyengine.core.base.linear cimport Affine, V3, add, apply, cross, dot, lerp, scaled, sub, v3
from pyengine.core.base.memory cimport reserve
from pyengine.core.render.drawing cimport (BACKDROP, BLEND_ADD, Billboard, CORNER_BITS, CORNER_MASK, Cluster, Draw,
                                           DrawStateData, MeshData, NO_TEXTURE, Quad, Run, TWO_SIDED, divisor,
                                           sight_line)
from pyengine.core.render.passes cimport Pass
from pyengine.core.render.placement cimport grid_to_view
from pyengine.core.scene.frustum cimport Frustum, view_planes

cdef enum:  # red is the lowest byte
    HEAT = 0x09184A - 0x1000000  # a layer: red is full after 4, green after 11, and blue after 29
    GREEN = 0x60FF60 - 0x1000000
    YELLOW = 0x30E0FF - 0x1000000
    CYAN = 0xFFE040 - 0x1000000
    MAGENTA = 0xFF40FF - 0x1000000
    BLACK = -0x1000000

ctypedef struct StandIn:
    DrawStateData state
    MeshData mesh


cdef int _line(Pass scene, V3 a, V3 b, int32_t color) except -1 nogil:
    """Cuts a line in view space to the screen (Liang and Barsky)."""
    cdef V3 normals[6]
    cdef double offsets[6]
    cdef double start = 0.0, end = 1.0, at_a, at_b, focal = scene.data.lens.focal
    cdef int k
    view_planes(&scene.frustum, normals, offsets)
    for k in range(5):
        at_a, at_b = dot(normals[k], a) + offsets[k], dot(normals[k], b) + offsets[k]
        if at_a < 0.0 and at_b < 0.0 or not isfinite(at_a + at_b):
            return 0
        if at_a < 0.0:
            start = max(start, at_a / (at_a - at_b))
        elif at_b < 0.0:
            end = min(end, at_a / (at_a - at_b))
    a, b = lerp(a, b, start), lerp(a, b, end)
    a, b = scaled(a, focal / divisor(&scene.data.lens, a.z)), scaled(b, focal / divisor(&scene.data.lens, b.z))
    if start < end and abs(a.x) + abs(a.y) + abs(b.x) + abs(b.y) < 1e5:
        reserve(&scene.data.lines, &scene.line_room, scene.data.line_count + 1, sizeof(Quad))
        scene.data.lines[scene.data.line_count] = Quad(
            scene.data.width / 2.0 + a.x, scene.data.height / 2.0 - a.y, scene.data.width / 2.0 + b.x,
            scene.data.height / 2.0 - b.y, 0.0, 0.0, 0.0, 0.0, color, NO_TEXTURE)
        scene.data.line_count += 1
    return 0


cdef int _box(Pass scene, const V3* corners, int32_t color) except -1 nogil:
    """Bit k of a corner's number says which end of axis k it is at."""
    cdef int i, k
    for i in range(8):
        for k in range(3):
            if not i >> k & 1:
                _line(scene, corners[i], corners[i | 1 << k], color)
    return 0


cdef int _cluster_edges(Pass scene, const Draw* draw, const Affine* m, int number) except -1 nogil:
    cdef const MeshData* mesh = draw.state.mesh
    cdef Cluster cluster = mesh.clusters[number]
    cdef V3 p[3]
    cdef double facing
    cdef int i, k, slot
    for i in range(cluster.first_triangle, cluster.first_triangle + cluster.triangles):
        for k in range(3):
            slot = cluster.first_vertex + (mesh.corners[i] >> k * CORNER_BITS & CORNER_MASK)
            p[k] = apply(m, v3(mesh.position[0][slot], mesh.position[1][slot], mesh.position[2][slot]))
        facing = dot(cross(sub(p[1], p[0]), sub(p[2], p[0])), sight_line(&scene.data.lens, p[0]))
        if draw.state.flags & TWO_SIDED or (facing > 0.0) != draw.mirrored:
            for k in range(3):
                _line(scene, p[k], p[(k + 1) % 3], GREEN)
    return 0


cdef int _cluster_box(Pass scene, const Draw* draw, const Affine* m, int number) except -1 nogil:
    cdef const MeshData* mesh = draw.state.mesh
    cdef V3 corners[8]
    cdef V3 corner
    cdef int i, k
    for i in range(8):
        for k in range(3):
            (&corner.x)[k] = (mesh.cluster_boxes.centre[k][number]
                              + mesh.cluster_boxes.half[k][number] * (2 * (i >> k & 1) - 1))
        corners[i] = apply(m, scaled(corner, 1.0 / mesh.grid))
    return _box(scene, corners, YELLOW if mesh.cluster_count == 1 else CYAN)


cdef int _billboard_edges(Pass scene, const Billboard* b) except -1 nogil:
    cdef V3 middle = v3(b.x, b.y, b.depth), reach = v3(b.right_x - b.right_y, b.right_x + b.right_y, 0.0), turned
    cdef int _
    for _ in range(4):
        turned = v3(-reach.y, reach.x, 0.0)
        _line(scene, add(middle, reach), add(middle, turned), GREEN)
        reach = turned
    return 0


def outline(Pass scene not None, bint boxes):
    cdef const Draw* draw
    cdef Affine m
    cdef Run run
    cdef int i, k, cluster
    for i in range(scene.data.draw_count if scene.data.has_world else 0):
        draw = &scene.data.draws[i]
        if not draw.state.mesh:
            for k in range(0 if boxes else draw.parts.count):
                _billboard_edges(scene, &scene.data.billboards[draw.parts.first + k])
        elif not draw.state.flags & BACKDROP:
            m = grid_to_view(&draw.placement, draw.fixed)
            for k in range(max(draw.parts.count, 1)):
                run = Run(0, draw.state.mesh.cluster_count)
                if draw.parts.count:
                    run = scene.data.runs[draw.parts.first + k]
                for cluster in range(run.first, run.first + run.count):
                    if boxes:
                        _cluster_box(scene, draw, &m, cluster)
                    else:
                        _cluster_edges(scene, draw, &m, cluster)


def add_lines(Pass scene not None, const double[:, ::1] lines not None):
    cdef Affine world = Affine(v3(1.0, 0.0, 0.0), v3(0.0, 1.0, 0.0), v3(0.0, 0.0, 1.0), v3(0.0, 0.0, 0.0))
    cdef Affine to_view = scene.to_view(&world)
    cdef int32_t colors[4]
    cdef int i
    colors[:] = [CYAN, GREEN, YELLOW, MAGENTA]
    for i in range(lines.shape[0] if lines.shape[1] == 7 else 0):
        _line(scene, apply(&to_view, v3(lines[i, 0], lines[i, 1], lines[i, 2])),
              apply(&to_view, v3(lines[i, 3], lines[i, 4], lines[i, 5])), colors[<int>lines[i, 6] & 3])


def outline_frustum(Pass scene not None):
    cdef Affine to_view = scene.to_view(&scene.culling_to_world)
    cdef Frustum f = scene.culling
    cdef double depth
    cdef V3 corners[8]
    cdef int i
    for i in range(8):
        depth = f.far if i & 4 else f.near
        corners[i] = v3(f.slope_x if i & 1 else -f.slope_x, f.slope_y if i & 2 else -f.slope_y, 0.0)
        corners[i] = apply(&to_view, add(scaled(corners[i], f.flat or depth), v3(0.0, 0.0, depth)))
    _box(scene, corners, MAGENTA)


@cython.final
@cython.no_gc_clear
cdef class Overdraw:
    cdef StandIn* stand_ins
    cdef int room
    cdef Pass scene

    def __cinit__(self, Pass scene not None):
        self.scene = scene

    def __dealloc__(self):
        if self.scene is not None:
            self.scene.data.has_world = False  # its draws point here
        free(self.stand_ins)

    def apply(self):
        cdef Pass scene = self.scene
        cdef StandIn* plain
        cdef Run batch
        cdef int i, k
        scene.data.air.background = BLACK
        if not (scene.data.has_world and scene.data.batch_count) or scene.data.ordered[0].state.owner == NULL:
            return
        reserve(&self.stand_ins, &self.room, scene.data.batch_count, sizeof(StandIn))
        for i in range(scene.data.batch_count):
            plain, batch = &self.stand_ins[i], scene.data.batches[i]
            plain.state = scene.data.ordered[batch.first].state[0]
            plain.state.flags = plain.state.flags & (TWO_SIDED | BACKDROP) | BLEND_ADD
            plain.state.owner, plain.state.texture, plain.state.color = NULL, NO_TEXTURE, HEAT
            if plain.state.mesh:
                plain.mesh = plain.state.mesh[0]
                plain.mesh.colored, plain.state.mesh = False, &plain.mesh
            for k in range(batch.first, batch.first + batch.count):
                scene.data.ordered[k].state = &plain.state
                scene.data.ordered[k].lamps = scene.data.ordered[k].near_lamps = 0
        for i in range(scene.data.billboard_count):
            scene.data.billboards[i].color = HEAT
