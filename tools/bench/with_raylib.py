"""The scenes in raylib. It has no scene and culls nothing, so NumPy culls and the cubes are one instanced draw."""

import ctypes.util
import math

import numpy as np
import raylib
from raylib import ffi

from . import scenes
from .scenes import Array, Scene

_CUBE_RADIUS = math.sqrt(0.5)  # seen from above
_MOST_VERTICES = 1 << 16  # raylib's indices have 16 bits

_VERTEX_SHADER = b"""#version 330
uniform mat4 mvp;
in mat4 instanceTransform;
in vec3 vertexPosition;
in vec2 vertexTexCoord;
out vec2 texel;
void main() {
    gl_Position = mvp * (instanceTransform * vec4(vertexPosition, 1.0));
    texel = vertexTexCoord;
}"""
_FRAGMENT_SHADER = b"""#version 330
uniform sampler2D texture0;
in vec2 texel;
out vec4 color;
void main() { color = texture(texture0, texel); }"""


class Player:
    def __init__(self, scene: Scene) -> None:
        raylib.SetTraceLogLevel(raylib.LOG_ERROR)
        raylib.InitWindow(*scene.size, b"bench")
        raylib.rlSetClipPlanes(scenes.NEAR, scenes.FAR)
        self._finish = ctypes.CDLL(ctypes.util.find_library("GL") or ctypes.util.find_library("OpenGL")).glFinish
        self._camera = ffi.new("Camera3D *", {"position": (0, scenes.EYE, 0), "up": (0, 1, 0), "fovy": scenes.FOV})
        self._name, self._material = scene.name, raylib.LoadMaterialDefault()
        self._material.maps[raylib.MATERIAL_MAP_ALBEDO].texture = _texture(scene)
        if scene.name == "terrain":
            self._meshes = _upload(*scene.terrain())
            return
        self._material.shader = raylib.LoadShaderFromMemory(_VERTEX_SHADER, _FRAGMENT_SHADER)
        self._cube, places = raylib.GenMeshCube(1, 1, 1), scene.places()
        self._half_fov = math.atan(math.tan(math.radians(scenes.FOV / 2)) * scene.size[0] / scene.size[1])
        self._ground = np.ascontiguousarray(places[:, ::2].T)
        self._transforms = np.repeat(np.eye(4, dtype=np.float32)[None], len(places), axis=0)
        self._transforms[:, :3, 3] = places
        self._matrices = ffi.from_buffer("Matrix[]", self._transforms)
        self._scripted = list(self._matrices) if scene.name == "scripted" else []

    def frame(self, number: int) -> None:
        yaw = math.radians(scenes.yaw(number))
        self._camera.target = (-math.sin(yaw), scenes.EYE, -math.cos(yaw))
        raylib.BeginDrawing()
        raylib.ClearBackground(raylib.BLACK)
        raylib.BeginMode3D(self._camera[0])
        if self._name == "terrain":
            for mesh, _ in self._meshes:
                raylib.DrawMesh(mesh[0], self._material, raylib.MatrixIdentity())
        else:
            self._move(scenes.height(number))
            seen = self._transforms[self._in_view(yaw)]
            raylib.DrawMeshInstanced(self._cube, self._material, ffi.from_buffer("Matrix[]", seen), len(seen))
        raylib.EndMode3D()
        self._finish()

    def _move(self, height: float) -> None:
        if self._name == "swarm":
            self._transforms[:, 1, 3] = height
        for matrix in self._scripted:
            matrix.m13 = height

    def _in_view(self, yaw: float) -> Array:
        """Within the left, right and far planes."""
        inwards = (yaw + self._half_fov - math.pi / 2, yaw - self._half_fov + math.pi / 2, yaw)
        left, right, depth = np.array([(-math.sin(a), -math.cos(a)) for a in inwards], np.float32) @ self._ground
        return np.flatnonzero((np.minimum(left, right) > -_CUBE_RADIUS) & (depth < scenes.FAR + _CUBE_RADIUS))

    def picture(self) -> Array:
        image = raylib.LoadImageFromScreen()
        pixels = ffi.buffer(image.data, 4 * image.width * image.height)
        return np.frombuffer(pixels, np.uint8).reshape(image.height, image.width, 4)


def _texture(scene: Scene) -> object:
    texels, side = ffi.from_buffer(scene.texels()), scenes.TEXTURE_SIDE
    return raylib.LoadTextureFromImage([texels, side, side, 1, raylib.PIXELFORMAT_UNCOMPRESSED_R8G8B8A8])


def _upload(positions: Array, uvs: Array, triangles: Array) -> list[tuple[object, object]]:
    """Meshes, each with the buffers that it points into."""
    meshes = []
    for part in np.array_split(triangles, 1 + len(positions) * 5 // 4 // _MOST_VERTICES):
        used, renumbered = np.unique(part, return_inverse=True)
        buffers = {
            "vertices": ffi.from_buffer("float[]", positions[used]),
            "texcoords": ffi.from_buffer("float[]", uvs[used]),
            "indices": ffi.from_buffer("unsigned short[]", renumbered.astype(np.uint16)),
        }
        mesh = ffi.new("Mesh *", {"vertexCount": len(used), "triangleCount": len(part), **buffers})
        raylib.UploadMesh(mesh, False)
        meshes.append((mesh, buffers))
    return meshes
