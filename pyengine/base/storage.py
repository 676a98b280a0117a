"""Reads files, and replaces them whole or not at all."""

import os
import stat
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pyengine.base import limits
from pyengine.errors import AssetError

FilePath = str | os.PathLike[str]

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
    for draft in folder.glob(f".*.{'[0-9a-f]' * 8}.tmp"):
        if draft.name[: -len("01234567.tmp")] == stem and time.time() - draft.stat().st_mtime > _ABANDONED:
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


@contextmanager
def as_damage(path: FilePath) -> Iterator[None]:
    """Around the checks of a document's content."""
    try:
        yield
    except KeyError as error:
        raise AssetError(path, f"is damaged: {error} is missing") from None
    except (TypeError, ValueError, AttributeError, OverflowError, RecursionError) as error:
        raise AssetError(path, f"is damaged: {error}") from None
