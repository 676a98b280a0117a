"""The engine's JSON files, each marked with its kind and its format."""

import json
from pathlib import Path
from typing import Any

from pyengine.base import limits
from pyengine.base.storage import FilePath, as_damage, read_bytes, write_atomically
from pyengine.errors import AssetError

_RECORD = b"\x1e"


def save_document(path: FilePath, kind: str, version: int, content: dict[str, Any]) -> None:
    data = json.dumps({"kind": kind, "format": version, **content}, separators=(",", ":")).encode() + b"\n"
    if len(data) > limits.FILE_BYTES:
        raise AssetError(path, f"cannot be written: a file over {limits.FILE_BYTES >> 20} MiB could not be read again")
    write_atomically(path, data)


def load_document(path: FilePath, kind: str, newest: int) -> dict[str, Any]:
    return _document(path, read_bytes(path), kind, newest)


def append_to_journal(path: FilePath, addition: dict[str, Any]) -> None:
    """Adds a record to a saved document, as in a JSON text sequence (RFC 7464). It outlasts a kill, unflushed."""
    try:
        with Path(path).open("ab") as file:
            file.write(_RECORD + json.dumps(addition, separators=(",", ":")).encode() + b"\n")
    except OSError as error:
        raise AssetError(path, f"cannot be written: {error.strerror}") from None


def load_journal(path: FilePath, kind: str, newest: int) -> tuple[dict[str, Any], list[Any]]:
    """A document and its additions, without a last one that was cut short."""
    data = read_bytes(path)
    first, *records = data.split(_RECORD) if data.startswith(b'{"') else [data]
    document = _document(path, first, kind, newest)
    with as_damage(path):
        return document, [json.loads(each) for each in records if each is not records[-1] or each.endswith(b"\n")]


def _document(path: FilePath, data: bytes, kind: str, newest: int) -> dict[str, Any]:
    try:
        document = json.loads(data, object_pairs_hook=_without_repeats)
    except (ValueError, RecursionError) as error:
        raise AssetError(path, f"is not a {kind}, or is damaged: {error}") from None
    if not isinstance(document, dict) or document.get("kind") != kind:
        raise AssetError(path, f"is not a {kind}, or is damaged: its 'kind' is not {kind!r}")
    version = document.get("format")
    if type(version) is not int or version < 1:
        raise AssetError(path, f"is damaged: its format must be a whole number from 1, got {version!r:.40}")
    if version > newest:
        raise AssetError(path, f"has format {version}; this pyengine reads up to {newest}, so upgrade it")
    return document


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """`json` would keep the last of two, and the next save would lose the first."""
    table: dict[str, Any] = {}
    for key, value in pairs:
        if key in table:
            raise ValueError(f"the key {key!r} stands twice")
        table[key] = value
    return table
