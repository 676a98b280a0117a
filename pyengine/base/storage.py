"""Files that the engine writes: replaced whole or not at all, and marked with their format."""

import glob
import json
import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from pyengine.base import limits
from pyengine.errors import AssetError

FilePath = str | os.PathLike[str]

_RECORD = b"\x1e"
_ABANDONED = 3600  # seconds
_IN_USE = (5, 32, 33)  # Windows: access denied, a sharing violation, a lock violation
_WAITS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4, 0.6, 0.6)  # seconds


def check_writable(path: FilePath) -> None:
    """For a file that is written after a long run, so that the run is not wasted."""
    target = Path(path)
    if target.is_dir():
        raise AssetError(path, "cannot be written: it is a folder")
    if not target.parent.is_dir():
        raise AssetError(path, f"cannot be written: there is no folder {target.parent}")


def check_replaceable(path: FilePath, load: Callable[[Path], object]) -> None:
    """What this release cannot `load` it must not overwrite: a later one may, or a person may mend it."""
    check_writable(path)
    if Path(path).is_file() and Path(path).stat().st_size:
        try:
            load(Path(path))
        except AssetError as error:
            raise AssetError(path, f"{error.cause}. It is left as it is; move it, or choose another name") from None


def write_atomically(path: FilePath, data: bytes) -> None:
    target = Path(path)
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
        else:
            _replace(target.resolve(), data)
    except (OSError, ValueError) as error:
        raise AssetError(path, f"cannot be written: {getattr(error, 'strerror', error)}") from None


def _replace(target: Path, data: bytes) -> None:
    stem = f".{target.name[:50]}."
    draft = target.with_name(f"{stem}{os.urandom(4).hex()}.tmp")
    try:
        with draft.open("wb") as file:
            with suppress(OSError):
                draft.chmod(stat.S_IMODE(target.stat().st_mode))
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        _rename(draft, target)
    finally:
        with suppress(OSError):
            draft.unlink()
    with suppress(OSError):  # Windows opens no folders
        _sync_folder(target.parent)
    with suppress(OSError):
        _remove_old_drafts(target.parent, stem)


def _rename(draft: Path, target: Path) -> None:
    """Windows refuses for as long as a virus scanner or an indexer has either file open."""
    for wait in (*_WAITS, None):
        try:
            draft.replace(target)
            return
        except PermissionError as error:
            if wait is None or getattr(error, "winerror", None) not in _IN_USE:
                raise
            time.sleep(wait)


def _sync_folder(folder: Path) -> None:
    """Without this, a flat battery could undo the renaming."""
    handle = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(handle)
    finally:
        os.close(handle)


def _remove_old_drafts(folder: Path, stem: str) -> None:
    """A kill leaves its draft behind. A recent one may be another process's."""
    for draft in folder.glob(f"{glob.escape(stem)}{'[0-9a-f]' * 8}.tmp"):
        if time.time() - draft.stat().st_mtime > _ABANDONED:
            draft.unlink()


def read_bytes(path: FilePath, most: int = limits.FILE_BYTES) -> bytes:
    try:
        status = Path(path).stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device may never end
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or a device"
            raise AssetError(path, f"cannot be read: it is {kind}, and not a file")
        if status.st_size > most:
            raise AssetError(path, f"is too large: it has {status.st_size:,} bytes, and the limit is {most >> 20} MiB")
        with Path(path).open("rb") as file:
            return file.read(status.st_size)
    except FileNotFoundError:
        raise AssetError(path, "there is no such file") from None
    except (OSError, ValueError) as error:
        raise AssetError(path, f"cannot be read: {getattr(error, 'strerror', error)}") from None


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


@contextmanager
def as_damage(path: FilePath) -> Iterator[None]:
    """Around the checks of a document's content."""
    try:
        yield
    except KeyError as error:
        raise AssetError(path, f"is damaged: {error} is missing") from None
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise AssetError(path, f"is damaged: {error}") from None
