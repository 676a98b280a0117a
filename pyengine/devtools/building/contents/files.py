"""Which of a project's files may ship, and why the others do not."""

import os
from collections.abc import Iterator
from dataclasses import dataclass
from fnmatch import fnmatch
from functools import cached_property
from itertools import islice
from pathlib import Path

from pyengine.devtools.building.contents.ignores import Ignores
from pyengine.devtools.building.contents.private import is_environment, is_private

_LEFTOVERS = ("__pycache__", "*.pyc", "*.whl", "*.egg-info")
_NOT_AT_THE_TOP = ("build", "dist", "tests", "test_*.py", "conftest.py")
_REPOSITORIES = (".git", ".hg", ".svn")
_MOST_LISTED = 50_000  # of one folder that is left out: a link may lead to a whole disk


@dataclass(frozen=True)
class Reason:
    text: str
    remedy: str | None = None  # with none, the file ships after all if the game needs it


OUTSIDE = Reason("outside the project", "copy it into the project, and name it from there")
_LINK = Reason("a link out of the project", "put a copy in the link's place")
_IGNORED = Reason("ignored by git", "stop ignoring it, or track it with `git add -f`")
_PRIVATE = Reason("looks like a key or a password", "if it is neither, rename it; players can read all that ships")
_ENVIRONMENT = Reason("an environment", "move it into the project, or list its package in pyproject.toml")
_REPOSITORY = Reason("a repository's records", "copy what the game needs into the project")
_HIDDEN, _SPARE = Reason("hidden"), Reason("for building or testing")


class Contents:
    """All paths are within the script's folder."""

    def __init__(self, script: Path, output: Path) -> None:
        self.folder, self._output, self._ignores = script.parent, output.resolve(), Ignores(script)
        self._reasons: dict[Path, Reason | None] = {Path(): None}
        self.left_out: dict[Path, Reason] = {}  # a folder stands for all that is in it
        self.files = list(self._walk(Path(), ()))

    def reason(self, path: Path) -> Reason | None:
        if path not in self._reasons:
            above = self.reason(path.parent)
            self._reasons[path] = above if above and above.remedy else self._bar(path) or above or self.spare(path)
        return self._reasons[path]

    @cached_property
    def others(self) -> list[Path]:
        """The files that are left out, but for those of environments and repositories."""
        files = [path for path in self.left_out if (self.folder / path).is_file()]
        for path in self.left_out:
            files += (file.relative_to(self.folder) for file in islice(_listed(self.folder / path), _MOST_LISTED))
        return files

    def _walk(self, folder: Path, visited: tuple[Path, ...]) -> Iterator[Path]:
        """Follows links, but not round in a circle."""
        visited = (*visited, (self.folder / folder).resolve())
        for entry in sorted((self.folder / folder).iterdir()):
            if not (os.path.isfile(entry) or os.path.isdir(entry)):  # noqa: PTH112, PTH113 - they never raise
                continue
            if reason := self.reason(path := folder / entry.name):
                self.left_out[path] = reason
            elif entry.is_file():
                yield path
            elif entry.resolve() not in visited:
                yield from self._walk(path, visited)

    def _bar(self, path: Path) -> Reason | None:
        entry = self.folder / path
        if (real := entry.resolve()) != entry:
            if not real.is_relative_to(self.folder):
                return _LINK
            if (reason := self.reason(real.relative_to(self.folder))) and reason.remedy:
                return reason
        if path.name in _REPOSITORIES:
            return _REPOSITORY
        if is_environment(entry):
            return _ENVIRONMENT
        if path in self._ignores:
            return _IGNORED
        return _PRIVATE if is_private(entry) else None

    def spare(self, path: Path) -> Reason | None:
        """By its own name and place alone."""
        if path.name.startswith("."):
            return _HIDDEN
        patterns = _LEFTOVERS + (_NOT_AT_THE_TOP if len(path.parts) == 1 else ())
        is_spare = any(fnmatch(path.name, each) for each in patterns) or (self.folder / path).resolve() == self._output
        return _SPARE if is_spare else None


def _listed(top: Path) -> Iterator[Path]:
    for folder, inner, names in os.walk(top):
        if Path(folder).name in (*_REPOSITORIES, "__pycache__") or is_environment(Path(folder)):
            inner.clear()
        else:
            yield from (Path(folder, name) for name in names)
