"""Reads grid maps: plain text, and the .cub files of the cub3D exercise."""

import re
from pathlib import Path

import numpy as np

from pyengine.assets.grid_plan import DOOR, FACINGS, FLOOR, NOTHING, Plan, checkerboard, too_busy
from pyengine.assets.textures.texture import Texture
from pyengine.base import limits
from pyengine.base.files import check_limit, find_beside, read_text, warn
from pyengine.base.storage import FilePath
from pyengine.errors import AssetError

_CUB_LETTERS = {"0": FLOOR, "1": 1, " ": NOTHING} | dict.fromkeys(FACINGS, FLOOR)
_TEXT_LETTERS = _CUB_LETTERS | {str(kind): kind for kind in range(10)} | {"#": 1, ".": FLOOR, "D": DOOR}
_WALL_SETTINGS, _COLOR_SETTINGS = ("NO", "EA", "SO", "WE"), ("F", "C")
_MOST_LINES = 4 * limits.GRID_SIDE  # with settings and blank ones
_RGB = re.compile(r"([0-9]{1,3})\s*,\s*([0-9]{1,3})\s*,\s*([0-9]{1,3})")


def read_map(path: FilePath) -> Plan:
    return read_cub(path) if Path(path).suffix.lower() == ".cub" else parse_rows(path, read_lines(path))


def read_lines(path: FilePath) -> list[str]:
    text = read_text(path)
    check_limit(path, "lines", text.count("\n"), _MOST_LINES)
    return text.split("\n")


def parse_rows(path: FilePath, lines: list[str], first_line: int = 1, *, cub: bool = False) -> Plan:
    """A .cub grid must also have a player, and walls all round its floor."""
    rows = [line.rstrip() for line in lines]
    filled = [number for number, row in enumerate(rows) if row]
    if not filled:
        raise AssetError(path, "has no grid")
    rows, first_line = _closed_up(rows[filled[0] : filled[-1] + 1]), first_line + filled[0]
    letters, width = _CUB_LETTERS if cub else _TEXT_LETTERS, max(map(len, rows))
    if max(width, len(rows)) > limits.GRID_SIDE:
        raise AssetError(path, f"the grid is {width} x {len(rows)}; a side may be at most {limits.GRID_SIDE}")
    plan, table = Plan(np.full((len(rows), width), NOTHING, np.uint8), None, "N"), str.maketrans(letters)
    known = dict.fromkeys(table)
    for number, row in enumerate(rows):
        line = first_line + number
        if not row:
            raise AssetError(path, "there is a blank line inside the grid", line)
        if unknown := row.translate(known):
            column = row.index(unknown[0])
            cause = f"unknown character {row[column]!r} in column {column + 1}; use {''.join(letters)!r}"
            if unknown[0] == "\t":
                cause = f"there is a tab in column {column + 1}, and its width is not known; use spaces"
            raise AssetError(path, cause, line)
        for player in re.finditer(f"[{FACINGS}]", row):
            if plan.spawn is not None:
                raise AssetError(path, f"a second player in column {player.start() + 1}; there must be one", line)
            plan.spawn, plan.facing = (player.start(), number), player[0]
        plan.cells[number, : len(row)] = np.frombuffer(row.translate(table).encode("latin-1"), np.uint8)
    if cub:
        _check_playable(path, plan, first_line)
    if fault := too_busy(plan.cells):
        raise AssetError(path, fault)
    return plan


def _closed_up(rows: list[str]) -> list[str]:
    """Without tabs that indent every row, or the tab, space, comma or semicolon that follows every cell."""
    indent = min(len(row) - len(row.lstrip("\t")) for row in rows if row)
    rows = [row[indent:] for row in rows] if indent else rows
    for gap in "\t ,;":
        if rows[0][1:2] == gap and not any(row[1::2].strip(gap) for row in rows):
            return [row[::2] for row in rows]
    return rows


def _check_playable(path: FilePath, plan: Plan, first_line: int) -> None:
    if plan.spawn is None:
        raise AssetError(path, "the grid has no player: mark one cell N, S, E or W", first_line)
    void = np.pad(plan.cells == NOTHING, 1, constant_values=True)
    beside_void = void[:-2, 1:-1] | void[2:, 1:-1] | void[1:-1, :-2] | void[1:-1, 2:]
    if (gaps := beside_void & (plan.cells == FLOOR)).any():
        row, column = divmod(int(gaps.argmax()), gaps.shape[1])
        raise AssetError(path, f"the floor in column {column + 1} is open: a wall is missing", first_line + row)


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
    colors = {key: _color(path, key, *settings[key]) for key in _COLOR_SETTINGS}
    plan, textures = parse_rows(path, lines[start:], start + 1, cub=True), dict[str, Texture]()
    for name, line_number in (settings[key] for key in _WALL_SETTINGS):
        textures[name] = textures.get(name) or _wall_texture(path, name, line_number)
        plan.sides.append(textures[name])
    plan.colors = colors
    return plan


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
