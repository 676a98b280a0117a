"""The part of OpenGL that the engine calls from Python, bound to whichever library made the context."""

import re
from collections.abc import Callable
from ctypes import CFUNCTYPE, byref, c_char_p, c_float, c_int, c_ssize_t, c_uint, c_void_p
from os import environ
from typing import Any, Protocol

from pyengine.errors import PlatformError

APIS = ("gl", "gles", "legacy")  # the last is enough to show the software renderer's picture

UNSIGNED_BYTE, INT, FLOAT = 0x1401, 0x1404, 0x1406
DITHER, UNPACK_ROW_LENGTH, COLOR_BUFFER_BIT = 0x0BD0, 0x0CF2, 0x4000
VERSION, EXTENSIONS = 0x1F02, 0x1F03
TEXTURE_2D, RGBA, RGBA8, DEPTH_COMPONENT24 = 0x0DE1, 0x1908, 0x8058, 0x81A6
NEAREST, LINEAR, NEAREST_MIPMAP_NEAREST, LINEAR_MIPMAP_NEAREST = 0x2600, 0x2601, 0x2700, 0x2701
TEXTURE_MAG_FILTER, TEXTURE_MIN_FILTER, TEXTURE_WRAP_S, TEXTURE_WRAP_T = range(0x2800, 0x2804)
TEXTURE_MAX_LEVEL, REPEAT, CLAMP_TO_EDGE, MIRRORED_REPEAT = 0x813D, 0x2901, 0x812F, 0x8370
ARRAY_BUFFER, ELEMENT_ARRAY_BUFFER, STATIC_DRAW = 0x8892, 0x8893, 0x88E4
FRAGMENT_SHADER, VERTEX_SHADER, LINK_STATUS = 0x8B30, 0x8B31, 0x8B82
READ_FRAMEBUFFER, DRAW_FRAMEBUFFER, FRAMEBUFFER, RENDERBUFFER = 0x8CA8, 0x8CA9, 0x8D40, 0x8D41
COLOR_ATTACHMENT0, DEPTH_ATTACHMENT, MAX_SAMPLES = 0x8CE0, 0x8D00, 0x8D57
SCISSOR_TEST, TEXTURE0, RGB8, DEPTH_COMPONENT, UNSIGNED_INT = 0x0C11, 0x84C0, 0x8051, 0x1902, 0x1405
TEXTURE_COMPARE_MODE, COMPARE_REF_TO_TEXTURE = 0x884C, 0x884E

_TYPES = {"v": None, "i": c_int, "f": c_float, "z": c_ssize_t, "p": c_void_p, "s": c_char_p}
_SIGNATURES = {  # the result, then the arguments
    "v": "Finish",
    "vi": "ActiveTexture BindVertexArray Clear CompileShader DeleteProgram DeleteShader Disable Enable "
    "EnableVertexAttribArray LinkProgram ReadBuffer UseProgram",
    "vii": "AttachShader BindBuffer BindFramebuffer BindRenderbuffer BindTexture PixelStorei Uniform1i "
    "VertexAttribDivisor",
    "viii": "TexParameteri",
    "viiii": "FramebufferRenderbuffer RenderbufferStorage Scissor Viewport",
    "viiiii": "FramebufferTexture2D RenderbufferStorageMultisample",
    "viiiiiiii": "CopyTexImage2D",
    "viiiiiiiiii": "BlitFramebuffer",
    "vip": "DeleteBuffers DeleteFramebuffers DeleteRenderbuffers DeleteTextures DeleteVertexArrays "
    "DrawBuffers GetIntegerv GenBuffers GenFramebuffers GenRenderbuffers GenTextures GenVertexArrays",
    "viip": "GetProgramiv",
    "viipp": "GetProgramInfoLog GetShaderInfoLog ShaderSource",
    "viiiip": "VertexAttribIPointer",
    "viiiiip": "VertexAttribPointer",
    "viiiiiip": "ReadPixels",
    "viiiiiiiip": "TexImage2D TexSubImage2D",
    "vizpi": "BufferData",
    "vffff": "ClearColor",
    "i": "CreateProgram",
    "ii": "CreateShader",
    "iis": "GetUniformLocation",
    "si": "GetString",
}


class Gl:
    """`gl.Clear(...)` calls glClear. Each function is looked up when it is first used."""

    def __init__(self, address: Callable[[str], int]) -> None:
        self.address = address

    def __getattr__(self, name: str) -> Any:
        signature = next(letters for letters, names in _SIGNATURES.items() if name in names.split())
        if not (address := self.address(f"gl{name}")):
            raise PlatformError(f"the GL driver lacks gl{name}; use the software renderer")
        function = vars(self)[name] = CFUNCTYPE(*map(_TYPES.get, signature))(address)  # type: ignore[arg-type]
        return function

    def new(self, kind: str) -> int:
        """`kind` is "Texture", "Buffer" or the like."""
        name = c_uint()
        getattr(self, f"Gen{kind}s")(1, byref(name))
        return name.value

    def delete(self, kind: str, name: int) -> None:
        getattr(self, f"Delete{kind}s")(1, byref(c_uint(name)))

    def new_screen(self, size: tuple[int, int]) -> tuple[int, int]:
        """A framebuffer and its RGBA texture. Both are left bound."""
        texture, framebuffer = self.new("Texture"), self.new("Framebuffer")
        self.BindTexture(TEXTURE_2D, texture)
        self.TexImage2D(TEXTURE_2D, 0, RGBA8, *size, 0, RGBA, UNSIGNED_BYTE, None)
        self.TexParameteri(TEXTURE_2D, TEXTURE_MIN_FILTER, NEAREST)
        self.BindFramebuffer(FRAMEBUFFER, framebuffer)
        self.FramebufferTexture2D(FRAMEBUFFER, COLOR_ATTACHMENT0, TEXTURE_2D, texture, 0)
        return framebuffer, texture

    def api_given(self) -> str | None:
        """Of the current context, as Windows ignores the version asked for. None if it cannot even show a picture."""
        version = self.GetString(VERSION) or b""
        number = tuple(int(digits) for digits in re.findall(rb"\d+", version)[:2])
        if version.startswith(b"OpenGL ES"):
            return "gles" if number >= (3, 0) else None
        if number >= (3, 0):
            return "gl" if number >= (3, 3) else "legacy"
        return "legacy" if b"GL_ARB_framebuffer_object" in (self.GetString(EXTENSIONS) or b"") else None


class Context(Protocol):
    api: str  # one of APIS
    gl: Gl

    def make_current(self) -> None:
        """Games may take turns, and each has its own context."""

    def close(self) -> None: ...


def apis_to_try(usual: tuple[str, ...] = APIS) -> tuple[str, ...]:
    forced = environ.get("PYENGINE_GL")
    if forced and forced not in APIS:
        raise PlatformError(f"PYENGINE_GL is {forced!r}; choose from {', '.join(APIS)}")
    return (forced,) if forced else usual
