"""Reads Wavefront OBJ: polygons of any shape, one mesh for each material, and vertex colours."""

import re
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.material import DEFAULT_MATERIAL
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.textures.sharing import BESIDE, ImageFiles
from pyengine.base.files import find_beside, warn
from pyengine.base.storage import FilePath
from pyengine.core.meshing.triangles import smooth_normals, triangulate
from pyengine.errors import AssetError
from pyengine.importers.images import check_texels
from pyengine.importers.obj.mtl import Definition, read_library
from pyengine.importers.obj.statements import ABSENT, KINDS, Faces, ObjStatements
from pyengine.importers.welding import distinct_rows

_AFTER_LIBRARY = re.compile(r"(?<=\.mtl)\s+", re.IGNORECASE)
_NO_MATERIAL = (None, "(null)")


class _Parsed(NamedTuple):
    """What the file itself says, each thing after the number of its line."""

    libraries: list[tuple[int, str]]
    parts: list[tuple[int, str | None, Mesh]]  # with the material's name


class _Mesher:
    def __init__(self, said: ObjStatements) -> None:
        self.path, self.counts = said.path, said.counts()
        self.uvs, self.normals = np.reshape(said.uvs, (-1, 2)), np.reshape(said.normals, (-1, 3))
        positions, colors = np.hsplit(np.reshape(said.vertices, (-1, 6)), 2)
        self.positions, self.colors = np.ascontiguousarray(positions), None
        if (colors != ABSENT).any():
            self.colors = np.clip(np.where(colors == ABSENT, 1, colors / (255 if colors.max() > 2 else 1)), 0, 1)

    def checked_corners(self, faces: Faces) -> NDArray[np.int64]:
        """A face may come before its vertices, so the upper limits are checked last."""
        corners = np.asarray(faces.corners).reshape(-1, 3)
        for corner, kind in np.argwhere(corners >= self.counts)[:1]:
            cause = f"there is no {KINDS[kind]} {corners[corner, kind] + 1}; the file has {self.counts[kind]}"
            raise AssetError(self.path, cause, faces.lines[np.searchsorted(np.cumsum(faces.sizes), corner, "right")])
        return corners

    def mesh(self, faces: Faces, name: str) -> Mesh:
        vertex, uv, normal = self.checked_corners(faces).T
        sizes = np.array(faces.sizes, np.int32)
        triangles = triangulate(self.positions, vertex.astype(np.int32), sizes).numpy()

        normals = _rows(self.normals, normal)
        unknown = ~normals.any(axis=1)
        if unknown.any():
            first, shared = distinct_rows(vertex, np.repeat(faces.groups, sizes))
            normals[unknown] = smooth_normals(self.positions[vertex[first]], shared[triangles]).numpy()[shared[unknown]]

        first, shared = distinct_rows(vertex, uv, *normals.round(6).T)
        uvs = None
        if (uv != ABSENT).any():
            uvs = _rows(self.uvs, uv[first])
            uvs[:, 1] = 1 - uvs[:, 1]  # OBJ counts v from the bottom
        colors = None if self.colors is None else self.colors[vertex[first]]
        return Mesh(self.positions[vertex[first]], shared[triangles], uvs, normals[first], colors, name=name)


def _rows(values: NDArray[np.float64], indices: NDArray[np.int64]) -> NDArray[np.float64]:
    """Zeros where the index is absent."""
    rows, given = np.zeros((len(indices), values.shape[1])), indices != ABSENT
    rows[given] = values[indices[given]]
    return rows


def _parse(path: FilePath) -> _Parsed:
    said, file_name = ObjStatements(path), Path(path).name
    if not said.faces:
        raise AssetError(path, "has no faces: a model needs 'v' and 'f' lines")
    mesher, parts = _Mesher(said), []
    for name, faces in said.faces.items():
        label = file_name if len(said.faces) == 1 or name is None else f"{file_name}: {name}"
        parts.append((faces.lines[0], name, mesher.mesh(faces, label)))
    return _Parsed(said.libraries, parts)


def _read_libraries(path: FilePath, parsed: _Parsed) -> tuple[dict[str, Definition], bool]:
    """And whether any is missing. Names may hold spaces, and one line may hold several."""
    files, missing = dict[Path, Path](), list[tuple[str, int]]()
    for text, line in {text: line for line, text in parsed.libraries}.items():
        for name in [text] if find_beside(path, text) else _AFTER_LIBRARY.split(text):
            if found := find_beside(path, name):
                files[found.resolve()] = found
            else:
                missing.append((name, line))
    definitions = {name: definition for file in files.values() for name, definition in read_library(file).items()}
    wanted = {name for _, name, _ in parsed.parts if name not in _NO_MATERIAL} - definitions.keys()
    # Renaming an OBJ and its library together leaves the old name in `mtllib`.
    if wanted and (own := find_beside(path, f"{Path(path).stem}.mtl")) and own.resolve() not in files:
        definitions = read_library(own) | definitions
        missing = missing if wanted - definitions.keys() else []
    for name, line in missing:
        warn(path, f"the material library {name!r:.200} is missing; its faces are white", line)
    return definitions, bool(missing)


def _mapped(mesh: Mesh, definition: Definition) -> Mesh:
    """With the material's scale and offset in its UVs. Those count v from the bottom."""
    (wide, tall), (right, up) = definition.uv_scale, definition.uv_offset
    if mesh.uvs is None or (wide, tall, right, up) == (1, 1, 0, 0):
        return mesh
    uvs = mesh.uvs * np.array([wide, tall]) + (right, 1 - tall - up)
    return Mesh(mesh.positions, mesh.triangles, uvs, mesh.normals, mesh.colors, name=mesh.name)


def read(path: FilePath, images: ImageFiles = BESIDE) -> Model:
    file_name = Path(path).name
    parsed = _parse(path)
    definitions, libraries_missing = _read_libraries(path, parsed)
    used = [name for _, name, _ in parsed.parts if name in definitions and name is not None]
    files = {
        name: (file, definitions[name].wrap) for name in used if (file := definitions[name].texture_file(images.find))
    }
    distinct = dict.fromkeys(files.values())
    check_texels(path, len(distinct), (file for file, _ in distinct))
    textures = {(file, wrap): images.load(file, filter="bilinear", mipmaps=True, wrap=wrap) for file, wrap in distinct}
    holed, parts = {texture for texture in textures.values() if texture.pixels[..., 3].min() < 128}, []
    for line, name, mesh in parsed.parts:
        if name in definitions:
            texture = textures[files[name]] if name in files else None
            material = definitions[name].material(texture, texture in holed)
            parts.append((_mapped(mesh, definitions[name]), material))
            continue
        if name not in _NO_MATERIAL and not libraries_missing:
            warn(path, f"no library defines the material {name!r}; its faces are white", line)
        parts.append((mesh, DEFAULT_MATERIAL))
    return Model(parts, name=file_name)
