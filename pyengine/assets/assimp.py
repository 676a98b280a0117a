"""Reads other formats through Assimp, in a process of its own: a damaged file can crash the library."""

import marshal
import subprocess
import sys
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from pyengine import limits
from pyengine.assets.files import check_limit, find_beside, warn
from pyengine.assets.images import check_texels
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model, rigged
from pyengine.assets.rig import NO_MOVE, Binding, Rig, RigNode, at_rest
from pyengine.assets.texture import Texture
from pyengine.core.skeletons import decompose
from pyengine.core.skinning import Skin
from pyengine.errors import AssetError
from pyengine.storage import FilePath, read_bytes

_LONGEST_WAIT = 120  # seconds


def read_with_assimp(path: FilePath) -> Model:
    read_bytes(path)  # for its errors
    if find_spec("assimp_py") is None:
        raise AssetError(
            path,
            "is not glTF, GLB or OBJ, so it needs Assimp: run pip install 'pyengine-handheld[assimp]', "
            "or export it as .glb",
        )
    scene = _convert(path)
    try:
        return _model(path, scene)
    except ValueError as error:
        raise AssetError(path, str(error)) from None


def _convert(path: FilePath) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        result, worker = Path(folder, "scene"), Path(__file__).with_name("assimp_worker.py")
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


def _check_size(path: FilePath, scene: dict[str, Any]) -> None:
    shown = [scene["meshes"][index] for *_, meshes in scene["nodes"] for index in meshes]
    check_limit(path, "nodes", len(scene["nodes"]), limits.NODES)
    check_limit(path, "parts", len(shown), limits.PARTS)
    check_limit(path, "vertices", sum(len(mesh["positions"]) // 12 for mesh in shown), limits.VERTICES)
    check_limit(path, "triangles", sum(len(mesh["indices"]) // 12 for mesh in shown), limits.TRIANGLES)
    names = {material["texture"] for material in scene["materials"]} - {None}
    check_texels(path, len(names), filter(None, (find_beside(path, name) for name in names)))


def _model(path: FilePath, scene: dict[str, Any]) -> Model:
    _check_size(path, scene)
    texture = cache(lambda reference: _texture(path, reference))
    material = cache(lambda index: _material(scene["materials"][index], texture(scene["materials"][index]["texture"])))
    nodes, found = [RigNode(None, -1, NO_MOVE)], []
    for name, parent, rows, meshes in scene["nodes"]:
        if not np.isfinite(rows).all():
            raise AssetError(path, f"the node {name!r} has a transform that is not finite")
        nodes.append(RigNode(name or None, parent + 1, decompose(np.array(rows, float)[:3].T.copy())))
        for source in (scene["meshes"][index] for index in meshes):
            mesh, slots = _mesh(source, name or None), [len(nodes) - 1]
            binding = Binding(Skin(mesh.positions, mesh.normals, slots), frozenset(slots))
            found.append((mesh, material(source["material"]), binding))
    if not found:
        raise AssetError(path, "has no triangles")
    rig = Rig(nodes, [binding for _, _, binding in found])
    matrices = rig.skeleton.matrices()
    parts = [(at_rest(mesh, binding.skin, matrices), surface) for mesh, surface, binding in found]
    return rigged(Model(parts, name=Path(path).stem), rig)


def _mesh(source: dict[str, Any], name: str | None) -> Mesh:
    positions = np.frombuffer(source["positions"], np.float32).reshape(-1, 3)
    normals, uvs, colors = (
        np.nan_to_num(np.frombuffer(source[key], np.float32).reshape(len(positions), -1)) if source[key] else None
        for key in ("normals", "uvs", "colors")
    )
    triangles = np.frombuffer(source["indices"], np.uint32).reshape(-1, 3)
    uvs, colors = None if uvs is None else uvs[:, :2], None if colors is None else colors.clip(0, 1)
    return Mesh(positions, triangles, uvs, normals, colors, name=name)


def _material(source: dict[str, Any], texture: Texture | None) -> Material:
    opacity = source["opacity"] or 1.0  # some exporters write 0 for solid
    color = [round(255 * part) for part in np.nan_to_num([*source["color"], opacity]).clip(0, 1).tolist()]
    holes = texture is not None and opacity >= 1 and bool(texture.pixels[..., 3].min() < 128)
    return Material(color=color, texture=texture, cutout=holes, two_sided=source["two_sided"])


def _texture(path: FilePath, reference: str | None) -> Texture | None:
    if not reference:
        return None
    if found := find_beside(path, reference):
        return Texture(found, filter="bilinear", mipmaps=True)
    fault = "is embedded, which only glTF and GLB can be" if reference.startswith("*") else "is missing"
    warn(path, f"the texture {reference!r} {fault}; using the colour")
    return None
