"""Reads grid maps: plain text, and the .cub files of the cub3D exercise."""

import re
from pathlib import Path

from pyengine.assets.grid_plan import Plan, checkerboard
from pyengine.assets.grid_rows import parse_rows
from pyengine.assets.textures.texture import Texture
from pyengine.base import limits
from pyengine.base.files import check_limit, find_beside, read_text, warn
from pyengine.base.frozen import replace
from pyengine.base.storage import FilePath
from pyengine.errors import AssetError

_WALL_SETTINGS, _COLOR_SETTINGS = ("NO", "EA", "SO", "WE"), ("F", "C")
_MOST_LINES = 4 * limits.GRID_SIDE  # with settings and blank ones
_RGB = re.compile(r"([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*,\s*([0-9]{1,3})")


def read_map(path: FilePath) -> Plan:
    return read_cub(path) if Path(path).suffix.lower() == ".cub" else parse_rows(path, read_lines(path))


def read_lines(path: FilePath) -> list[str]:
    text = read_text(path)
    check_limit(path, "lines", text.count("\n"), _MOST_LINES)
    return text.split("\n")


def read_cub(path: FilePath) -> Plan:
    lines, settings = read_lines(path), dict[str, tuple[str, int]]()
    known, start = (*_WALL_SETTINGS, *_COLOR_SETTINGS), len(lines)
    for number, line in enumerate(lines, 1):
        key, value = [*line.split(None, 1), "", ""][:2]
        if key in settings or (key in known and not value):
            raise AssetError(path, f"{key} is set twice" if key in settings else f"{key} has no value", number)
        if key in known:
            settings[key] = value.strip(), number
        elif key[:1].isdigit() or (key and len(settings) == len(known)):
            start = number - 1
            break
        elif key:
            raise AssetError(path, f"unknown setting {key[:20]!r}; the settings are {', '.join(known)}", number)
    if missing := [key for key in known if key not in settings]:
        what = "colour" if missing[0] in _COLOR_SETTINGS else "texture"
        raise AssetError(path, f"the {what} {missing[0]} is missing; it must come before the grid", start + 1)
    floor, ceiling = (_color(path, key, *settings[key]) for key in _COLOR_SETTINGS)
    plan, textures = parse_rows(path, lines[start:], start + 1, cub=True), dict[str, Texture]()
    for name, line_number in (settings[key] for key in _WALL_SETTINGS):
        textures[name] = textures.get(name) or _wall_texture(path, name, line_number)
    sides = tuple(textures[settings[key][0]] for key in _WALL_SETTINGS)
    return replace(plan, sides=sides, floor=floor, ceiling=ceiling)


def _color(path: FilePath, key: str, text: str, line: int) -> tuple[int, ...]:
    found = _RGB.fullmatch(text)
    if found is None or max(map(int, found.groups())) > 255:
        raise AssetError(path, f"{key} must be three numbers from 0 to 255, as in 220,100,0; got {text[:30]!r}", line)
    return tuple(map(int, found.groups()))


def _wall_texture(path: FilePath, name: str, line: int) -> Texture:
    found, fault = find_beside(path, name), "is missing"
    try:
        if found is not None:
            return Texture(found)
    except AssetError as error:
        fault = error.cause
    warn(path, f"the texture {name!r} {fault}; using a checkerboard", line)
    return checkerboard()
