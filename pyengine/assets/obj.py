"""Reads Wavefront OBJ: polygons of any shape, one mesh for each material, and vertex colours."""

import re
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.files import find_beside, warn
from pyengine.assets.material import DEFAULT_MATERIAL
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.mtl import Definition, read_library
from pyengine.assets.statements import numbers, statements
from pyengine.assets.texture import Texture
from pyengine.core.meshing import smooth_normals, triangulate
from pyengine.errors import AssetError
from pyengine.storage import FilePath

MOST_CORNERS = 10_000  # of one face; cutting it up takes quadratic time
_ABSENT = -1
_KINDS = ("vertex", "texture coordinate", "normal")
_AFTER_LIBRARY = re.compile(r"(?<=\.mtl)\s+", re.IGNORECASE)


@dataclass
class _Faces:
    """Those of one material."""

    corners: "array[int]" = field(default_factory=lambda: array("q"))  # vertex, uv and normal of each
    sizes: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)  # faces of one smoothing group share normals
    lines: list[int] = field(default_factory=list)


class _Reader:
    def __init__(self, path: FilePath) -> None:
        self.path = path
        self.positions, self.colors, self.uvs, self.normals = array("d"), array("d"), array("d"), array("d")
        self.colored = False
        self.faces: dict[str | None, _Faces] = {}
        self.definitions: dict[str, Definition] = {}
        self.libraries_missing = False
        self.material: str | None = None
        self.smoothing = 0

    def counts(self) -> tuple[int, int, int]:
        return len(self.positions) // 3, len(self.uvs) // 2, len(self.normals) // 3

    def read(self) -> None:
        for line, keyword, rest in statements(self.path):
            if keyword == "v":
                values = numbers(self.path, line, keyword, rest, 3)
                self.positions.extend(values[:3])
                self.colors.extend(values[3:6] if len(values) >= 6 else (-1.0, -1.0, -1.0))
                self.colored |= len(values) >= 6
            elif keyword == "vt":
                self.uvs.extend([*numbers(self.path, line, keyword, rest, 1), 0.0][:2])
            elif keyword == "vn":
                self.normals.extend(numbers(self.path, line, keyword, rest, 3)[:3])
            elif keyword == "f":
                self.read_face(line, rest.partition("#")[0].split())
            elif keyword == "s":
                self.smoothing = int(rest[:9]) if rest.isdecimal() else int(rest.lower() == "on")
            elif keyword == "usemtl":
                self.material = rest or None
            elif keyword == "mtllib":
                self.read_libraries(line, rest)

    def read_face(self, line: int, words: list[str]) -> None:
        if not 3 <= len(words) <= MOST_CORNERS:
            raise AssetError(self.path, f"a face needs 3 to {MOST_CORNERS:,} corners, got {len(words)}", line)
        faces = self.faces.get(self.material) or self.faces.setdefault(self.material, _Faces())
        counts = self.counts()
        for word in words:
            parts = word.split("/")
            try:
                indices = [int(part) if part or kind == 0 else None for kind, part in enumerate(parts)]
            except ValueError:
                indices = []
            if not 0 < len(indices) <= 3:
                raise AssetError(self.path, f"{word[:40]!r} is not a corner, such as 1, 1/2 or 1/2/3", line)
            for kind, index in enumerate([*indices, None, None][:3]):
                if index is not None and (index == 0 or not -counts[kind] <= index < 2**31):
                    raise AssetError(self.path, f"there is no {_KINDS[kind]} {index}; they count from 1", line)
                faces.corners.append(_ABSENT if index is None else index - 1 if index > 0 else index + counts[kind])
        faces.sizes.append(len(words))
        faces.groups.append(self.smoothing or -len(faces.sizes))
        faces.lines.append(line)

    def read_libraries(self, line: int, text: str) -> None:
        """Names may hold spaces, and one line may hold several."""
        for name in [text] if find_beside(self.path, text) else _AFTER_LIBRARY.split(text):
            if found := find_beside(self.path, name):
                self.definitions.update(read_library(found))
            else:
                self.libraries_missing = True
                warn(self.path, f"the material library {name!r} is missing; its faces are white", line)

    def checked_corners(self, faces: _Faces) -> NDArray[np.int64]:
        """A face may come before its vertices, so the upper limits are checked last."""
        corners = np.asarray(faces.corners).reshape(-1, 3)
        for corner, kind in np.argwhere(corners >= self.counts())[:1]:
            cause = f"there is no {_KINDS[kind]} {corners[corner, kind] + 1}; the file has {self.counts()[kind]}"
            raise AssetError(self.path, cause, int(np.repeat(faces.lines, faces.sizes)[corner]))
        return corners

    def mesh(self, faces: _Faces, definition: Definition | None, name: str) -> Mesh:
        corners, positions = self.checked_corners(faces), np.asarray(self.positions).reshape(-1, 3)
        vertex, uv, normal = corners.T
        triangles = triangulate(positions, vertex.astype(np.int32), np.array(faces.sizes, np.int32))

        normals = np.array([*self.normals, 0.0, 0.0, 0.0]).reshape(-1, 3)[normal]
        unknown = ~normals.any(axis=1)
        if unknown.any():
            first, shared = _distinct(np.column_stack([vertex, np.repeat(faces.groups, faces.sizes)]))
            normals[unknown] = smooth_normals(positions[vertex[first]], shared[triangles])[shared[unknown]]

        first, shared = _distinct(np.column_stack([vertex, uv, normals.round(6) + 0.0]))
        uvs = colors = None
        if (uv != _ABSENT).any():
            uvs = np.array([*self.uvs, 0.0, 0.0]).reshape(-1, 2)[uv[first]]
            if definition is not None:
                uvs = uvs * definition.uv_scale + definition.uv_offset
            uvs[:, 1] = 1 - uvs[:, 1]  # OBJ counts v from the bottom
        if self.colored:
            colors = np.asarray(self.colors).reshape(-1, 3)
            full = 255 if colors.max() > 2 else 1
            colors = np.clip(np.where(colors == -1, 1, colors / full), 0, 1)[vertex[first]]
        return Mesh(positions[vertex[first]], shared[triangles], uvs, normals[first], colors, name=name)


def _distinct(rows: NDArray[np.generic]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Where each distinct row first stands, and which of them each row is."""
    _, first, shared = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return first, shared.ravel().astype(np.int32)


def read_obj(
    path: FilePath,
    find_texture: Callable[[Path, str], Path | None] = find_beside,
    load_texture: Callable[..., Texture] | None = None,
) -> Model:
    reader, file_name = _Reader(path), Path(path).name
    reader.read()
    if not reader.faces:
        raise AssetError(path, "has no faces: a model needs 'v' and 'f' lines")
    load_texture, parts = load_texture or cache(Texture), []
    for name, faces in reader.faces.items():
        definition = None if name is None else reader.definitions.get(name)
        if definition is None and name not in (None, "(null)") and not reader.libraries_missing:
            warn(path, f"no library defines the material {name!r}; its faces are white", faces.lines[0])
        label = file_name if len(reader.faces) == 1 or name is None else f"{file_name}: {name}"
        material = definition.material(find_texture, load_texture) if definition else DEFAULT_MATERIAL
        parts.append((reader.mesh(faces, definition, label), material))
    return Model(parts, name=file_name)
