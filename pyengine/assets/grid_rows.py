"""A grid map's cells from rows of text, be they a script's or a file's."""

import re

from pyengine.assets.grid_plan import DOOR, FACINGS, FLOOR, NOTHING, Plan, too_busy
from pyengine.base import limits
from pyengine.base.frozen import replace
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import full, over
from pyengine.core.meshing.grid_faces import first_open_floor
from pyengine.errors import AssetError

_CUB_LETTERS = {"0": FLOOR, "1": 1, " ": NOTHING} | dict.fromkeys(FACINGS, FLOOR)
_TEXT_LETTERS = _CUB_LETTERS | {str(kind): kind for kind in range(10)} | {"#": 1, ".": FLOOR, "D": DOOR}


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
    plan, table = Plan(full(NOTHING, "uint8", len(rows), width), None, "N"), str.maketrans(letters)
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
            plan = replace(plan, spawn=(player.start(), number), facing=player[0])
        plan.cells[number, : len(row)] = over(row.translate(table).encode("latin-1"), "uint8", len(row))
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
    if gap := first_open_floor(plan.cells):
        column, row = gap
        raise AssetError(path, f"the floor in column {column + 1} is open: a wall is missing", first_line + row)
