"""Files that the engine writes: replaced whole or not at all, and marked with their format."""

import contextlib
import json
import os
import stat
from pathlib import Path
from typing import Any

from pyengine import limits
from pyengine.errors import AssetError

FilePath = str | os.PathLike[str]


def check_writable(path: FilePath) -> None:
    """For a file that is written after a long run, so that the run is not wasted."""
    target = Path(path)
    if target.is_dir():
        raise AssetError(path, "cannot be written: it is a folder")
    if not target.parent.is_dir():
        raise AssetError(path, f"cannot be written: there is no folder {target.parent}")


def write_atomically(path: FilePath, data: bytes) -> None:
    target = Path(path)
    draft = target.with_name(f".{target.name}.{os.getpid()}.tmp")
    try:
        if target.exists() and not target.is_file():  # a pipe or a device must not be replaced
            target.write_bytes(data)
            return
        target = target.resolve()
        draft = target.with_name(draft.name)
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(target)
    except OSError as error:
        raise AssetError(path, f"cannot be written: {error.strerror}") from None
    finally:
        with contextlib.suppress(OSError):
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
    write_atomically(path, json.dumps({"kind": kind, "format": version, **content}).encode() + b"\n")


def load_document(path: FilePath, kind: str, newest: int) -> dict[str, Any]:
    try:
        document = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise AssetError(path, f"is not a {kind}, or is damaged: {error}") from None
    if not isinstance(document, dict) or document.get("kind") != kind:
        raise AssetError(path, f"is not a {kind}")
    version = document.get("format")
    if type(version) is not int or version < 1:
        raise AssetError(path, "is damaged: it has no format number")
    if version > newest:
        raise AssetError(path, f"has format {version}; this pyengine reads up to {newest}, so upgrade it")
    return document
