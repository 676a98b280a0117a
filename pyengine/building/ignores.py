"""What git ignores in a project, whether or not it has a repository, and whether or not git is installed."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from pyengine.assets.files import composed, read_text


@dataclass(frozen=True)
class _Rule:
    base: Path
    text: str  # without its "!"
    ignores: bool
    any_case: bool

    def matches(self, path: Path, is_folder: bool) -> bool:
        """The entry itself. pathspec also matches all that is inside it, so "!art/" would bring back art/notes.psd."""
        pattern, name = self.text.rstrip("/"), composed(path.relative_to(self.base).as_posix())
        if self.any_case:
            pattern, name = pattern.lower(), name.lower()
        if self.text.endswith("/") and not is_folder:
            return False
        if not _spec("/" + pattern.rpartition("/")[2]).match_file(name.rpartition("/")[2]):
            return False
        if "**" not in pattern and "/" in pattern and pattern.lstrip("/").count("/") != name.count("/"):
            return False
        return "/" not in pattern or _spec(pattern).match_file(name)


class Ignores:
    def __init__(self, script: Path) -> None:
        self._folder = folder = script.parent
        self._tracked: set[Path] = set()
        self._rules: dict[Path, list[_Rule]] = {}
        self._any_case = _git(folder, "config", "--bool", "core.ignoreCase") == "true"
        top = next((place for place in (folder, *folder.parents) if (place / ".git").exists()), folder)
        usual = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git", "ignore")
        self._outer = self._read(top / (_git(folder, "config", "--path", "core.excludesFile") or usual), top)
        for place in reversed(folder.parents):
            if place.is_relative_to(top):
                self._outer += self._rules_in(place)
        if _verdict(self._outer, script):  # a repository that disowns the whole game, as one of a home folder does
            self._outer = [rule for rule in self._outer if not rule.matches(script, False)]

    def __contains__(self, path: Path) -> bool:
        """For a path within the project. Nothing brings back what is in an ignored folder, except being tracked."""
        place, rules, ignored = self._folder, self._outer, False
        for part in path.parts:
            if place not in self._rules:
                self._rules[place] = rules + self._rules_in(place)
            rules, place = self._rules[place], place / part
            if ignored := _verdict(rules, place):
                break
        return ignored and self._folder / path not in self._tracked

    def _rules_in(self, folder: Path) -> list[_Rule]:
        rules = self._read(folder / ".gitignore", folder)
        if not (folder / ".git").exists():
            return rules
        for name in _git(folder, "ls-files", "-z").split("\0"):
            self._tracked.update(folder / each for each in (Path(name), *Path(name).parents))
        exclude = _git(folder, "rev-parse", "--git-path", "info/exclude") or ".git/info/exclude"
        return self._read(folder / exclude, folder) + rules

    def _read(self, file: Path, base: Path) -> list[_Rule]:
        lines = [*map(composed, read_text(file).split("\n"))] if file.is_file() else []
        lines = [line if line.endswith("\\ ") else line.rstrip(" ") for line in lines if not line.startswith("#")]
        return [_Rule(base, line.removeprefix("!"), line[0] != "!", self._any_case) for line in lines if line]


def _verdict(rules: list[_Rule], path: Path) -> bool:
    is_folder = path.is_dir()
    return next((rule.ignores for rule in reversed(rules) if rule.matches(path, is_folder)), False)


@cache
def _spec(pattern: str) -> GitIgnoreSpec:
    try:
        return GitIgnoreSpec.from_lines([pattern])
    except ValueError:  # git lets a malformed pattern match nothing
        return GitIgnoreSpec.from_lines([])


def _git(folder: Path, *arguments: str) -> str:
    """Nothing, if git is not there or has no answer."""
    if (git := shutil.which("git")) is None:
        return ""
    done = subprocess.run([git, *arguments], cwd=folder, stdin=subprocess.DEVNULL, capture_output=True)
    return "" if done.returncode else os.fsdecode(done.stdout).rstrip("\r\n")
