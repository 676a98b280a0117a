"""Which files there are: those on the disk, and those that a built game's pack stands in for."""

# A level makes hundreds of searches as it loads, and pathlib is slow.
# ruff: noqa: PTH110, PTH112, PTH113, PTH118, PTH208

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path

from pyengine.base.storage import FilePath


class Listing:
    """A project's files, by their names within its folder."""

    def __init__(self, root: Path, names: Iterable[str]) -> None:
        self.root, self.files = root.resolve(), set(names)
        self.folders: dict[str, set[str]] = {"": set()}
        self._prefix = os.path.join(self.root, "")
        for name in self.files:
            while name:
                name, _, last = name.rpartition("/")
                self.folders.setdefault(name, set()).add(last)

    def name_of(self, path: FilePath) -> str | None:
        """None for a path outside the project."""
        for form in (os.path.abspath, os.path.realpath):  # the second asks the disk
            try:
                whole = form(path) + os.sep
            except (OSError, ValueError):
                return None
            if whole.startswith(self._prefix):
                return whole[len(self._prefix) : -1].replace(os.sep, "/")
        return None


_listed: Listing | None = None
_with_disk = ContextVar("with_disk", default=True)  # another thread may be loading too


@contextmanager
def listed(listing: Listing | None) -> Iterator[None]:
    global _listed
    before, _listed = _listed, listing
    try:
        yield
    finally:
        _listed = before


@contextmanager
def without_disk() -> Iterator[None]:
    """Only what is listed exists, so a search ends alike on every machine."""
    before = _with_disk.set(False)
    try:
        yield
    finally:
        _with_disk.reset(before)


def is_file(path: FilePath) -> bool:
    if _listed is not None and _listed.name_of(path) in _listed.files:
        return True
    return _with_disk.get() and os.path.isfile(path)


def is_dir(path: FilePath) -> bool:
    return _listed_in(path) is not None or (_with_disk.get() and os.path.isdir(path))


def exists(path: FilePath) -> bool:
    if _listed is not None and ((name := _listed.name_of(path)) in _listed.files or name in _listed.folders):
        return True
    return _with_disk.get() and os.path.exists(path)


def names_in(folder: FilePath) -> set[str]:
    on_disk = os.listdir(folder) if _with_disk.get() and os.path.isdir(folder) else ()
    return {*on_disk, *(_listed_in(folder) or ())}


def files_under(folder: Path) -> set[str]:
    """By their names within it."""
    names = {file.relative_to(folder).as_posix() for file in folder.rglob("*.*")}
    if _listed is not None and (start := _listed.name_of(folder)) is not None:
        start = start and f"{start}/"
        names.update(name.removeprefix(start) for name in _listed.files if name.startswith(start))
    return names


def _listed_in(folder: FilePath) -> set[str] | None:
    return None if _listed is None or (name := _listed.name_of(folder)) is None else _listed.folders.get(name)
