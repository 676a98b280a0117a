"""The scenes in Panda3D, without ShowBase's task loop."""

import numpy as np
import panda3d.core as panda

from . import scenes
from .scenes import Array, Scene

# The fastest of four sizes each, for its software renderer.
_CELL = 40  # metres
_TRIANGLES_A_CHUNK = 800


class Player:
    def __init__(self, scene: Scene, renderer: str, *, cells: bool = False) -> None:
        """`cells` cuts what stands still into squares, each one node, which Panda3D can then cull."""
        panda.load_prc_file_data(
            "", "notify-level fatal\ngl-finish true\nsync-video false\ncoordinate-system yup-right"
        )
        module = {"software": "p3tinydisplay", "gl": "pandagl"}[renderer]
        self._pipe = panda.GraphicsPipeSelection.get_global_ptr().make_module_pipe(module)
        self._engine, self._root = panda.GraphicsEngine.get_global_ptr(), panda.NodePath("root")
        self._camera = self._open_view(scene)
        self._root.set_texture(_texture(scene))
        self._moving: list[panda.NodePath] = []
        if scene.name == "terrain":
            self._add_terrain(*scene.terrain(), cells)
        elif cells:
            self._add_flattened(scene.places())
        else:
            self._moving = _copies(self._root, scene.places())

    def _open_view(self, scene: Scene) -> panda.NodePath:
        wanted = panda.FrameBufferProperties()
        wanted.rgb_color, wanted.depth_bits = True, 16
        size, flags = panda.WindowProperties.size(*scene.size), panda.GraphicsPipe.BF_refuse_window
        self._buffer = self._engine.make_output(self._pipe, "bench", 0, wanted, size, flags)
        self._buffer.set_clear_color((0, 0, 0, 1))
        lens = panda.PerspectiveLens()
        lens.set_aspect_ratio(scene.size[0] / scene.size[1])
        lens.set_fov(_horizontal_fov(scene), scenes.FOV)
        lens.set_near_far(scenes.NEAR, scenes.FAR)
        camera = self._root.attach_new_node(panda.Camera("camera", lens))
        camera.set_y(scenes.EYE)
        self._buffer.make_display_region().camera = camera
        return camera

    def _add_terrain(self, positions: Array, uvs: Array, triangles: Array, cells: bool) -> None:
        side = np.ptp(positions[:, 0]) * np.sqrt(_TRIANGLES_A_CHUNK / len(triangles))
        for chunk in _by_cell(positions[triangles].mean(axis=1), side) if cells else [slice(None)]:
            used, renumbered = np.unique(triangles[chunk], return_inverse=True)
            self._root.attach_new_node(_mesh(positions[used], uvs[used], renumbered))

    def _add_flattened(self, places: Array) -> None:
        for members in _by_cell(places, _CELL):
            cell = self._root.attach_new_node("cell")
            _copies(cell, places[members])
            cell.flatten_strong()

    def frame(self, number: int) -> None:
        self._camera.set_h(scenes.yaw(number))
        height = scenes.height(number)
        for cube in self._moving:
            cube.set_y(height)
        self._engine.render_frame()

    def picture(self) -> Array:
        shot = self._buffer.get_screenshot()
        return np.frombuffer(shot.get_ram_image_as("RGB"), np.uint8).reshape(shot.y_size, shot.x_size, 3)[::-1]


def _horizontal_fov(scene: Scene) -> float:
    return 2 * np.degrees(np.arctan(np.tan(np.radians(scenes.FOV / 2)) * scene.size[0] / scene.size[1]))


def _by_cell(points: Array, side: float) -> list[Array]:
    """The indices of the points in each square."""
    _, cell, counts = np.unique(points[:, ::2] // side, axis=0, return_inverse=True, return_counts=True)
    return np.split(np.argsort(cell.ravel(), kind="stable"), np.cumsum(counts)[:-1])


def _texture(scene: Scene) -> panda.Texture:
    texture = panda.Texture()
    texture.setup_2d_texture(*[scenes.TEXTURE_SIDE] * 2, panda.Texture.T_unsigned_byte, panda.Texture.F_rgba8)
    texture.set_ram_image_as(scene.texels().tobytes(), "RGBA")
    texture.minfilter = texture.magfilter = panda.SamplerState.FT_nearest
    return texture


def _mesh(positions: Array, uvs: Array, triangles: Array) -> panda.GeomNode:
    vertices = panda.GeomVertexData("mesh", panda.GeomVertexFormat.get_v3t2(), panda.Geom.UH_static)
    vertices.modify_array_handle(0).set_data(np.column_stack([positions, uvs]).astype(np.float32).tobytes())
    primitive = panda.GeomTriangles(panda.Geom.UH_static)
    primitive.set_index_type(panda.Geom.NT_uint32)
    primitive.modify_vertices().modify_handle().set_data(triangles.astype(np.uint32).tobytes())
    geom, node = panda.Geom(vertices), panda.GeomNode("mesh")
    geom.add_primitive(primitive)
    node.add_geom(geom)
    return node


def _cube() -> panda.NodePath:
    uvs = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
    faces = []
    for normal in (*np.eye(3), *-np.eye(3)):
        across = np.roll(normal, 1)
        faces.append(normal / 2 + (uvs - 0.5) @ [across, np.cross(normal, across)])
    triangles = 4 * np.arange(6)[:, None] + (0, 1, 2, 2, 3, 0)
    return panda.NodePath(_mesh(np.concatenate(faces), np.tile(uvs, (6, 1)), triangles))


def _copies(parent: panda.NodePath, places: Array) -> list[panda.NodePath]:
    cube = _cube()
    copies = [cube.copy_to(parent) for _ in places]
    for copy, place in zip(copies, places.tolist(), strict=True):
        copy.set_pos(*place)
    return copies
