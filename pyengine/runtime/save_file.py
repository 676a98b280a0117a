"""What a game remembers between runs."""

import json
import os
import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from pyengine.base import checks
from pyengine.base.documents import load_document, save_document
from pyengine.base.files import composed
from pyengine.base.storage import as_damage
from pyengine.errors import AssetError, BadValueError
from pyengine.runtime.saves import Saves

KIND, FORMAT = "pyengine save", 1  # of the wrapping; the content has the game's own version

# \w, and all beyond ASCII, for the vowel signs of many scripts. Listing those would take 6 ms to compile.
_WORD = r"[^\0-/:-@\[-^`{-\xa0\ud800-\udfff]"
_NAME = re.compile(rf"{_WORD}(?:{_WORD}|[ .-]){{0,99}}")


class SaveFile:
    """JSON data, replaced whole or not at all. A file that is damaged, or newer than `version`, is left as it is."""

    __slots__ = ("_name", "_path", "_paths", "_saves", "_upgrade", "_version")

    def __init__(self, name: str, version: int, upgrade: Callable[[Any, int], Any] | None, saves: Saves) -> None:
        if not all(map(_NAME.fullmatch, checks.instance("name", name, str).split("/"))):
            raise BadValueError(f"a save's name must be plain words, such as 'my-game/best-laps', got {name!r}")
        self._name, self._version = composed(name), checks.integer("version", version, 1)
        self._upgrade = None if upgrade is None else checks.eager(checks.function("upgrade", upgrade))
        self._saves, self._paths = saves, saves.paths_of(name)
        self._path = self._paths[0] if self._paths else None

    @property
    def path(self) -> Path | None:
        """None if it is kept in memory."""
        return self._path

    def read(self, default: Any = None) -> Any:
        """The saved data, or `default` if none. That of an older version goes through `upgrade(data, its_version)`."""
        if (stored := self._stored()) is None:
            return default
        if stored["version"] == self._version:
            return stored["data"]
        if self._upgrade is None:
            cause = f"has version {stored['version']}, and this game reads {self._version}; give save_file an upgrade="
            raise AssetError(self._found() or self._name, cause)
        return self._upgrade(stored["data"], stored["version"])

    def write(self, data: Any) -> None:
        """Saves dicts with text for keys, lists, text, finite numbers, booleans and None. Tuples come back as lists."""
        try:
            text = json.dumps({"version": self._version, "data": data}, allow_nan=False)
        except (TypeError, ValueError, RecursionError) as error:
            raise BadValueError(f"this cannot be saved as JSON: {error}") from None
        _check_keys(data)
        self._stored()
        if self._path is None:
            self._saves.memory[self._name] = json.loads(text)
            return
        try:
            self._path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise AssetError(self._path, f"cannot be written: {error.strerror}") from None
        save_document(self._path, KIND, FORMAT, json.loads(text))

    def _stored(self) -> dict[str, Any] | None:
        try:
            stored = self._load()
            if stored is not None and stored["version"] > self._version:
                newer = f"was saved by a newer game, as version {stored['version']}"
                raise AssetError(self._name, f"{newer}; this one reads up to {self._version}")
        except AssetError as error:
            cause = f"{error.cause}. It is left as it is; move it away to start afresh"
            raise AssetError(self._found() or self._name, cause) from None
        return stored

    def _found(self) -> Path | None:
        return next(filter(os.path.lexists, self._paths), None)

    def _load(self) -> dict[str, Any] | None:
        stored: dict[str, Any] | None = None
        if self._path is None:
            stored = _copy(self._saves.memory.get(self._name))
        elif (path := self._found()) is not None:
            document = load_document(path, KIND, FORMAT)
            with as_damage(path):
                stored = {"version": document["version"], "data": document["data"]}
                check_stored(stored)
        if (found := self._saves.first_found) is not None and self._name not in found:
            found[self._name] = _copy(stored)
        return stored


def _copy(stored: Any) -> Any:
    """The script may change what it read."""
    return json.loads(json.dumps(stored))


def check_stored(stored: Any) -> None:
    """A save's version and data; None is a save that was never written."""
    if stored is not None:
        checks.integer("version", stored["version"], 1)
        try:
            json.dumps(stored["data"], allow_nan=False)
        except ValueError:
            raise BadValueError("it holds a number that is not finite") from None


def _check_keys(data: Any) -> None:
    """JSON would turn the key 1 into "1" without a word."""
    if isinstance(data, dict):
        for key in data:
            if not isinstance(key, str):
                raise BadValueError(f"the keys of saved data must be text, got {key!r}")
        data = list(data.values())
    for item in data if isinstance(data, (list, tuple)) else ():
        _check_keys(item)
