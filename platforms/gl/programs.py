"""Builds a shader program for each mix of features that a game uses."""

import ctypes
from pathlib import Path

from pyglet import gl

from pyengine.core.render.gl_submit import FEATURES
from pyengine.errors import PlatformError

_HEADERS = {
    "gl": "#version 330 core\n",
    "gles": "#version 300 es\nprecision highp float;\nprecision highp int;\n",
}
_STAGES = (("vertex.glsl", gl.GL_VERTEX_SHADER), ("fragment.glsl", gl.GL_FRAGMENT_SHADER))


def build_program(api: str, features: int) -> tuple[int, int]:
    """Returns the program, and the location of its `settings`."""
    defines = "".join(f"#define {name}\n" for bit, name in enumerate(FEATURES) if features >> bit & 1)
    folder, program = Path(__file__).parent, gl.glCreateProgram()
    log = ctypes.create_string_buffer(4096)
    for file, stage in _STAGES:
        text = _HEADERS[api] + defines + (folder / "settings.glsl").read_text() + (folder / file).read_text()
        source = ctypes.create_string_buffer(text.encode())
        shader = gl.glCreateShader(stage)
        gl.glShaderSource(shader, 1, ctypes.byref(ctypes.cast(source, ctypes.POINTER(ctypes.c_char))), None)
        gl.glCompileShader(shader)
        if not log.value:
            gl.glGetShaderInfoLog(shader, len(log), None, log)
        gl.glAttachShader(program, shader)
        gl.glDeleteShader(shader)
    gl.glLinkProgram(program)
    linked = gl.GLint()
    gl.glGetProgramiv(program, gl.GL_LINK_STATUS, ctypes.byref(linked))
    if not linked.value:
        if not log.value:
            gl.glGetProgramInfoLog(program, len(log), None, log)
        raise PlatformError(f"the GL driver refused a shader; use the software renderer. {log.value.decode()}")
    return program, gl.glGetUniformLocation(program, b"settings")
