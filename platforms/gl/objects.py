"""Small helpers over pyglet's raw GL bindings."""

import ctypes
import sys
from collections.abc import Callable

from pyglet import gl


def new_name(generate: Callable[..., None]) -> int:
    name = gl.GLuint()
    generate(1, ctypes.byref(name))
    return int(name.value)


def delete_name(delete: Callable[..., None], name: int) -> None:
    delete(1, ctypes.byref(gl.GLuint(name)))


def function_address(name: str) -> int:
    """For the core to call. On Windows, pyglet wraps whatever is newer than OpenGL 1.1."""
    function = getattr(gl, name)
    if sys.platform == "win32" and not isinstance(function, ctypes._CFuncPtr):
        function = gl.lib_wgl.wglGetProcAddress(name.encode())
    return ctypes.cast(function, ctypes.c_void_p).value or 0


def new_screen(size: tuple[int, int]) -> tuple[int, int]:
    """A framebuffer and its RGBA texture. Both are left bound."""
    texture, framebuffer = new_name(gl.glGenTextures), new_name(gl.glGenFramebuffers)
    gl.glBindTexture(gl.GL_TEXTURE_2D, texture)
    gl.glTexImage2D(gl.GL_TEXTURE_2D, 0, gl.GL_RGBA8, *size, 0, gl.GL_RGBA, gl.GL_UNSIGNED_BYTE, None)
    gl.glTexParameteri(gl.GL_TEXTURE_2D, gl.GL_TEXTURE_MIN_FILTER, gl.GL_NEAREST)
    gl.glBindFramebuffer(gl.GL_FRAMEBUFFER, framebuffer)
    gl.glFramebufferTexture2D(gl.GL_FRAMEBUFFER, gl.GL_COLOR_ATTACHMENT0, gl.GL_TEXTURE_2D, texture, 0)
    return framebuffer, texture
