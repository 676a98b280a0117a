"""All that a game started from, and the input of every tick, to play it again."""

import json
import zlib
from array import array
from dataclasses import dataclass, field
from math import isnan, nan
from typing import Any, Literal

from pyengine.base import checks
from pyengine.base.documents import load_journal, save_document
from pyengine.base.storage import FilePath, as_damage
from pyengine.errors import AssetError, BadValueError
from pyengine.input.controls import Snapshot
from pyengine.runtime.recorded_rows import as_row, from_row, rest_of
from pyengine.runtime.save_file import check_stored

KIND, FORMAT = "pyengine recording", 3

_ROW = 8  # numbers: the tick, three sets of keys, the stick and the touch (NaN for none)
_MOST_TICKS = 2**48


@dataclass
class Recording:
    seed: int
    tick_rate: int
    platform: str = "desktop"  # a profile's name, or its file's
    size: tuple[int, int] | None = None  # these three are None unless the game was opened with them
    physics: Literal["bullet", "box2d"] | None = None
    plane: Literal["xy", "xz"] | None = None
    saves: dict[str, Any] = field(default_factory=dict)  # by name, as the game first found them
    engine: str | None = None  # the release that made the file
    ticks: int = 0
    state_hash: str | None = None  # after the last tick; None if the game was killed
    autopilot: bool = False  # what `game.autopilot` was at the start
    format: int = FORMAT
    _rows: "array[float]" = field(default_factory=lambda: array("d"))  # a stick may add one each tick, for hours
    _more: list[str] = field(default_factory=list)  # for each row, the rest as JSON; mostly empty
    _next_row: int = 0
    _current: Snapshot = field(default_factory=Snapshot)

    def append(self, snapshot: Snapshot) -> None:
        if snapshot != self._current:
            self._add_row(self.ticks, snapshot)
            self._current = snapshot
        self.ticks += 1

    def play(self, tick: int) -> Snapshot:
        """Every tick must be asked for, in order. After the last, nothing is held."""
        if tick >= self.ticks:
            return Snapshot()
        if self._next_row < len(self._rows) and self._rows[self._next_row] == tick:
            self._current = self._snapshot_at(self._next_row)
            self._next_row += _ROW
        return self._current

    def changes(self, first: int = 0) -> list[tuple[Any, ...]]:
        """Rows as the file has them. Each holds from its tick until the next."""
        rows = range(first * _ROW, len(self._rows), _ROW)
        return [(int(self._rows[row]), *as_row(self._snapshot_at(row))) for row in rows]

    def _add_row(self, tick: int, snapshot: Snapshot) -> None:
        self._rows.extend((tick, *snapshot[:3], *snapshot.stick, *(snapshot.touch or (nan, nan))))
        self._more.append(json.dumps(more[0], separators=(",", ":")) if (more := as_row(snapshot)[5:]) else "")

    def _snapshot_at(self, row: int) -> Snapshot:
        held, pressed, released, x, y, across, down = self._rows[row + 1 : row + _ROW]
        rest = rest_of(json.loads(more)) if (more := self._more[row // _ROW]) else ()
        return Snapshot(
            int(held), int(pressed), int(released), (x, y), None if isnan(across) else (across, down), *rest
        )

    def save(self, path: FilePath) -> None:
        header = {name: value for name, value in vars(self).items() if name[0] != "_"} | {"engine": this_release()}
        content = header | {"format": FORMAT, "changes": self.changes()}
        save_document(path, KIND, FORMAT, content | {"stamp": _stamp(content)})

    @classmethod
    def load(cls, path: FilePath) -> "Recording":
        document, additions = load_journal(path, KIND, FORMAT)
        with as_damage(path):
            recording = cls(
                checks.integer("seed", document["seed"]),
                checks.integer("tick_rate", document["tick_rate"], 1, 1000),
                checks.instance("platform", document["platform"], str),
                _size(document["size"]),
                _text_or_none(document, "physics"),
                _text_or_none(document, "plane"),
                engine=_text_or_none(document, "engine"),
                state_hash=_text_or_none(document, "state_hash"),
                autopilot=document["format"] > 1 and checks.instance("autopilot", document["autopilot"], bool),
                format=document["format"],
            )
            for part in (document, *additions):
                recording._extend(part)
        return recording

    def _extend(self, part: dict[str, Any]) -> None:
        tick, self.ticks = self.ticks - 1, checks.integer("ticks", part["ticks"], self.ticks, _MOST_TICKS)
        for name, stored in checks.instance("saves", part["saves"], dict).items():
            check_stored(stored)
            self.saves[name] = stored
        for number, row in enumerate(checks.instance("changes", part["changes"], list), len(self._rows) // _ROW + 1):
            if not isinstance(row, list) or len(row) not in (6, 6 + (self.format > 2)):
                raise BadValueError(f"change {number} is not a list of 6 values, or in format 3 of 7")
            tick = checks.integer(f"the tick of change {number}", row[0], tick + 1, self.ticks - 1)
            self._add_row(tick, from_row(self.format, *row[1:]))


def check_unedited(path: FilePath) -> None:
    """A recording that someone has edited still plays, and is not recorded over. Format 1 has no stamp."""
    recording, (content, _) = Recording.load(path), load_journal(path, KIND, FORMAT)
    del content["kind"]
    added_keys = content.keys() - vars(recording).keys() - {"changes"}
    if added_keys if recording.format == 1 else content.pop("stamp", None) != _stamp(content):
        raise AssetError(path, "has been edited since it was recorded")


def _stamp(content: dict[str, Any]) -> str:
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


def this_release() -> str | None:
    from importlib import metadata

    try:
        return metadata.version("pyengine-handheld")
    except metadata.PackageNotFoundError:
        return None


def _text_or_none(document: dict[str, Any], key: str) -> Any:
    return None if document[key] is None else checks.instance(key, document[key], str)


def _size(size: Any) -> tuple[int, int] | None:
    if size is None:
        return None
    width, height = (checks.integer("size", side, 1, 4096) for side in size)
    return width, height
