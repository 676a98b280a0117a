"""What the lines of an OBJ file say, before it is made into meshes. The core reads the plain ones."""

import re
from array import array
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from pyengine.base import limits
from pyengine.base.files import check_limit, read_text, size_of
from pyengine.base.storage import FilePath
from pyengine.core.meshing.obj_lines import count_lines, read_plain_lines
from pyengine.errors import AssetError
from pyengine.importers.obj.lines import material_name, numbers, statements

ABSENT = -1
KINDS = ("vertex", "texture coordinate", "normal")

_BLOCK = 1 << 18  # bytes
_STATEMENT = re.compile(rb"(?:[^\n\\]*+\\[^\n]*+\n)*+[^\n]*+\n?")  # a line with a backslash may go on
_RUN_TOGETHER = re.compile(r"(?:v[tn]?|f)[-+.,;\d]")
_NO_NORMAL = re.compile(r"nan|#ind", re.IGNORECASE)  # what exporters write for a face without area


@dataclass
class Faces:
    """Those of one material."""

    corners: "array[int]" = field(default_factory=lambda: array("q"))  # vertex, uv and normal of each
    sizes: "array[int]" = field(default_factory=lambda: array("q"))
    groups: "array[int]" = field(default_factory=lambda: array("q"))  # faces of one smoothing group share normals
    lines: "array[int]" = field(default_factory=lambda: array("q"))


class ObjStatements:
    def __init__(self, path: FilePath) -> None:
        self.path = path
        self.vertices = array("d")  # position, and colour or ABSENT
        self.uvs, self.normals = array("d"), array("d")
        self.faces: dict[str | None, Faces] = {}
        self.libraries: list[tuple[int, str]] = []
        self._material: str | None = None
        self._smoothing = self._triangles = 0
        _check_size(path)
        self._read(read_text(path).encode(errors="surrogatepass") + b"\n")

    def counts(self) -> tuple[int, int, int]:
        return len(self.vertices) // 6, len(self.uvs) // 2, len(self.normals) // 3

    def _read(self, text: bytes) -> None:
        start, line = 0, 1
        while start < len(text):
            end, next_line, rows, corners, sizes, lines = read_plain_lines(text, start, line, *self.counts())
            if end > start:
                for values, more in zip((self.vertices, self.uvs, self.normals), rows, strict=True):
                    values.frombytes(more)
                if sizes:
                    self._add_faces(array("q", corners), array("q", sizes), array("q", lines))
            elif other := _STATEMENT.match(text, start):
                for number, keyword, rest in statements(other[0].decode(errors="surrogatepass")):
                    self._read_statement(line + number - 1, keyword, rest)
                end, next_line = other.end(), line + other[0].count(b"\n")
            start, line = end, next_line
        check_limit(self.path, "vertices", self.counts()[0], limits.VERTICES)

    def _read_statement(self, line: int, keyword: str, rest: str) -> None:
        if keyword == "v":
            values = numbers(self.path, line, keyword, rest, 3)
            self.vertices.extend(values[:6] if len(values) >= 6 else [*values[:3], ABSENT, ABSENT, ABSENT])
        elif keyword == "vt":
            self.uvs.extend([*numbers(self.path, line, keyword, rest, 1), 0.0][:2])
        elif keyword == "vn":
            rest = "0 0 0" if _NO_NORMAL.search(rest) else rest
            self.normals.extend(numbers(self.path, line, keyword, rest, 3)[:3])
        elif keyword == "f":
            self._read_face(line, rest.partition("#")[0].split(None, limits.CORNERS))
        elif keyword == "s":
            self._smoothing = int(rest[:9]) if rest.isdecimal() else int(rest.lower() == "on")
        elif keyword == "usemtl":
            self._material = material_name(rest) or None
        elif keyword == "mtllib":
            self.libraries.append((line, rest))
        elif _RUN_TOGETHER.match(keyword):
            raise AssetError(self.path, f"{keyword[:40]!r} needs spaces after its keyword and between numbers", line)
        elif not keyword.isprintable():
            raise AssetError(self.path, f"{keyword[:40]!r} has a character that does not show; remove it", line)

    def _read_face(self, line: int, words: list[str]) -> None:
        if len(words) < 3:
            raise AssetError(self.path, f"a face needs 3 corners or more, got {len(words)}", line)
        check_limit(self.path, "corners in one face", len(words), limits.CORNERS, line)
        counts, corners = self.counts(), array("q")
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
                    raise AssetError(self.path, f"there is no {KINDS[kind]} {index}; they count from 1", line)
                corners.append(ABSENT if index is None else index - 1 if index > 0 else index + counts[kind])
        self._add_faces(corners, array("q", [len(words)]), array("q", [line]))

    def _add_faces(self, corners: "array[int]", sizes: "array[int]", lines: "array[int]") -> None:
        self._triangles += len(corners) // 3 - 2 * len(sizes)
        check_limit(self.path, "triangles", self._triangles, limits.TRIANGLES, lines[-1])
        faces = self.faces.get(self._material) or self.faces.setdefault(self._material, Faces())
        check_limit(self.path, "materials", len(self.faces), limits.PARTS, lines[0])
        alone = range(-len(faces.sizes) - 1, -len(faces.sizes) - len(sizes) - 1, -1)
        faces.groups.extend([self._smoothing] * len(sizes) if self._smoothing else alone)
        faces.corners += corners
        faces.sizes += sizes
        faces.lines += lines


def _check_size(path: FilePath) -> None:
    """Counts a large file a block at a time, to refuse it before it is in memory. The reader counts again."""
    if not 2 * limits.TRIANGLES < size_of(path) <= limits.TEXT_BYTES:
        return
    vertices = triangles = 0
    with suppress(OSError), Path(path).open("rb") as file:
        while block := file.read(_BLOCK) + file.readline(_BLOCK):
            more_vertices, more_triangles = count_lines(block)
            vertices, triangles = vertices + more_vertices, triangles + more_triangles
            check_limit(path, "vertices", vertices, limits.VERTICES)
            check_limit(path, "triangles", triangles, limits.TRIANGLES)
