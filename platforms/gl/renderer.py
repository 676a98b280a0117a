"""Keeps meshes and textures in GL. core/render/gl_submit.pyx draws them."""

from typing import Any

from pyglet import gl

from pyengine.core.base.arrays import Array, zeros
from pyengine.core.render.geometry import Geometry
from pyengine.core.render.gl_stream import Streamer
from pyengine.core.render.gl_submit import FUNCTIONS, Submitter
from pyengine.core.scene.skinning import Deformer
from pyengine.device.backends import Frame

from ..context import make_current
from .objects import delete_name, function_address, new_name, new_screen
from .programs import build_program

_VERTEX_BYTES = 36  # Geometry.columns, interleaved
_MESH_ATTRIBUTES, _ALL_ATTRIBUTES, _SPRITE_ATTRIBUTES = 4, 11, 3
_WRAPS = {"repeat": gl.GL_REPEAT, "clamp": gl.GL_CLAMP_TO_EDGE, "mirror": gl.GL_MIRRORED_REPEAT}


def _upload(target: int, values: Array) -> int:
    buffer = new_name(gl.glGenBuffers)
    gl.glBindBuffer(target, buffer)
    gl.glBufferData(target, values.nbytes, values.address, gl.GL_STATIC_DRAW)
    return buffer


def _new_vertex_array(attributes: int, first_per_instance: int) -> int:
    array = new_name(gl.glGenVertexArrays)
    gl.glBindVertexArray(array)
    for location in range(attributes):
        gl.glEnableVertexAttribArray(location)
        gl.glVertexAttribDivisor(location, location >= first_per_instance)
    return array


class _Screen:
    def __init__(self, size: tuple[int, int]) -> None:
        self.size, (self.framebuffer, self._color) = size, new_screen(size)
        self._depth = new_name(gl.glGenRenderbuffers)
        gl.glBindRenderbuffer(gl.GL_RENDERBUFFER, self._depth)
        gl.glRenderbufferStorage(gl.GL_RENDERBUFFER, gl.GL_DEPTH_COMPONENT24, *size)
        gl.glFramebufferRenderbuffer(gl.GL_FRAMEBUFFER, gl.GL_DEPTH_ATTACHMENT, gl.GL_RENDERBUFFER, self._depth)

    def bind(self) -> None:
        gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, self.framebuffer)
        gl.glViewport(0, 0, *self.size)

    def delete(self) -> None:
        delete_name(gl.glDeleteFramebuffers, self.framebuffer)
        delete_name(gl.glDeleteRenderbuffers, self._depth)
        delete_name(gl.glDeleteTextures, self._color)


class GlRenderer:
    """Draws into framebuffers of the game's sizes, which a window then scales."""

    name = "gl"

    def __init__(self, sizes: list[tuple[int, int]], surface: Any, api: str, *, owns_surface: bool) -> None:
        self._surface, self._api, self._owns_surface = surface, api, owns_surface
        make_current(surface)
        self._screens = [_Screen(size) for size in sizes]
        self.framebuffer = self._screens[0].framebuffer  # which a window may show without reading it back
        gl.glDisable(gl.GL_DITHER)
        self._stream, self._programs = new_name(gl.glGenBuffers), list[int]()
        self._buffers: dict[int, tuple[int, int]] = {}  # of each mesh
        addresses = [function_address(name) for name in FUNCTIONS]
        sprites = _new_vertex_array(_SPRITE_ATTRIBUTES, 0)
        self._submitter = Submitter(addresses, self._build_program, self._stream, sprites)
        self._streamer = Streamer(function_address("glBindBuffer"), function_address("glBufferData"))

    def _build_program(self, features: int) -> tuple[int, int]:
        program, settings = build_program(self._api, features)
        self._programs.append(program)
        return program, settings

    def load_mesh(self, geometry: Geometry) -> int:
        make_current(self._surface)
        array = _new_vertex_array(_ALL_ATTRIBUTES, _MESH_ATTRIBUTES)
        vertices = _upload(gl.GL_ARRAY_BUFFER, geometry.columns.transposed().packed())
        self._buffers[array] = vertices, _upload(gl.GL_ELEMENT_ARRAY_BUFFER, geometry.indices())
        gl.glVertexAttribIPointer(0, 3, gl.GL_INT, _VERTEX_BYTES, 0)
        gl.glVertexAttribPointer(1, 3, gl.GL_FLOAT, False, _VERTEX_BYTES, 12)
        gl.glVertexAttribPointer(2, 2, gl.GL_FLOAT, False, _VERTEX_BYTES, 24)
        gl.glVertexAttribPointer(3, 4, gl.GL_UNSIGNED_BYTE, True, _VERTEX_BYTES, 32)
        return array

    def follow(self, handle: int, deformer: Deformer) -> None:
        self._streamer.deformers[self._buffers[handle]] = deformer

    def unload_mesh(self, handle: int) -> None:
        make_current(self._surface)
        self._streamer.deformers.pop(self._buffers[handle], None)
        delete_name(gl.glDeleteVertexArrays, handle)
        for buffer in self._buffers.pop(handle):
            delete_name(gl.glDeleteBuffers, buffer)

    def load_texture(self, levels: list[Array], bilinear: bool, wrap: tuple[str, str]) -> int:
        make_current(self._surface)
        texture, target = new_name(gl.glGenTextures), gl.GL_TEXTURE_2D
        gl.glBindTexture(target, texture)
        for number, level in enumerate(levels):
            height, width, _ = level.shape
            gl.glTexImage2D(target, number, gl.GL_RGBA8, width, height, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE,
                            level.address)  # fmt: skip
        near = far = gl.GL_LINEAR if bilinear else gl.GL_NEAREST
        if len(levels) > 1:
            far = gl.GL_LINEAR_MIPMAP_NEAREST if bilinear else gl.GL_NEAREST_MIPMAP_NEAREST
            self._submitter.mipmapped.add(texture)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MAG_FILTER, near)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MIN_FILTER, far)
        gl.glTexParameteri(target, gl.GL_TEXTURE_MAX_LEVEL, len(levels) - 1)
        gl.glTexParameteri(target, gl.GL_TEXTURE_WRAP_S, _WRAPS[wrap[0]])
        gl.glTexParameteri(target, gl.GL_TEXTURE_WRAP_T, _WRAPS[wrap[1]])
        return texture

    def unload_texture(self, handle: int) -> None:
        make_current(self._surface)
        self._submitter.mipmapped.discard(handle)
        delete_name(gl.glDeleteTextures, handle)

    def draw(self, frame: Frame) -> None:
        make_current(self._surface)
        self._streamer.flush()
        for each in frame:
            self._screens[each.screen].bind()
            self._submitter.submit(each)

    def finish(self) -> None:
        gl.glFinish()

    def read(self, screen: int = 0) -> Array:
        make_current(self._surface)
        self._screens[screen].bind()
        width, height = self._screens[screen].size
        pixels = zeros("uint8", height, width, 4)
        gl.glReadPixels(0, 0, width, height, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, pixels.address)
        return pixels

    def close(self) -> None:
        """pyglet's contexts share their objects, so these would outlive this one."""
        make_current(self._surface)
        for program in self._programs:
            gl.glDeleteProgram(program)
        delete_name(gl.glDeleteBuffers, self._stream)
        for screen in self._screens:
            screen.delete()
        del self._submitter
        if self._owns_surface:
            self._surface.close()
