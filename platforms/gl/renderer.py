"""Keeps meshes and textures in GL. core/render/gl_submit.pyx draws them."""

from pyengine.core.base.arrays import Array, zeros
from pyengine.core.render.geometry import Geometry
from pyengine.core.render.gl_stream import Streamer
from pyengine.core.render.gl_submit import FUNCTIONS, Submitter
from pyengine.core.render.passes import Pass
from pyengine.core.scene.skinning import Deformer
from pyengine.device.backends import Frame

from . import api
from .api import Context, Gl
from .programs import build_program
from .targets import Screen, ShadowMap

_VERTEX_BYTES = 36  # Geometry.columns, interleaved
_MESH_ATTRIBUTES, _ALL_ATTRIBUTES, _SPRITE_ATTRIBUTES = 4, 11, 3
_WRAPS = {"repeat": api.REPEAT, "clamp": api.CLAMP_TO_EDGE, "mirror": api.MIRRORED_REPEAT}


def _upload(gl: Gl, target: int, values: Array) -> int:
    buffer = gl.new("Buffer")
    gl.BindBuffer(target, buffer)
    gl.BufferData(target, values.nbytes, values.address, api.STATIC_DRAW)
    return buffer


def _new_vertex_array(gl: Gl, attributes: int, first_per_instance: int) -> int:
    array = gl.new("VertexArray")
    gl.BindVertexArray(array)
    for location in range(attributes):
        gl.EnableVertexAttribArray(location)
        gl.VertexAttribDivisor(location, location >= first_per_instance)
    return array


class GlRenderer:
    """Draws into framebuffers of the game's sizes, which a window then scales."""

    name = "gl"

    def __init__(self, sizes: list[tuple[int, int]], context: Context, *, owns_context: bool) -> None:
        self._context, self._owns_context = context, owns_context
        gl = self._current()
        self._screens = [Screen(gl, size) for size in sizes]
        self._spare: Screen | None = None  # for textures, which may show themselves
        self._shadow_map: ShadowMap | None = None
        self.framebuffer = self._screens[0].framebuffer  # which a window may show without reading it back
        gl.Disable(api.DITHER)
        self._stream, self._programs = gl.new("Buffer"), list[int]()
        self._buffers: dict[int, tuple[int, int]] = {}  # of each mesh
        addresses = [gl.address(name) for name in FUNCTIONS]
        sprites = _new_vertex_array(gl, _SPRITE_ATTRIBUTES, 0)
        self._submitter = Submitter(addresses, self._build_program, self._stream, sprites)
        self._streamer = Streamer(gl.address("glBindBuffer"), gl.address("glBufferData"))

    def multisample(self, samples: int) -> None:
        """Smooths edges from now on."""
        gl = self._current()
        for screen in self._screens:
            screen.delete()
        self._screens = [Screen(gl, screen.size, samples) for screen in self._screens]
        self.framebuffer = self._screens[0].framebuffer

    def _current(self) -> Gl:
        self._context.make_current()
        return self._context.gl

    def _build_program(self, features: int) -> tuple[int, int, int]:
        built = build_program(self._context, features)
        self._programs.append(built[0])
        return built

    def load_mesh(self, geometry: Geometry) -> int:
        gl = self._current()
        array = _new_vertex_array(gl, _ALL_ATTRIBUTES, _MESH_ATTRIBUTES)
        vertices = _upload(gl, api.ARRAY_BUFFER, geometry.columns.transposed().packed())
        self._buffers[array] = vertices, _upload(gl, api.ELEMENT_ARRAY_BUFFER, geometry.indices())
        gl.VertexAttribIPointer(0, 3, api.INT, _VERTEX_BYTES, 0)
        gl.VertexAttribPointer(1, 3, api.FLOAT, False, _VERTEX_BYTES, 12)
        gl.VertexAttribPointer(2, 2, api.FLOAT, False, _VERTEX_BYTES, 24)
        gl.VertexAttribPointer(3, 4, api.UNSIGNED_BYTE, True, _VERTEX_BYTES, 32)
        return array

    def follow(self, handle: int, deformer: Deformer) -> None:
        self._streamer.deformers[self._buffers[handle]] = deformer

    def unload_mesh(self, handle: int) -> None:
        gl = self._current()
        self._streamer.deformers.pop(self._buffers[handle], None)
        gl.delete("VertexArray", handle)
        for buffer in self._buffers.pop(handle):
            gl.delete("Buffer", buffer)

    def load_texture(self, levels: list[Array], bilinear: bool, wrap: tuple[str, str]) -> int:
        gl = self._current()
        texture, target = gl.new("Texture"), api.TEXTURE_2D
        gl.BindTexture(target, texture)
        for number, level in enumerate(levels):
            height, width, _ = level.shape
            gl.TexImage2D(target, number, api.RGBA8, width, height, 0, api.RGBA, api.UNSIGNED_BYTE, level.address)
        near = far = api.LINEAR if bilinear else api.NEAREST
        if len(levels) > 1:
            far = api.LINEAR_MIPMAP_NEAREST if bilinear else api.NEAREST_MIPMAP_NEAREST
            self._submitter.mipmapped.add(texture)
        gl.TexParameteri(target, api.TEXTURE_MAG_FILTER, near)
        gl.TexParameteri(target, api.TEXTURE_MIN_FILTER, far)
        gl.TexParameteri(target, api.TEXTURE_MAX_LEVEL, len(levels) - 1)
        gl.TexParameteri(target, api.TEXTURE_WRAP_S, _WRAPS[wrap[0]])
        gl.TexParameteri(target, api.TEXTURE_WRAP_T, _WRAPS[wrap[1]])
        return texture

    def unload_texture(self, handle: int) -> None:
        gl = self._current()
        self._submitter.mipmapped.discard(handle)
        gl.delete("Texture", handle)

    def draw(self, frame: Frame) -> None:
        gl = self._current()
        self._streamer.flush()
        for each in frame:
            box, texture, target = each.box, each.texture, self._target(gl, each)
            gl.BindFramebuffer(api.FRAMEBUFFER, target.drawn_in)
            gl.Viewport(*box)
            if is_part := target is self._spare or box[2:] != self._screens[each.screen].size:
                gl.Enable(api.SCISSOR_TEST)
                gl.Scissor(*box)
            self._submitter.submit(each)
            if is_part:
                gl.Disable(api.SCISSOR_TEST)
            if texture is not None:
                gl.BindTexture(api.TEXTURE_2D, texture)
                gl.CopyTexImage2D(api.TEXTURE_2D, 0, api.RGB8, *box, 0)  # with no alpha, which blending has spoilt
        for screen in self._screens:
            screen.resolve()

    def _target(self, gl: Gl, drawn: Pass) -> Screen | ShadowMap:
        if drawn.shadow_map:
            self._shadow_map = self._shadow_map or ShadowMap(gl, drawn.box[2:])
            return self._shadow_map
        if drawn.texture is None:
            return self._screens[drawn.screen]
        had = self._spare.size if self._spare else (0, 0)
        needed = max(had[0], drawn.box[2]), max(had[1], drawn.box[3])
        if self._spare is None or needed != had:
            if self._spare is not None:
                self._spare.delete()
            self._spare = Screen(gl, needed)
        return self._spare

    def finish(self) -> None:
        self._context.gl.Finish()

    def read(self, screen: int = 0) -> Array:
        gl = self._current()
        gl.BindFramebuffer(api.FRAMEBUFFER, self._screens[screen].framebuffer)
        width, height = self._screens[screen].size
        pixels = zeros("uint8", height, width, 4)
        gl.ReadPixels(0, 0, width, height, api.RGBA, api.UNSIGNED_BYTE, pixels.address)
        return pixels

    def close(self) -> None:
        """pyglet's contexts share their objects, so these would outlive this one."""
        gl = self._current()
        for program in self._programs:
            gl.DeleteProgram(program)
        gl.delete("Buffer", self._stream)
        for target in (*self._screens, self._spare, self._shadow_map):
            if target is not None:
                target.delete()
        del self._submitter
        if self._owns_context:
            self._context.close()
