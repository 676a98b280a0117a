"""Builds a shader program for each mix of features that a game uses."""

import ctypes
from pathlib import Path

from pyengine.core.render.gl_submit import FEATURES
from pyengine.errors import PlatformError

from . import api
from .api import Context
from .targets import SHADOW_UNIT

_HEADERS = {
    "gl": "#version 330 core\n",
    "gles": "#version 300 es\nprecision highp float;\nprecision highp int;\n",
}
_STAGES = {
    api.VERTEX_SHADER: ("settings.glsl", "vertex.glsl"),
    api.FRAGMENT_SHADER: ("settings.glsl", "lighting.glsl", "fragment.glsl"),
}


def build_program(context: Context, features: int) -> tuple[int, int, int]:
    """Returns the program, and the locations of its `settings` and `lighting`."""
    defines = "".join(f"#define {name}\n" for bit, name in enumerate(FEATURES) if features >> bit & 1)
    gl = context.gl
    folder, program = Path(__file__).parent, gl.CreateProgram()
    log = ctypes.create_string_buffer(4096)
    for stage, files in _STAGES.items():
        text = _HEADERS[context.api] + defines + "".join((folder / file).read_text() for file in files)
        shader = gl.CreateShader(stage)
        gl.ShaderSource(shader, 1, ctypes.byref(ctypes.c_char_p(text.encode())), None)
        gl.CompileShader(shader)
        if not log.value:
            gl.GetShaderInfoLog(shader, len(log), None, log)
        gl.AttachShader(program, shader)
        gl.DeleteShader(shader)
    gl.LinkProgram(program)
    linked = ctypes.c_int()
    gl.GetProgramiv(program, api.LINK_STATUS, ctypes.byref(linked))
    if not linked.value:
        if not log.value:
            gl.GetProgramInfoLog(program, len(log), None, log)
        raise PlatformError(f"the GL driver refused a shader; use the software renderer. {log.value.decode()}")
    gl.UseProgram(program)
    gl.Uniform1i(gl.GetUniformLocation(program, b"shadow_map"), SHADOW_UNIT)
    return program, gl.GetUniformLocation(program, b"settings"), gl.GetUniformLocation(program, b"lighting")
