"""Reads other formats through Assimp, in a process of its own: a damaged file can crash the library."""

import marshal
import re
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model, rigged
from pyengine.assets.rig import NO_MOVE, ROOT, Rig, RigNode
from pyengine.assets.textures.sharing import BESIDE, ImageFiles
from pyengine.assets.textures.texture import Texture
from pyengine.base import limits
from pyengine.base.files import check_limit, warn
from pyengine.base.storage import FilePath, read_bytes
from pyengine.errors import AssetError
from pyengine.importers.images import check_texels
from pyengine.importers.obj.mtl import diffuse_color
from pyengine.importers.rigging import add_node, at_rest, rigid

_LONGEST_WAIT = 120  # seconds
_HEADER_BYTES = 4096
_FROM_BLENDER = re.compile(rb"Blender \(stable FBX IO\)|<authoring_tool>Blender")
_FRONTS = {".fbx": (0, 0, 1)}  # Assimp turns the axes that the file declares to these


def read(path: FilePath, images: ImageFiles = BESIDE) -> Model:
    start = read_bytes(path)[:_HEADER_BYTES]
    if find_spec("assimp_py") is None:
        raise AssetError(
            path,
            "is not glTF, GLB or OBJ, so it needs Assimp: run pip install 'pyengine-handheld[assimp]', "
            "or export it as .glb",
        )
    scene = _convert(path)
    try:
        return _model(Path(path), scene, images, from_blender=_FROM_BLENDER.search(start) is not None)
    except ValueError as error:
        raise AssetError(path, str(error)) from None


def _convert(path: FilePath) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        result, worker = Path(folder, "scene"), Path(__file__).with_name("worker.py")
        command = [sys.executable, "-P", str(worker), str(Path(path).absolute()), str(result)]
        try:
            done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_LONGEST_WAIT)
        except subprocess.TimeoutExpired:
            raise AssetError(path, f"was not read by Assimp in {_LONGEST_WAIT} seconds; it may be damaged") from None
        except OSError as error:
            raise AssetError(path, f"cannot be read, as Assimp's process did not start: {error}") from None
        if done.returncode:
            last_words = "".join(done.stderr.decode(errors="replace").strip().splitlines()[-1:])
            cause = last_words if done.returncode == 1 else "it crashed, so the file is probably damaged"
            if "assumes triangulated" in cause:
                cause = "it has loose points or lines, or is truncated"
            raise AssetError(path, f"is not a model that Assimp reads: {cause}")
        scene: dict[str, Any] = marshal.loads(result.read_bytes())
        return scene


def _check_size(path: Path, scene: dict[str, Any], images: ImageFiles) -> None:
    shown = [scene["meshes"][index] for *_, meshes in scene["nodes"] for index in meshes]
    check_limit(path, "nodes", len(scene["nodes"]), limits.NODES)
    check_limit(path, "parts", len(shown), limits.PARTS)
    check_limit(path, "vertices", sum(len(mesh["positions"]) // 12 for mesh in shown), limits.VERTICES)
    check_limit(path, "triangles", sum(len(mesh["indices"]) // 12 for mesh in shown), limits.TRIANGLES)
    names = {material["texture"] for material in scene["materials"]} - {None}
    check_texels(path, len(names), filter(None, (images.find(path, name) for name in names)))


def _model(path: Path, scene: dict[str, Any], images: ImageFiles, *, from_blender: bool) -> Model:
    _check_size(path, scene, images)
    texture, materials = cache(lambda reference: _texture(path, reference, images)), scene["materials"]
    material = cache(lambda index: _material(materials[index], texture(materials[index]["texture"]), from_blender))
    nodes, slots, found = [RigNode(None, -1, NO_MOVE)], list[int](), []
    for name, parent, rows, meshes in scene["nodes"]:
        if not np.isfinite(rows).all():
            raise AssetError(path, f"the node {name!r} has a transform that is not finite")
        slots.append(add_node(nodes, name or None, ROOT if parent < 0 else slots[parent], np.array(rows, float)[:3].T))
        for source in (scene["meshes"][index] for index in meshes):
            mesh = _mesh(source, name or None, materials[source["material"]]["mapping"])
            found.append((mesh, material(source["material"]), rigid(mesh, slots[-1])))
    if not found:
        raise AssetError(path, "has no triangles")
    rig = Rig(nodes, [binding for _, _, binding in found])
    matrices = rig.skeleton.matrices()
    parts = [(at_rest(mesh, binding.skin, matrices), surface) for mesh, surface, binding in found]
    return rigged(Model(parts, name=path.stem, front=_FRONTS.get(path.suffix.lower())), rig)


def _mesh(source: dict[str, Any], name: str | None, mapping: list[float]) -> Mesh:
    positions = np.frombuffer(source["positions"], np.float32).reshape(-1, 3)
    normals, uvs, colors = (
        np.nan_to_num(np.frombuffer(source[key], np.float32).reshape(len(positions), -1)) if source[key] else None
        for key in ("normals", "uvs", "colors")
    )
    triangles = np.frombuffer(source["indices"], np.uint32).reshape(-1, 3)
    if uvs is not None:
        right, up, wide, tall = np.nan_to_num(mapping)
        uvs = uvs[:, :2] * (wide, -tall) + (right, 1 - up)  # Assimp counts v from the bottom
    colors = None if colors is None else colors.clip(0, 1)
    return Mesh(positions, triangles, uvs, normals, colors, name=name)


def _material(source: dict[str, Any], texture: Texture | None, from_blender: bool) -> Material:
    opacity = source["opacity"] or 1.0  # some exporters write 0 for solid
    *written, opacity = np.nan_to_num([*source["color"], opacity]).clip(0, 1).tolist()
    tint = diffuse_color(written, textured=texture is not None, from_blender=from_blender)
    color = [round(255 * part) for part in (*tint, opacity)]
    holes = texture is not None and opacity >= 1 and bool(texture.pixels[..., 3].min() < 128)
    return Material(color=color, texture=texture, cutout=holes, two_sided=source["two_sided"])


def _texture(path: Path, reference: str | None, images: ImageFiles) -> Texture | None:
    if not reference:
        return None
    if found := images.find(path, reference):
        return images.load(found, filter="bilinear", mipmaps=True)
    fault = "is embedded, which only glTF and GLB can be" if reference.startswith("*") else "is missing"
    warn(path, f"the texture {reference!r} {fault}; using the colour")
    return None
