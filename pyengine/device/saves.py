"""What a game remembers between runs."""

import json
import os
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyengine import checks
from pyengine.errors import AssetError, BadValueError
from pyengine.storage import load_document, save_document

FOLDER_VARIABLE = "PYENGINE_SAVES"
FORMAT = 1  # of the wrapping; the content has the game's own version

_KIND = "saved game"
_NAME = re.compile(r"\w[\w .-]{0,99}(?:/\w[\w .-]{0,99})*")


class SaveFile:
    """JSON data, replaced whole or not at all. A file that is damaged, or newer than `version`, is left as it is."""

    __slots__ = ("_memory", "_name", "_path", "_upgrade", "_version")

    def __init__(
        self, name: str, version: int, upgrade: Callable[[Any, int], Any] | None, memory: dict[str, Any] | None
    ) -> None:
        """With `memory` the data is kept there, unless the environment names a folder."""
        if not _NAME.fullmatch(checks.instance("name", name, str)):
            raise BadValueError(f"a save's name must be plain words, such as 'my-game/best-laps', got {name!r}")
        self._name, self._version = name, checks.integer("version", version, 1)
        self._upgrade = None if upgrade is None else checks.function("upgrade", upgrade)
        chosen = os.environ.get(FOLDER_VARIABLE)
        self._memory, self._path = {} if memory is None else memory, None
        if chosen or memory is None:
            self._path = (Path(chosen).absolute() if chosen else _user_folder()) / f"{name}.json"

    @property
    def path(self) -> Path | None:
        """None if it is kept in memory."""
        return self._path

    def read(self, default: Any = None) -> Any:
        """`default` if nothing was saved. Data of an older version goes through `upgrade(data, its_version)`."""
        if (stored := self._stored()) is None:
            return default
        if stored["version"] == self._version:
            return stored["data"]
        if self._upgrade is None:
            cause = f"has version {stored['version']}, and this game reads {self._version}; give save_file an upgrade="
            raise AssetError(self._path or self._name, cause)
        return self._upgrade(stored["data"], stored["version"])

    def write(self, data: Any) -> None:
        """Dicts with text for keys, lists, text, finite numbers, booleans and None. Tuples come back as lists."""
        try:
            text = json.dumps({"version": self._version, "data": data}, allow_nan=False)
        except (TypeError, ValueError, RecursionError) as error:
            raise BadValueError(f"this cannot be saved as JSON: {error}") from None
        _check_keys(data)
        self._stored()
        if self._path is None:
            self._memory[self._name] = text
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AssetError(self._path, f"cannot be written: {error.strerror}") from None
        save_document(self._path, _KIND, FORMAT, json.loads(text))

    def _stored(self) -> dict[str, Any] | None:
        try:
            if self._path is None:
                stored: dict[str, Any] | None = json.loads(self._memory.get(self._name, "null"))
            else:
                there = os.path.lexists(self._path)
                stored = load_document(self._path, _KIND, FORMAT) if there else None
            if stored is not None and (fault := self._fault(stored)):
                raise AssetError(self._name, fault)
        except AssetError as error:
            cause = f"{error.cause}. It is left as it is; move it away to start afresh"
            raise AssetError(self._path or self._name, cause) from None
        return stored

    def _fault(self, stored: dict[str, Any]) -> str | None:
        if type(stored.get("version")) is not int or "data" not in stored:
            return "is damaged: it lacks its version or its data"
        if stored["version"] > self._version:
            return f"was saved by a newer game, as version {stored['version']}; this one reads up to {self._version}"
        try:
            json.dumps(stored, allow_nan=False)
        except (ValueError, RecursionError):
            return "is damaged: it holds a number that is not finite"
        return None


def _check_keys(data: Any) -> None:
    """JSON would turn the key 1 into "1" without a word."""
    if isinstance(data, dict):
        for key in data:
            if not isinstance(key, str):
                raise BadValueError(f"the keys of saved data must be text, got {key!r}")
        data = list(data.values())
    for item in data if isinstance(data, (list, tuple)) else ():
        _check_keys(item)


def _user_folder() -> Path:
    if sys.platform == "win32":
        usual = Path(os.environ.get("APPDATA") or Path.home() / "AppData/Roaming")
    elif sys.platform == "darwin":
        usual = Path.home() / "Library/Application Support"
    else:
        usual = Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local/share")
    return usual / "pyengine"
