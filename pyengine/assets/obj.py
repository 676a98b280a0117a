"""Reads Wavefront OBJ: polygons of any shape, one mesh for each material, and vertex colours."""

import re
from array import array
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine import limits
from pyengine.assets.bake import prebaked
from pyengine.assets.files import check_limit, find_beside, read_text, warn
from pyengine.assets.images import check_texels
from pyengine.assets.material import DEFAULT_MATERIAL
from pyengine.assets.mesh import Mesh, packed_mesh, unpacked_mesh
from pyengine.assets.model import Model
from pyengine.assets.mtl import Definition, read_library
from pyengine.assets.obj_size import check_obj_size
from pyengine.assets.statements import material_name, numbers, statements
from pyengine.assets.texture import Texture
from pyengine.core.meshing import smooth_normals, triangulate
from pyengine.errors import AssetError, BadValueError
from pyengine.storage import FilePath, read_bytes

_ABSENT = -1
_KINDS = ("vertex", "texture coordinate", "normal")
_RUN_TOGETHER = re.compile(r"(?:v[tn]?|f)[-+.,;\d]")
_NO_NORMAL = re.compile(r"nan|#ind", re.IGNORECASE)  # what exporters write for a face without area
_AFTER_LIBRARY = re.compile(r"(?<=\.mtl)\s+", re.IGNORECASE)


@dataclass
class _Faces:
    """Those of one material."""

    corners: "array[int]" = field(default_factory=lambda: array("q"))  # vertex, uv and normal of each
    sizes: list[int] = field(default_factory=list)
    groups: list[int] = field(default_factory=list)  # faces of one smoothing group share normals
    lines: list[int] = field(default_factory=list)


class _Parsed(NamedTuple):
    """What the file itself says, each thing after the number of its line."""

    libraries: list[tuple[int, str]]
    parts: list[tuple[int, str | None, Mesh]]  # with the material's name


class _Reader:
    def __init__(self, path: FilePath) -> None:
        self.path = path
        self.positions, self.colors, self.uvs, self.normals = array("d"), array("d"), array("d"), array("d")
        self.colored = False
        self.faces: dict[str | None, _Faces] = {}
        self.libraries: list[tuple[int, str]] = []
        self.material: str | None = None
        self.smoothing = self.triangles = 0

    def counts(self) -> tuple[int, int, int]:
        return len(self.positions) // 3, len(self.uvs) // 2, len(self.normals) // 3

    def read(self) -> None:
        check_obj_size(self.path)
        for line, keyword, rest in statements(read_text(self.path)):
            if keyword == "v":
                values = numbers(self.path, line, keyword, rest, 3)
                self.positions.extend(values[:3])
                self.colors.extend(values[3:6] if len(values) >= 6 else (-1.0, -1.0, -1.0))
                self.colored |= len(values) >= 6
            elif keyword == "vt":
                self.uvs.extend([*numbers(self.path, line, keyword, rest, 1), 0.0][:2])
            elif keyword == "vn":
                rest = "0 0 0" if _NO_NORMAL.search(rest) else rest
                self.normals.extend(numbers(self.path, line, keyword, rest, 3)[:3])
            elif keyword == "f":
                self.read_face(line, rest.partition("#")[0].split(None, limits.CORNERS))
            elif keyword == "s":
                self.smoothing = int(rest[:9]) if rest.isdecimal() else int(rest.lower() == "on")
            elif keyword == "usemtl":
                self.material = material_name(rest) or None
            elif keyword == "mtllib":
                self.libraries.append((line, rest))
            elif _RUN_TOGETHER.match(keyword):
                raise AssetError(
                    self.path, f"{keyword[:40]!r} needs spaces after its keyword and between numbers", line
                )
            elif not keyword.isprintable():
                raise AssetError(self.path, f"{keyword[:40]!r} has a character that does not show; remove it", line)
        check_limit(self.path, "vertices", self.counts()[0], limits.VERTICES)

    def read_face(self, line: int, words: list[str]) -> None:
        if len(words) < 3:
            raise AssetError(self.path, f"a face needs 3 corners or more, got {len(words)}", line)
        self.triangles += len(words) - 2
        check_limit(self.path, "corners in one face", len(words), limits.CORNERS, line)
        check_limit(self.path, "triangles", self.triangles, limits.TRIANGLES, line)
        faces = self.faces.get(self.material) or self.faces.setdefault(self.material, _Faces())
        check_limit(self.path, "materials", len(self.faces), limits.PARTS, line)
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

    @cached_property
    def brightest(self) -> int:
        return 255 if np.asarray(self.colors).max() > 2 else 1

    def checked_corners(self, faces: _Faces) -> NDArray[np.int64]:
        """A face may come before its vertices, so the upper limits are checked last."""
        corners = np.asarray(faces.corners).reshape(-1, 3)
        for corner, kind in np.argwhere(corners >= self.counts())[:1]:
            cause = f"there is no {_KINDS[kind]} {corners[corner, kind] + 1}; the file has {self.counts()[kind]}"
            raise AssetError(self.path, cause, int(np.repeat(faces.lines, faces.sizes)[corner]))
        return corners

    def mesh(self, faces: _Faces, name: str) -> Mesh:
        corners, positions = self.checked_corners(faces), np.asarray(self.positions).reshape(-1, 3)
        vertex, uv, normal = corners.T
        triangles = triangulate(positions, vertex.astype(np.int32), np.array(faces.sizes, np.int32))

        normals = _rows(self.normals, 3, normal)
        unknown = ~normals.any(axis=1)
        if unknown.any():
            first, shared = _distinct(np.column_stack([vertex, np.repeat(faces.groups, faces.sizes)]))
            normals[unknown] = smooth_normals(positions[vertex[first]], shared[triangles])[shared[unknown]]

        first, shared = _distinct(np.column_stack([vertex, uv, normals.round(6) + 0.0]))
        uvs = colors = None
        if (uv != _ABSENT).any():
            uvs = _rows(self.uvs, 2, uv[first])
            uvs[:, 1] = 1 - uvs[:, 1]  # OBJ counts v from the bottom
        if self.colored:
            colors = _rows(self.colors, 3, vertex[first])
            colors = np.clip(np.where(colors == -1, 1, colors / self.brightest), 0, 1)
        return Mesh(positions[vertex[first]], shared[triangles], uvs, normals[first], colors, name=name)


def _rows(values: "array[float]", width: int, indices: NDArray[np.int64]) -> NDArray[np.float64]:
    """Zeros where the index is absent."""
    rows, given = np.zeros((len(indices), width)), indices != _ABSENT
    rows[given] = np.asarray(values).reshape(-1, width)[indices[given]]
    return rows


def _distinct(rows: NDArray[np.generic]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Where each distinct row first stands, and which of them each row is."""
    _, first, shared = np.unique(rows, axis=0, return_index=True, return_inverse=True)
    return first, shared.ravel().astype(np.int32)


def _parse(path: FilePath) -> _Parsed:
    reader, file_name = _Reader(path), Path(path).name
    reader.read()
    if not reader.faces:
        raise AssetError(path, "has no faces: a model needs 'v' and 'f' lines")
    parts = []
    for name, faces in reader.faces.items():
        label = file_name if len(reader.faces) == 1 or name is None else f"{file_name}: {name}"
        parts.append((faces.lines[0], name, reader.mesh(faces, label)))
    return _Parsed(reader.libraries, parts)


def _packed(parsed: _Parsed) -> object:
    return [parsed.libraries, [(line, name, packed_mesh(mesh)) for line, name, mesh in parsed.parts]]


def _unpacked(packed: Any) -> _Parsed:
    libraries, parts = packed
    if not parts:
        raise BadValueError("a model has no parts")
    return _Parsed(
        [(int(line), str(text)) for line, text in libraries],
        [(int(line), None if name is None else str(name), unpacked_mesh(mesh)) for line, name, mesh in parts],
    )


def _read_libraries(path: FilePath, libraries: list[tuple[int, str]]) -> tuple[dict[str, Definition], bool]:
    """And whether any is missing. Names may hold spaces, and one line may hold several."""
    files, missing = dict[Path, None](), False
    for text, line in {text: line for line, text in libraries}.items():
        for name in [text] if find_beside(path, text) else _AFTER_LIBRARY.split(text):
            if found := find_beside(path, name):
                files[found] = None
            else:
                missing = True
                warn(path, f"the material library {name!r:.200} is missing; its faces are white", line)
    distinct = {file.resolve(): file for file in files}.values()
    return {name: definition for file in distinct for name, definition in read_library(file).items()}, missing


def _mapped(mesh: Mesh, definition: Definition) -> Mesh:
    """With the material's scale and offset in its UVs. Those count v from the bottom."""
    (wide, tall), (right, up) = definition.uv_scale, definition.uv_offset
    if mesh.uvs is None or (wide, tall, right, up) == (1, 1, 0, 0):
        return mesh
    uvs = mesh.uvs * np.array([wide, tall]) + (right, 1 - tall - up)
    return Mesh(mesh.positions, mesh.triangles, uvs, mesh.normals, mesh.colors, name=mesh.name)


def read_obj(
    path: FilePath,
    find_texture: Callable[[Path, str], Path | None] = find_beside,
    load_texture: Callable[..., Texture] = Texture,
) -> Model:
    file_name = Path(path).name
    parsed = prebaked("obj 1", lambda: (file_name, read_bytes(path)), lambda: _parse(path), _unpacked, _packed)
    definitions, libraries_missing = _read_libraries(path, parsed.libraries)
    used = [name for _, name, _ in parsed.parts if name in definitions and name is not None]
    files = {name: definitions[name].texture_file(find_texture) for name in used}
    distinct = dict.fromkeys(filter(None, files.values()))
    check_texels(path, len(distinct), distinct)
    textures = {file: load_texture(file, filter="bilinear", mipmaps=True) for file in distinct}
    holed, parts = {file for file, texture in textures.items() if texture.pixels[..., 3].min() < 128}, []
    for line, name, mesh in parsed.parts:
        if name in definitions:
            material = definitions[name].material(textures[file] if (file := files[name]) else None, file in holed)
            parts.append((_mapped(mesh, definitions[name]), material))
            continue
        if name not in (None, "(null)") and not libraries_missing:
            warn(path, f"no library defines the material {name!r}; its faces are white", line)
        parts.append((mesh, DEFAULT_MATERIAL))
    return Model(parts, name=file_name)
