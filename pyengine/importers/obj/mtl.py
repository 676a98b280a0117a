"""Reads Wavefront material libraries: colour, opacity and the colour texture."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from pyengine.assets.material import Material
from pyengine.assets.textures.texture import Texture
from pyengine.base.files import read_text, warn
from pyengine.errors import AssetError
from pyengine.importers.obj.lines import material_name, numbers, statements

_OPTION = re.compile(r"-(?:(?P<name>[ost]|mm)(?P<numbers>(?:\s+[-+.\d][-+.,\deE]*(?=\s)){1,3})|[a-z]\w*\s+\S+)\s+")
_FROM_BLENDER = re.compile(r"\s*#\s*Blender\b.{,40} MTL File")  # not "Blender3D", which had no linear light


@dataclass
class Definition:
    """A material as written. Its texture is read only if a face uses it."""

    library: Path
    from_blender: bool
    color: tuple[float, ...] = (1.0, 1.0, 1.0)
    opacity: float | None = None
    transparency: float = 0.0
    texture: str | None = None
    texture_line: int = 0
    uv_scale: tuple[float, ...] = (1.0, 1.0)
    uv_offset: tuple[float, ...] = (0.0, 0.0)
    wrap: str = "repeat"

    def texture_file(self, find: Callable[[Path, str], Path | None]) -> Path | None:
        """`find` is given the library and the texture's name."""
        found = None if self.texture is None else find(self.library, self.texture)
        if self.texture is not None and found is None:
            warn(self.library, f"the texture {self.texture!r:.200} is missing; using the colour", self.texture_line)
        return found

    def material(self, texture: Texture | None, has_holes: bool) -> Material:
        tint = diffuse_color(self.color, textured=texture is not None, from_blender=self.from_blender)
        opacity = self.opacity
        if opacity is None:  # some exporters write "Tr 1" for solid, and nobody models the invisible
            opacity = 1.0 - self.transparency if self.transparency < 1 else 1.0
        color = [round(255 * min(max(part, 0.0), 1.0)) for part in (*tint, opacity)]
        return Material(color=color, texture=texture, cutout=has_holes and opacity >= 1)


def diffuse_color(written: Sequence[float], *, textured: bool, from_blender: bool) -> Sequence[float]:
    """In sRGB, as most tools write it. Blender writes linear light, and there a texture replaces the colour."""
    if textured and (from_blender or not any(written)):  # Maya writes black beside a texture
        return 1, 1, 1
    if from_blender:
        return [12.92 * part if part <= 0.0031308 else 1.055 * part ** (1 / 2.4) - 0.055 for part in written]
    return written


def read_library(path: Path) -> dict[str, Definition]:
    definitions: dict[str, Definition] = {}
    current, text = None, read_text(path)
    from_blender = _FROM_BLENDER.match(text) is not None
    for line, keyword, rest in statements(text):
        if keyword == "newmtl":
            current = definitions[material_name(rest)] = Definition(path, from_blender)
        elif keyword not in ("kd", "d", "tr", "map_kd"):
            continue
        elif current is None:
            raise AssetError(path, f"'{keyword}' comes before any 'newmtl'", line)
        elif keyword == "kd":
            parts = numbers(path, line, "Kd", rest, 1)
            if len(parts) not in (1, 3, 4):
                raise AssetError(path, f"'Kd' needs 1 or 3 numbers, got {len(parts)}", line)
            if max(parts[:3]) > 2:
                warn(path, "'Kd' goes from 0 to 1; taking this one to go to 255", line)
                parts = [part / 255 for part in parts]
            current.color = tuple(parts * 3)[:3]
        elif keyword == "d":
            current.opacity = numbers(path, line, "d", rest.removeprefix("-halo"), 1)[0]
        elif keyword == "tr":
            current.transparency = numbers(path, line, "Tr", rest, 1)[0]
        else:
            _read_map(current, rest, line)
    return definitions


def _read_map(definition: Definition, text: str, line: int) -> None:
    start = 0
    while option := _OPTION.match(text, start):
        if option["name"] in ("s", "o"):
            values = numbers(definition.library, line, "map_Kd", option["numbers"], 1)
            if option["name"] == "s":
                definition.uv_scale = (*values, 1.0)[:2]
            else:
                definition.uv_offset = (*values, 0.0)[:2]
        elif (words := option[0].lower().split())[0] == "-clamp":
            definition.wrap = "clamp" if words[1] in ("on", "1") else "repeat"
        start = option.end()
    definition.texture, definition.texture_line = text[start:] or None, line
