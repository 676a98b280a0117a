"""The names of other files that a model, a map or a table holds. Only those that the engine would follow count."""

import html
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from pyengine.base.files import find_beside, read_text
from pyengine.base.storage import read_bytes
from pyengine.errors import AssetError

ASSIMP_FORMATS = (".fbx", ".dae", ".3ds", ".stl", ".ply", ".x", ".x3d", ".3mf", ".lwo", ".md2", ".md3", ".ms3d", ".off")
LINKING = (".obj", ".mtl", ".gltf", ".glb", ".svg", ".toml", ".cub", ".fnt")  # followed even if no script names them

_TEXTS = (".toml", ".json", ".yaml", ".yml", ".xml", ".tmx", ".tsx", ".ini", ".cfg", ".txt", ".csv", ".fnt", ".cub")
_FILE_NAME = re.compile(r"[^\0\n]{1,500}\.[A-Za-z0-9]{,7}[A-Za-z][A-Za-z0-9]{,7}")
_QUOTED = re.compile(r""""([^"\n]{1,500})"|'([^'\n]{1,500})'""")
_LIBRARY = re.compile(rb"(?mi)^[ \t]*mtllib[ \t]+(.+)")
_MAP = re.compile(r"(?mi)^[ \t]*map_Kd[ \t]+(?:-\w+(?:[ \t]+(?:[-+.\d]+|on|off)(?=\s))*[ \t]+)*(.+)")
_SVG_DATA = re.compile(r"""(?:data-[\w-]+|inkscape:label)\s*=\s*["']([^"'<]{1,500})""")
_IMAGE_END = re.compile(rb"(?i)\.(png|jpe?g|tga|bmp|tiff?|gif|webp)\b")


def references(path: Path) -> list[str]:
    """Nothing for a file that cannot be read: the game may never load it."""
    with suppress(AssetError, ValueError, TypeError, AttributeError, RecursionError):
        return [name for name in dict.fromkeys(map(str.strip, _names(path))) if _FILE_NAME.fullmatch(name)]
    return []


def _names(path: Path) -> Iterator[str]:
    suffix = path.suffix.lower()
    if suffix == ".obj":
        for line in _LIBRARY.findall(read_text(path).encode(errors="replace")):
            yield from (name.strip(' "') for name in re.split(r"(?i)(?<=\.mtl)\s", line.decode()))
        if own := find_beside(path, f"{path.stem}.mtl"):  # which the reader falls back on
            yield own.name
    elif suffix == ".mtl":
        yield from (name.strip(' "') for name in _MAP.findall(read_text(path)))
    elif suffix in (".gltf", ".glb"):
        data = read_bytes(path)
        root = json.loads(data[20 : 20 + int.from_bytes(data[12:16], "little")] if data[:4] == b"glTF" else data)
        for entry in (*root.get("buffers", ()), *root.get("images", ())):
            yield unquote(entry.get("uri", "")[:501])
    elif suffix == ".svg":  # its images are for the designer's eyes, and are never loaded
        yield from map(html.unescape, _SVG_DATA.findall(read_text(path)))
    elif suffix in ASSIMP_FORMATS:
        data = read_bytes(path)
        for end in _IMAGE_END.finditer(data):
            name = re.split(rb'[\0-\x1f"<>]', data[max(end.start() - 400, 0) : end.end()])[-1]
            yield unquote(name.decode(errors="replace")).removeprefix("file://")
    elif suffix in _TEXTS:
        for line in read_text(path).split("\n"):
            if "." in line and not line.lstrip().startswith("#"):
                quoted = [double.replace("\\\\", "\\") or single for double, single in _QUOTED.findall(line)]
                yield from quoted or (*re.split(r"[\s,=]+", line), line.strip().partition(" ")[2], line)
