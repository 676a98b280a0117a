"""A pass: what one camera sees on one screen, culled, sorted and batched, then 2D quads."""
cimport cython
from libc.math cimport INFINITY, fabs
from libc.stdint cimport int32_t, uint32_t
from libc.stdlib cimport free
from libc.string cimport memset

from pyengine.core.base.elementary cimport sincos_degrees
from pyengine.core.base.linear cimport (Affine, V3, add, apply, compose, cross, determinant, dot, inverse, largest,
                                        norm, scaled, sub, turn, unit, v3)
from pyengine.core.base.memory cimport padded, reserve
from pyengine.core.base.simd cimport active_kernels
from pyengine.core.base.sorting cimport Keyed, depth_key, rough_key, sort_keyed
from pyengine.core.base.vectors cimport vec3_of
from pyengine.core.render.canvas cimport LONGEST_SIDE, LONGEST_TABLE
from pyengine.core.render.draw_calls cimport added_calls, own_calls
from pyengine.core.render.draw_state cimport Detail, DrawableData
from pyengine.core.render.drawing cimport (AFTER_OPAQUE, BACKDROP, BAKED, BLENDED, Billboard, Draw, FACE_SCREEN,
                                           FACE_UPRIGHT, FLIPS_NORMALS, GLOW, INSIDE, LIT, Lens, DrawStateData,
                                           MOST_LAMPS, MeshData, NO_TEXTURE, PREPASS, PassData, Planes, Quad, Retro,
                                           Run, SHINE, TAKES_LAMPS, sight_line, uses_packets)
from pyengine.core.render.grid_rays cimport GridData, is_open_floor
from pyengine.core.render.lamps cimport lamps_reaching
from pyengine.core.render.placement cimport place, place_normals, reach_of
from pyengine.core.render.plan_view cimport add_plan_view
from pyengine.core.render.quads cimport Quads
from pyengine.core.scene.facing cimport face_camera, side_seen
from pyengine.core.scene.frustum cimport Frustum, frustum_planes

from pyengine.errors import BadValueError

HIDDEN_WITH_SHADOWS, HIDDEN_FROM_SUN = <uint32_t>WITH_SHADOWS, <uint32_t>FROM_SUN


cdef inline uint32_t _sort_key(const PassData* scene, const Draw* draw, double depth) noexcept nogil:
    """Backdrops by parallax, and blended draws far to near. Opaque ones by state, and then roughly near to far.

    The states go from small meshes to large: cars hide the road, and the road the land, which then costs less.
    """
    cdef const DrawStateData* state = draw.state
    if state.flags & BACKDROP:
        return 1 << 30 | <uint32_t>(state.parallax * (1 << 24))
    if state.flags & BLENDED:
        return ~depth_key(depth + draw.bias)
    return ((0 if scene.retro.ordering_table else state.size_rank) << 22 | (state.serial & 0x3FFF) << 8
            | (draw.parts.count > 0) << 7 | draw.mirrored << 6 | rough_key(depth, 1))


cdef inline Keyed _keyed(const PassData* scene, const Draw* draw, double depth) noexcept nogil:
    """For the newest draw."""
    return Keyed(_sort_key(scene, draw, depth), scene.draw_count - 1)


cdef inline bint _can_share_call(const Draw* a, const Draw* b) noexcept nogil:
    return (a.state == b.state and a.parts.count == 0 and b.parts.count == 0 and a.mirrored == b.mirrored
            and a.fixed == b.fixed)


cdef void _turn_inside_out(Draw* draw) noexcept nogil:
    cdef int k
    draw.mirrored = not draw.mirrored
    for k in range(9 if draw.state.flags & FLIPS_NORMALS else 0):
        draw.placement.normal_to_view[k] = -draw.placement.normal_to_view[k]


cdef inline bint _trim(float* low, float* high, float* uv_low, float* uv_high, float limit) noexcept nogil:
    """Cuts one axis of a quad to the screen; false if nothing is left."""
    if not (low[0] < high[0] and low[0] < limit and high[0] > 0.0 and fabs(high[0] - low[0]) < 1e30):
        return False
    cdef double slope = (<double>uv_high[0] - uv_low[0]) / (<double>high[0] - low[0])
    if low[0] < 0.0:
        uv_low[0], low[0] = uv_low[0] - low[0] * slope, 0.0
    if high[0] > limit:
        uv_high[0], high[0] = uv_high[0] - (high[0] - limit) * slope, limit
    return True


@cython.final
@cython.no_gc_clear
cdef class Pass:
    def __cinit__(self, int width, int height, *, bint fixed=False, bint counted=True, int screen=0, int left=0,
                  int top=0, int texture=NO_TEXTURE, int lamps=MOST_LAMPS, bint shadow_map=False):
        if not (0 < width <= LONGEST_SIDE and 0 < height <= LONGEST_SIDE):
            raise BadValueError(f"each side of a screen is 1 to {<int>LONGEST_SIDE}, got {width} x {height}")
        self.data.width, self.data.height, self.fixed, self.counted = width, height, fixed, counted
        self.data.left, self.data.top, self.data.texture, self.data.is_shadow_map = left, top, texture, shadow_map
        self.data.retro.table_length, self.lamp_limit = 1, min(max(lamps, 0), <int>MOST_LAMPS)
        self.screen, self.convergence, self.looks_in_use = screen, 1.0, []

    def __dealloc__(self):
        free(self.data.draws)
        free(self.data.ordered)
        free(self.data.batches)
        free(self.data.runs)
        free(self.data.billboards)
        free(self.data.quads)
        free(self.data.lines)
        free(self.keys)
        free(self.survivors)
        free(self.cluster_survivors)

    def draw_calls(self, bint instancing=True):
        cdef int i, calls = self.world_draw_calls + self.quad_draw_calls
        cdef bint shared
        cdef Run batch
        for batch in self.data.batches[:self.data.batch_count if self.data.has_world and not instancing else 0]:
            calls, shared = calls - own_calls(self.data.ordered[batch.first]), False
            for i in range(batch.first, batch.first + batch.count):
                calls += added_calls(&self.data, self.data.ordered[i], instancing, &shared)
        return calls

    @property
    def box(self):
        return self.data.left, self.data.top, self.data.width, self.data.height

    @property
    def texture(self):
        return None if self.data.texture == NO_TEXTURE else self.data.texture

    @property
    def shadow_map(self):
        return self.data.is_shadow_map

    @property
    def lamps(self):
        return self.data.lamp_count

    @property
    def quads(self):
        return self.data.quad_count

    @property
    def pixels(self):
        cdef long long opaque = self.data.width * self.data.height if self.data.grid else 0
        cdef long long blended = self.data.quad_pixels
        cdef int i
        for i in range(self.data.draw_count if self.data.has_world else 0):
            if self.data.draws[i].state.flags & BLENDED:
                blended += self.data.draws[i].pixels
            else:
                opaque += self.data.draws[i].pixels
        return opaque + blended, blended

    def by_owner(self, bint instancing=True):
        cdef dict totals = {}
        cdef const Draw* draw
        cdef long long triangles = 0, calls = 0, pixels = 0, meshes = 0
        cdef bint shared = False
        cdef int i, count = self.data.draw_count if self.data.has_world else 0
        for i in range(count):
            draw = self.data.ordered[i]
            triangles, pixels, meshes = triangles + draw.triangles, pixels + draw.pixels, meshes + 1
            shared = shared and _can_share_call(draw, self.data.ordered[i - 1])
            calls += added_calls(&self.data, draw, instancing, &shared)
            if i + 1 == count or self.data.ordered[i + 1].owner != draw.owner:
                so_far = totals.get(draw.owner, (0, 0, 0, 0))
                totals[draw.owner] = (so_far[0] + triangles, so_far[1] + calls, so_far[2] + pixels, so_far[3] + meshes)
                triangles = calls = pixels = meshes = 0
        return totals

    def clear(self):
        cdef Affine anywhere = Affine(v3(1.0, 0.0, 0.0), v3(0.0, 1.0, 0.0), v3(0.0, 0.0, 1.0), v3(0.0, 0.0, 0.0))
        self.begin(&anywhere, 60.0, 1.0, 2.0, 0.0)
        self.finish()

    def copy_settings(self, Pass other not None):
        if other.data.width != self.data.width or other.data.height != self.data.height:
            raise BadValueError("the other pass is for a screen of another size")
        reserve(&self.data.quads, &self.quad_room, other.data.quad_count, sizeof(Quad))
        self.data.air, self.to_sun, self.frozen = other.data.air, other.to_sun, other.frozen
        self.hides, self.mirrored = other.hides, other.mirrored
        self.data.quad_count, self.quad_draw_calls = other.data.quad_count, other.quad_draw_calls
        cdef int i
        for i in range(other.data.quad_count):
            self.data.quads[i] = other.data.quads[i]

    def set_retro(self, bint affine, bint snap, bint ordering_table, bint dither, bint subdivide, bint measured,
                  bint compared, int table_length, double depth_ratio, double units):
        if not (0 < table_length <= LONGEST_TABLE and depth_ratio > 1.0 and 0.0 <= units <= 65536.0):
            raise BadValueError("the table needs 1 to 65,536 slots, the ratio must be over 1, and the units in range")
        self.console_units = units
        self.data.retro = Retro(affine, snap, ordering_table, dither, subdivide, units > 0.0, measured, compared,
                                table_length, max(units, self.data.retro.units), depth_ratio, 0, 0, 0, 0, 0.0, 0.0)

    @property
    def packets(self):
        return self.data.retro.packets, self.data.retro.packet_bytes, self.data.retro.extra_vertices

    @property
    def units(self):
        return self.data.retro.units

    @property
    def errors(self):
        return self.data.retro.texture_error, self.data.retro.vertex_error, self.data.retro.misordered

    def saturated_owners(self):
        cdef int i, count = self.data.draw_count if self.data.has_world else 0
        return [self.data.draws[i].owner for i in range(count) if self.data.draws[i].saturated]

    def set_background(self, uint32_t color):
        self.data.air.background = <int32_t>color

    def set_fog(self, uint32_t color, double start, double end):
        self.data.air.foggy = end > start
        self.data.air.fog_color, self.data.air.fog_start = <int32_t>color, start
        self.data.air.fog_rate = 1.0 / (end - start) if end > start else 0.0

    def set_sun(self, direction, sunlight, ambient):
        cdef V3 direct = vec3_of(sunlight, "sunlight"), indirect = vec3_of(ambient, "ambient")
        self.to_sun = unit(scaled(vec3_of(direction, "direction"), -1.0))
        self.data.air.sunlight[:] = [direct.x, direct.y, direct.z]
        self.data.air.ambient[:] = [indirect.x, indirect.y, indirect.z]

    def set_quads(self, Quads quads not None):
        cdef Quad* out
        cdef int i
        reserve(&self.data.quads, &self.quad_room, quads.count, sizeof(Quad))
        self.data.quad_count = self.quad_draw_calls = 0
        for i in range(quads.count):
            out = &self.data.quads[self.data.quad_count]
            out[0] = quads.items[i]
            if (_trim(&out.left, &out.right, &out.u0, &out.u1, self.data.width)
                    and _trim(&out.top, &out.bottom, &out.v0, &out.v1, self.data.height)):
                self.quad_draw_calls += self.data.quad_count == 0 or out.texture != (out - 1).texture
                self.data.quad_count += 1

    cdef void begin(self, const Affine* camera, double fov, double near, double far, double height) noexcept nogil:
        """With a `height` it is orthographic. The camera's scale, which a parent may give it, is ignored."""
        cdef V3 ahead = unit(scaled(camera.z, -1.0)), right = unit(cross(ahead, camera.y))
        cdef V3 up = cross(right, ahead), sun
        cdef double sine, cosine, nearest
        sincos_degrees(fov / 2.0, &sine, &cosine)
        cdef double flat = height / 2.0 * cosine / sine
        right = scaled(right, -1.0 if self.mirrored else 1.0)
        self.eye = add(camera.origin, scaled(right, self.eye_shift))
        right = add(right, scaled(ahead, self.eye_shift / self.convergence))  # a shear: the eyes do not turn in
        self.world_to_view = Affine(v3(right.x, up.x, ahead.x), v3(right.y, up.y, ahead.y),
                                    v3(right.z, up.z, ahead.z), v3(0.0, 0.0, 0.0))
        self.world_to_view.origin = turn(&self.world_to_view, scaled(self.eye, -1.0))
        if self.data.retro.console and not flat:  # it divides only by depths over half its screen distance, of 16 bits
            nearest, self.data.retro.units = self.data.height / 4.0 * cosine / sine + 4.0, self.console_units
            while near * self.data.retro.units < nearest and 2.0 * far * self.data.retro.units < 32767.0:
                self.data.retro.units *= 2.0  # a small world can afford finer units
            near = max(near, nearest / self.data.retro.units)
            far = max(min(far, 65500.0 / self.data.retro.units), 2.0 * near)
        self.frustum = Frustum(sine / cosine * self.data.width / self.data.height, sine / cosine, near, far,
                               flat)
        self.data.lens = Lens(self.data.height / 2.0 * cosine / sine, near, far, flat)
        self.data.air.flat_far, self.data.lamp_count = far if flat else 0.0, 0
        self.data.view_to_world, self.data.grid, self.planned = inverse(&self.world_to_view), NULL, NULL
        if not (self.frozen and self.is_frozen):
            self.culling, self.culling_to_world = self.frustum, self.data.view_to_world
        self.is_frozen, self.viewer = self.frozen, self.culling_to_world.origin
        if self.frozen:
            self.view_to_culling = self.to_view(&self.culling_to_world)
            self.view_to_culling = inverse(&self.view_to_culling)
        sun = turn(&self.world_to_view, self.to_sun)
        self.data.air.to_sun[:] = [sun.x, sun.y, sun.z]
        if self.data.draw_count and self.data.was_shared:  # a sweep takes them back faster than a write to each
            memset(self.data.draws, 0, self.data.draw_count * sizeof(Draw))
        self.data.has_world = False  # until it is finished
        self.data.draw_count = self.data.batch_count = self.data.run_count = self.data.billboard_count = 0
        self.triangles = self.vertices = self.visible = self.culled = self.particles = self.moved = 0
        self.world_draw_calls = self.data.line_count = 0

    cdef void begin_shadows(self, Pass view, double reach) noexcept nogil:
        """As the sun sees the ball, `reach` across, that lies before a view's camera."""
        cdef V3 back = view.to_sun, right = unit(cross(v3(0.0, 1.0, 1e-3), back)), up = cross(back, right)
        cdef V3 centre = add(view.eye, scaled(view.data.view_to_world.z, 0.45 * reach))
        cdef double texel = reach / self.data.height
        centre = sub(centre, scaled(right, dot(centre, right) % texel))  # or shadows would crawl as the camera moves
        centre = sub(centre, scaled(up, dot(centre, up) % texel))
        cdef Affine sun = Affine(right, up, back, add(centre, scaled(back, 2.0 * reach)))
        self.begin(&sun, 90.0, 0.0, 3.0 * reach, reach)
        self.viewer = view.viewer

    def take_shadows(self, Pass sun):
        self.data.has_shadows = sun is not None
        if sun is None:
            return
        cdef Affine m = sun.to_view(&self.data.view_to_world)
        cdef double reach = 2.0 * sun.data.lens.flat
        cdef int k
        for k in range(4):
            self.data.to_shadow_map[k] = (&m.x)[k].x / reach + (0.5 if k == 3 else 0.0)
            self.data.to_shadow_map[4 + k] = -(&m.x)[k].y / reach + (0.5 if k == 3 else 0.0)
            self.data.to_shadow_map[8 + k] = (&m.x)[k].z / sun.data.lens.far
        self.data.shadow_texel = reach / sun.data.height

    cdef int32_t* room_to_cull(self, Py_ssize_t count) except NULL nogil:
        reserve(&self.survivors, &self.survivor_room, padded(count) + 1, sizeof(int32_t))
        return self.survivors

    cdef void planes(self, const Affine* to_view, double reach, double far, Planes* out) noexcept nogil:
        """See `frustum_planes`. `far` brings the far plane nearer."""
        cdef Frustum frustum = self.culling
        cdef Affine to_culling = compose(&self.view_to_culling, to_view) if self.is_frozen else to_view[0]
        frustum.far = min(frustum.far, far)
        frustum_planes(&frustum, &to_culling, reach, out)

    cdef Affine to_view(self, const Affine* world) noexcept nogil:
        cdef const Affine* view = &self.world_to_view
        return Affine(turn(view, world.x), turn(view, world.y), turn(view, world.z),
                      turn(view, sub(world.origin, self.eye)))

    cdef Draw* _new_draw(self, const DrawStateData* state, int owner) except NULL nogil:
        """The caller gives it a key."""
        reserve(&self.data.draws, &self.draw_room, self.data.draw_count + 1, sizeof(Draw))
        reserve(&self.keys, &self.key_room, 2 * (self.data.draw_count + 1), sizeof(Keyed))
        cdef Draw* draw = &self.data.draws[self.data.draw_count]
        draw.state, draw.parts, draw.mirrored, draw.fixed = state, Run(0, 0), False, False
        draw.owner, draw.pixels, draw.bias, draw.saturated = owner, 0, self.bias, False
        draw.lamps = draw.near_lamps = draw.batching = draw.rewritten = 0
        draw.member = self.member
        self.data.draw_count += 1
        return draw

    cdef int _add_mesh(self, const DrawStateData* state, Affine to_view, int owner) except -1 nogil:
        cdef const MeshData* mesh = state.mesh
        cdef int i, cluster, kept = mesh.cluster_count, first_run = self.data.run_count
        cdef int triangles = mesh.triangles, vertices = mesh.vertices
        cdef Frustum endless
        cdef double radius
        cdef Planes planes
        if state.flags & BACKDROP:
            to_view.origin = add(to_view.origin, turn(&self.world_to_view, scaled(self.eye, 1.0 - state.parallax)))
        if state.flags & (FACE_UPRIGHT | FACE_SCREEN):
            face_camera(&to_view, sight_line(&self.data.lens, to_view.origin), state.flags & FACE_UPRIGHT)
        to_view.origin = apply(&to_view, mesh.bounds.centre)
        if mesh.cluster_count > 1:
            reserve(&self.cluster_survivors, &self.cluster_room, padded(kept) + 1, sizeof(int32_t))
            if state.flags & BACKDROP:
                endless = Frustum(self.frustum.slope_x, self.frustum.slope_y, 0.0, 1e30, 0.0)
                frustum_planes(&endless, &to_view, 0.0, &planes)
            else:
                self.planes(&to_view, 0.0, INFINITY, &planes)
            kept = active_kernels().cull_boxes(&planes, &mesh.cluster_boxes, kept, self.cluster_survivors)
        if kept == 0:
            return 0
        if kept < mesh.cluster_count:
            triangles = vertices = 0
            reserve(&self.data.runs, &self.run_room, first_run + kept, sizeof(Run))
            for i in range(kept):
                cluster = self.cluster_survivors[i]
                triangles += mesh.clusters[cluster].triangles
                vertices += mesh.clusters[cluster].vertices
                if i == 0 or cluster != self.cluster_survivors[i - 1] + 1:
                    self.data.runs[self.data.run_count] = Run(cluster, 0)
                    self.data.run_count += 1
                self.data.runs[self.data.run_count - 1].count += 1

        cdef Draw* draw = self._new_draw(state, owner)
        self.triangles += triangles
        self.vertices += vertices
        draw.triangles = triangles
        draw.parts = Run(first_run, self.data.run_count - first_run)
        draw.mirrored = determinant(&to_view) > 0.0  # view space is itself left-handed
        draw.to_x[:] = [to_view.x.x, to_view.y.x, to_view.z.x, to_view.origin.x]
        draw.to_depth[:] = [to_view.x.z, to_view.y.z, to_view.z.z, to_view.origin.z]
        draw.fixed = place(mesh, &to_view, self.fixed, &draw.placement)
        if self.data.lamp_count and state.flags & TAKES_LAMPS:
            radius = norm(reach_of(&to_view, mesh.bounds.half))
            draw.near_lamps = lamps_reaching(&self.data, -1, to_view.origin, 3.0 * radius)
            draw.lamps = lamps_reaching(&self.data, draw.near_lamps, to_view.origin, radius)
        if state.flags & (LIT | SHINE) or state.flags & BAKED and (self.data.lamp_count or self.hides & WITH_SHADOWS):
            place_normals(&to_view, &draw.placement)
        if state.flags & INSIDE:
            _turn_inside_out(draw)
        if state.flags & GLOW and self.data.retro.ordering_table:  # in one slot, the last added is drawn first
            draw.bias -= self.data.lens.far / self.data.retro.table_length
        self.keys[self.data.draw_count - 1] = _keyed(&self.data, draw, to_view.origin.z)
        return 1

    cdef int _add_layers(self, const DrawStateData* state, const Affine* to_view, int owner) except -1 nogil:
        cdef int seen = 0, skipped = AFTER_OPAQUE if self.data.is_shadow_map else 0
        if self.data.retro.ordering_table:  # which sorts each triangle
            skipped = PREPASS
        while state:
            if not state.flags & skipped:
                seen |= self._add_mesh(state, to_view[0], owner)
            state = <const DrawStateData*>state.then
        return seen

    cdef int add_drawable(self, const DrawableData* drawable, const Affine* to_view, double distance,
                          int owner) except -1 nogil:
        """Returns whether any of it may be visible."""
        cdef const Detail* level = drawable.levels
        cdef int i, seen = 0
        while level < drawable.levels + drawable.count and distance > level.limit:
            level += 1
        if level == drawable.levels + drawable.count:
            return 0
        if level.sides:
            i = side_seen(to_view, sight_line(&self.data.lens, to_view.origin), level.count)
            return self._add_layers(level.states[i], to_view, owner)
        for i in range(level.count):
            seen |= self._add_layers(level.states[i], to_view, owner)
        return seen

    cdef Billboard* add_billboards(self, const DrawStateData* state, int count, double depth,
                                   int owner) except NULL nogil:
        """Returns `count` billboards, which must be at least one, for the caller to fill."""
        cdef int first = self.data.billboard_count
        reserve(&self.data.billboards, &self.billboard_room, <Py_ssize_t>first + count, sizeof(Billboard))
        cdef Draw* draw = self._new_draw(state, owner)
        draw.parts, draw.triangles = Run(first, count), 2 * count
        self.keys[self.data.draw_count - 1] = _keyed(&self.data, draw, depth)
        self.vertices += 4 * count
        self.data.billboard_count += count
        self.triangles += 2 * count
        return self.data.billboards + first

    cdef int add_grid(self, const GridData* grid, const Affine* world) except -1 nogil:
        """Returns whether it is raycast. That takes a level camera between its floor and its ceiling."""
        cdef V3 up = self.data.view_to_world.y
        if grid.top_down and self.planned == NULL:
            self.planned = grid
            add_plan_view(&self.data, &self.line_room, grid, &self.data.view_to_world, self.frustum.slope_x)
        if (self.data.grid == NULL and self.raycasts and not uses_packets(&self.data.retro)
                and not (self.data.lens.flat or self.data.lamp_count)
                and up.y > 0.0 and fabs(up.x) + fabs(up.z) < 1e-9 and 0.0 < self.eye.y < 1.0
                and is_open_floor(grid, self.eye.x, self.eye.z)
                and world.x.x == world.y.y == world.z.z == 1.0 and largest(world.origin) == 0.0):
            self.data.grid = grid
            self.world_draw_calls += 1
        return self.data.grid == grid

    cdef int finish(self) except -1:
        cdef int i, count = self.data.draw_count
        cdef const Draw* draw
        reserve(&self.data.ordered, &self.order_room, count, sizeof(Draw*))
        reserve(&self.data.batches, &self.batch_room, count, sizeof(Run))
        sort_keyed(self.keys, self.keys + count, count)
        for i in range(count):
            draw = self.data.ordered[i] = &self.data.draws[self.keys[i].item]
            if i == 0 or not _can_share_call(draw, self.data.ordered[i - 1]):
                # Holding the state keeps its data alive for the renderer, whatever is destroyed meanwhile.
                if self.data.batch_count == len(self.looks_in_use):
                    self.looks_in_use.append(None)
                self.looks_in_use[self.data.batch_count] = <object>draw.state.owner
                self.data.batches[self.data.batch_count] = Run(i, 0)
                self.data.batch_count += 1
                self.world_draw_calls += own_calls(draw)
            self.data.batches[self.data.batch_count - 1].count += 1
        if len(self.looks_in_use) > self.data.batch_count:
            del self.looks_in_use[self.data.batch_count:]
        self.grid_in_use = <object>self.data.grid.owner if self.data.grid else None
        self.data.has_world = True
        return 0
