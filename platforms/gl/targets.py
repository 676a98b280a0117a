"""The framebuffers that the GL renderer draws in."""

from ctypes import byref, c_int

from . import api
from .api import Gl

SHADOW_UNIT = 1  # the texture unit of the shadow map


class Screen:
    """Its picture ends in `framebuffer`. With several samples to a pixel, it is drawn in another first."""

    def __init__(self, gl: Gl, size: tuple[int, int], samples: int = 0) -> None:
        self._gl, self.size, (self.framebuffer, color) = gl, size, gl.new_screen(size)
        self._made, self.drawn_in = [("Framebuffer", self.framebuffer), ("Texture", color)], self.framebuffer
        gl.GetIntegerv(api.MAX_SAMPLES, byref(most := c_int()))
        if samples := min(samples, most.value):
            self.drawn_in = self._new("Framebuffer")
            gl.BindFramebuffer(api.FRAMEBUFFER, self.drawn_in)
            self._attach(api.COLOR_ATTACHMENT0, api.RGBA8, samples)
        self._attach(api.DEPTH_ATTACHMENT, api.DEPTH_COMPONENT24, samples)

    def _new(self, kind: str) -> int:
        self._made.append((kind, name := self._gl.new(kind)))
        return name

    def _attach(self, attachment: int, format: int, samples: int) -> None:
        gl, buffer = self._gl, self._new("Renderbuffer")
        gl.BindRenderbuffer(api.RENDERBUFFER, buffer)
        gl.RenderbufferStorageMultisample(api.RENDERBUFFER, samples, format, *self.size)
        gl.FramebufferRenderbuffer(api.FRAMEBUFFER, attachment, api.RENDERBUFFER, buffer)

    def resolve(self) -> None:
        if self.drawn_in != self.framebuffer:
            self._gl.BindFramebuffer(api.READ_FRAMEBUFFER, self.drawn_in)
            self._gl.BindFramebuffer(api.DRAW_FRAMEBUFFER, self.framebuffer)
            self._gl.BlitFramebuffer(0, 0, *self.size, 0, 0, *self.size, api.COLOR_BUFFER_BIT, api.NEAREST)

    def delete(self) -> None:
        for kind, name in self._made:
            self._gl.delete(kind, name)


class ShadowMap:
    """Depth alone, in a texture that stays bound to its own unit."""

    def __init__(self, gl: Gl, size: tuple[int, int]) -> None:
        self._gl, self._texture, self.drawn_in = gl, gl.new("Texture"), gl.new("Framebuffer")
        gl.ActiveTexture(api.TEXTURE0 + SHADOW_UNIT)
        gl.BindTexture(api.TEXTURE_2D, self._texture)
        gl.TexImage2D(api.TEXTURE_2D, 0, api.DEPTH_COMPONENT24, *size, 0, api.DEPTH_COMPONENT, api.UNSIGNED_INT, None)
        gl.TexParameteri(api.TEXTURE_2D, api.TEXTURE_MIN_FILTER, api.LINEAR)
        gl.TexParameteri(api.TEXTURE_2D, api.TEXTURE_COMPARE_MODE, api.COMPARE_REF_TO_TEXTURE)
        gl.ActiveTexture(api.TEXTURE0)
        gl.BindFramebuffer(api.FRAMEBUFFER, self.drawn_in)
        gl.FramebufferTexture2D(api.FRAMEBUFFER, api.DEPTH_ATTACHMENT, api.TEXTURE_2D, self._texture, 0)
        gl.DrawBuffers(1, byref(c_int(0)))  # none
        gl.ReadBuffer(0)

    def delete(self) -> None:
        self._gl.delete("Framebuffer", self.drawn_in)
        self._gl.delete("Texture", self._texture)
