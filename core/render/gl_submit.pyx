"""Hands a pass to OpenGL 3.3 or GLES 3.0. A GL call costs nanoseconds from here, microseconds from Python.

platforms/gl makes the meshes, textures and programs. A mesh's handle is its vertex array, and a texture's
handle its GL name.
"""
cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free

from pyengine.core.base.memory cimport reserve
from pyengine.core.render.drawing cimport (AFTER_OPAQUE, BACKDROP, BAKED, BLEND_ADD, BLEND_SUBTRACT, BLENDED,
                                           Billboard, CUT_OUT, Cluster, Draw, FLIPS_NORMALS, FOGGED, GLOW, LIT,
                                           DrawStateData, Lamp, MOST_LAMPS, NO_TEXTURE, PassData, Placement, Quad, Run,
                                           SCROLLS, SHINE, TAKES_LAMPS, TWO_SIDED, WHITE, scrolled)
from pyengine.core.render.passes cimport Pass

from pyengine.errors import BadValueError

cdef enum:
    GL_LINES = 1
    GL_TRIANGLES = 4
    GL_TRIANGLE_STRIP = 5
    GL_ONE = 1
    GL_DEPTH_BUFFER_BIT = 0x100
    GL_SRC_ALPHA = 0x302
    GL_ONE_MINUS_SRC_ALPHA = 0x303
    GL_CW = 0x900
    GL_CCW = 0x901
    GL_CULL_FACE = 0xB44
    GL_DEPTH_TEST = 0xB71
    GL_BLEND = 0xBE2
    GL_TEXTURE_2D = 0xDE1
    GL_UNSIGNED_BYTE = 0x1401
    GL_INT = 0x1404
    GL_UNSIGNED_INT = 0x1405
    GL_FLOAT = 0x1406
    GL_COLOR_BUFFER_BIT = 0x4000
    GL_FUNC_ADD = 0x8006
    GL_FUNC_REVERSE_SUBTRACT = 0x800B
    GL_ARRAY_BUFFER = 0x8892
    GL_STREAM_DRAW = 0x88E0

cdef enum:  # what a program is built with; in the order of FEATURES
    BILLBOARDS = 1
    QUADS = 2
    FIXED = 4
    LIGHTING = 8
    COLORS = 16
    TEXTURE = 32
    MIPMAPS = 64
    FOG = 128
    CUTOUT = 256
    ADDITIVE = 512
    LINES = 1024
    BACK_LIGHTING = 2048
    ALPHA_ONLY = 4096
    PIXEL_LIGHTING = 8192  # in place of LIGHTING; the next three are kinds of it
    OVER_BAKED = 16384
    HIGHLIGHTS = 32768
    SHADOWS = 65536

cdef enum:
    FIRST_INSTANCE_ATTRIBUTE = 4

FEATURES = ("BILLBOARDS", "QUADS", "FIXED", "LIGHTING", "COLORS", "TEXTURE", "MIPMAPS", "FOG", "CUTOUT", "ADDITIVE",
            "LINES", "BACK_LIGHTING", "ALPHA_ONLY", "PIXEL_LIGHTING", "OVER_BAKED", "HIGHLIGHTS", "SHADOWS")
FUNCTIONS = (  # in the order of Api
    "glEnable", "glDisable", "glClear", "glUseProgram", "glBindVertexArray", "glFrontFace", "glDepthMask",
    "glBlendEquation", "glBindBuffer", "glBindTexture", "glBlendFunc", "glClearColor", "glBufferData", "glUniform4fv",
    "glVertexAttribPointer", "glVertexAttribIPointer", "glDrawArraysInstanced", "glDrawElementsInstanced")

ctypedef void (*Unary)(unsigned) noexcept nogil
ctypedef void (*Binary)(unsigned, unsigned) noexcept nogil

ctypedef struct Api:
    Unary enable, disable, clear, use_program, bind_vertex_array, front_face, depth_mask, blend_equation
    Binary bind_buffer, bind_texture, blend_func
    void (*clear_color)(float, float, float, float) noexcept nogil
    void (*buffer_data)(unsigned, Py_ssize_t, const void*, unsigned) noexcept nogil
    void (*uniform4fv)(int, int, const float*) noexcept nogil
    void (*attribute)(unsigned, int, unsigned, unsigned char, int, size_t) noexcept nogil
    void (*integer_attribute)(unsigned, int, unsigned, int, size_t) noexcept nogil
    void (*draw_arrays)(unsigned, int, int, int) noexcept nogil
    void (*draw_elements)(unsigned, int, unsigned, size_t, int) noexcept nogil

ctypedef struct Uniforms:  # `uniform vec4 settings[7]`
    float scale_x, scale_y, depth_scale, depth_offset
    float to_sun[3]
    float fog_start
    float sunlight[3]
    float fog_rate
    float ambient[3]
    float cutoff
    float fog_color[4]
    float color[4]
    float w_scale, w_offset, scroll_u, scroll_v

ctypedef struct Lighting:  # `uniform vec4 lighting[]`
    float lamp_count, shadow_texel, unused_z, unused_w
    float to_shadow_map[12]
    Lamp lamps[MOST_LAMPS]


cdef inline void _unpack(int32_t color, float* out) noexcept nogil:
    cdef int k
    for k in range(4):
        out[k] = (color >> 8 * k & 255) / 255.0


@cython.final
cdef class Submitter:
    cdef Api gl
    cdef Uniforms uniforms
    cdef Lighting lighting
    cdef dict programs
    cdef object build_program
    cdef readonly set mipmapped
    cdef unsigned stream, sprite_array
    cdef Placement* placements
    cdef int placement_room

    def __cinit__(self, addresses, build_program, unsigned stream, unsigned sprite_array):
        cdef int i
        if len(addresses) != len(FUNCTIONS) or not all(addresses):
            raise BadValueError("each of FUNCTIONS needs an address")
        for i in range(len(FUNCTIONS)):
            (<size_t*>&self.gl)[i] = addresses[i]
        self.build_program, self.stream, self.sprite_array = build_program, stream, sprite_array
        self.mipmapped, self.programs = set(), {}

    def __dealloc__(self):
        free(self.placements)

    cdef int _use(self, int features, int texture, int32_t color) except -1:
        if texture != NO_TEXTURE:
            features |= TEXTURE | (MIPMAPS if texture in self.mipmapped else 0)
            self.gl.bind_texture(GL_TEXTURE_2D, texture)
        program = self.programs.get(features)
        if program is None:
            program = self.programs[features] = self.build_program(features)
        name, settings, lighting = program
        self.gl.use_program(name)
        _unpack(color, self.uniforms.color)
        self.gl.uniform4fv(settings, sizeof(Uniforms) // 16, <float*>&self.uniforms)
        if features & PIXEL_LIGHTING:
            self.gl.uniform4fv(lighting, 4 + 3 * <int>self.lighting.lamp_count, <float*>&self.lighting)
        return 0

    cdef void _switch(self, unsigned capability, bint on) noexcept nogil:
        (self.gl.enable if on else self.gl.disable)(capability)

    cdef int _light(self, const PassData* scene, Run batch) noexcept nogil:
        """Chooses the lamps that reach any of a batch. Returns the features that light it."""
        cdef int i, count = 0, lamps = 0, flags = scene.ordered[batch.first].state.flags
        for i in range(batch.first, batch.first + batch.count if scene.lamp_count else 0):
            lamps |= scene.ordered[i].lamps
        if scene.is_shadow_map or not flags & TAKES_LAMPS:
            return 0
        cdef int sides = BACK_LIGHTING if flags & TWO_SIDED and flags & FLIPS_NORMALS else 0
        if not (lamps or scene.has_shadows or flags & SHINE):
            return LIGHTING | sides if flags & LIT else 0
        for i in range(scene.lamp_count):
            if lamps >> i & 1:
                self.lighting.lamps[count], count = scene.lamps[i], count + 1
        self.lighting.lamp_count = count
        return (PIXEL_LIGHTING | sides | (SHADOWS if scene.has_shadows else 0)
                | (HIGHLIGHTS if flags & SHINE else OVER_BAKED if flags & BAKED else 0))

    cdef void _use_lens(self, const PassData* scene, int flags) noexcept nogil:
        cdef Uniforms* u = &self.uniforms
        cdef double near = scene.lens.near, far = scene.lens.far, flat = scene.lens.flat
        cdef double lift = 1e-6 if flags & GLOW else 0.0
        u.w_scale, u.w_offset = 1.0, 0.0
        if flags & BACKDROP:  # all at one depth, just inside the far plane
            u.depth_scale, u.depth_offset = 1.0 - 1e-6, 0.0
        elif flat:
            u.w_scale, u.w_offset = 0.0, flat
            u.depth_scale, u.depth_offset = 2.0 * flat / (far - near), -flat * ((far + near) / (far - near) + lift)
        else:
            u.depth_scale, u.depth_offset = (far + near) / (far - near) - lift, -2.0 * far * near / (far - near)

    cdef int _use_look(self, const PassData* scene, Run batch) except -1:
        cdef const Draw* draw = scene.ordered[batch.first]
        cdef const DrawStateData* state = draw.state
        cdef int features = BILLBOARDS
        if state.mesh:
            features = FIXED if draw.fixed else 0
            if state.mesh.colored and state.flags & (GLOW | CUT_OUT) != GLOW:
                features |= COLORS | (ALPHA_ONLY if state.flags & GLOW else 0)
            features |= self._light(scene, batch)
        features |= (FOG if scene.air.foggy and state.flags & FOGGED else 0) | (CUTOUT if state.flags & CUT_OUT else 0)
        features |= ADDITIVE if state.flags & (BLEND_ADD | BLEND_SUBTRACT) else 0
        self._switch(GL_BLEND, state.flags & BLENDED)
        self._switch(GL_CULL_FACE, state.mesh and not (state.flags & TWO_SIDED or scene.is_shadow_map))
        self.gl.depth_mask(not state.flags & AFTER_OPAQUE)
        self.gl.blend_func(GL_SRC_ALPHA, GL_ONE if features & ADDITIVE else GL_ONE_MINUS_SRC_ALPHA)
        self.gl.blend_equation(GL_FUNC_REVERSE_SUBTRACT if state.flags & BLEND_SUBTRACT else GL_FUNC_ADD)
        self.gl.front_face(GL_CCW if draw.mirrored else GL_CW)  # the picture is drawn top row first
        self._use_lens(scene, state.flags)
        self.uniforms.scroll_u = scrolled(scene, state, 0) if state.flags & SCROLLS else 0.0
        self.uniforms.scroll_v = scrolled(scene, state, 1) if state.flags & SCROLLS else 0.0
        self.uniforms.cutoff = (state.cutoff - 0.5) / 255.0
        return self._use(features, state.texture, state.color)

    cdef void _load_sprites(self, const void* items, int count, int size, int place, int shape) noexcept nogil:
        """Each item starts with `place` floats, `shape` floats and a colour."""
        self.gl.bind_vertex_array(self.sprite_array)
        self.gl.buffer_data(GL_ARRAY_BUFFER, <Py_ssize_t>count * size, items, GL_STREAM_DRAW)
        self.gl.attribute(0, place, GL_FLOAT, False, size, 0)
        self.gl.attribute(1, shape, GL_FLOAT, False, size, 4 * place)
        self.gl.attribute(2, 4, GL_UNSIGNED_BYTE, True, size, 4 * (place + shape))

    cdef int _draw_meshes(self, const PassData* scene, Run batch) except -1 nogil:
        cdef const Draw* draw = scene.ordered[batch.first]
        cdef const Cluster* first
        cdef const Cluster* last
        cdef int i
        reserve(&self.placements, &self.placement_room, batch.count, sizeof(Placement))
        for i in range(batch.count):
            self.placements[i] = scene.ordered[batch.first + i].placement
        self.gl.bind_vertex_array(draw.state.mesh_handle)
        self.gl.buffer_data(GL_ARRAY_BUFFER, batch.count * sizeof(Placement), self.placements, GL_STREAM_DRAW)
        for i in range(4):  # three rows, then the anchor and the shifts
            self.gl.integer_attribute(FIRST_INSTANCE_ATTRIBUTE + i, 4, GL_INT, sizeof(Placement), 16 * i)
        for i in range(3):
            self.gl.attribute(FIRST_INSTANCE_ATTRIBUTE + 4 + i, 3, GL_FLOAT, False, sizeof(Placement), 64 + 12 * i)
        if draw.parts.count == 0:
            self.gl.draw_elements(GL_TRIANGLES, 3 * draw.state.mesh.triangles, GL_UNSIGNED_INT, 0, batch.count)
        for i in range(draw.parts.first, draw.parts.first + draw.parts.count):
            first = draw.state.mesh.clusters + scene.runs[i].first
            last = first + scene.runs[i].count - 1
            self.gl.draw_elements(GL_TRIANGLES, 3 * (last.first_triangle + last.triangles - first.first_triangle),
                                  GL_UNSIGNED_INT, 12 * <size_t>first.first_triangle, 1)
        return 0

    cdef int _draw_world(self, const PassData* scene) except -1:
        cdef Uniforms* u = &self.uniforms
        cdef const Draw* draw
        cdef int i
        u.scale_x, u.scale_y = 2.0 * scene.lens.focal / scene.width, -2.0 * scene.lens.focal / scene.height
        u.fog_start, u.fog_rate = scene.air.fog_start, scene.air.fog_rate
        for i in range(3):
            u.to_sun[i], u.sunlight[i], u.ambient[i] = scene.air.to_sun[i], scene.air.sunlight[i], scene.air.ambient[i]
        self.lighting.to_shadow_map, self.lighting.shadow_texel = scene.to_shadow_map, scene.shadow_texel
        _unpack(scene.air.fog_color, u.fog_color)
        _unpack(scene.air.background, u.color)
        self.gl.clear_color(u.color[0], u.color[1], u.color[2], 1.0)
        self.gl.depth_mask(True)
        self.gl.clear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT)
        self.gl.enable(GL_DEPTH_TEST)
        for i in range(scene.batch_count):
            draw = scene.ordered[scene.batches[i].first]
            self._use_look(scene, scene.batches[i])
            if draw.state.mesh:
                self._draw_meshes(scene, scene.batches[i])
            else:
                self._load_sprites(scene.billboards + draw.parts.first, draw.parts.count, sizeof(Billboard), 3, 2)
                self.gl.draw_arrays(GL_TRIANGLE_STRIP, 0, 4, draw.parts.count)
        return 0

    cdef int _draw_quads(self, const PassData* scene) except -1:
        cdef int i, first = 0
        self.uniforms.scale_x, self.uniforms.scale_y = 2.0 / scene.width, 2.0 / scene.height
        self.gl.disable(GL_DEPTH_TEST)
        self.gl.disable(GL_CULL_FACE)
        self.gl.enable(GL_BLEND)
        self.gl.blend_equation(GL_FUNC_ADD)
        self.gl.blend_func(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA)
        if scene.line_count:
            self._use(QUADS | LINES, NO_TEXTURE, WHITE)
            self._load_sprites(scene.lines, scene.line_count, sizeof(Quad), 4, 4)
            self.gl.draw_arrays(GL_LINES, 0, 2, scene.line_count)
        for i in range(1, scene.quad_count + 1):
            if i == scene.quad_count or scene.quads[i].texture != scene.quads[first].texture:
                self._use(QUADS, scene.quads[first].texture, WHITE)
                self._load_sprites(scene.quads + first, i - first, sizeof(Quad), 4, 4)
                self.gl.draw_arrays(GL_TRIANGLE_STRIP, 0, 4, i - first)
                first = i
        return 0

    def submit(self, Pass scene not None):
        self.gl.bind_buffer(GL_ARRAY_BUFFER, self.stream)
        if scene.data.has_world:
            self._draw_world(&scene.data)
        if scene.data.quad_count or scene.data.line_count:
            self._draw_quads(&scene.data)
