"""What git ignores in a project, whether or not it has a repository, and whether or not git is installed."""

import os
import shutil
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from pyengine.base.files import composed, read_text


@dataclass(frozen=True)
class _Rule:
    base: Path
    text: str  # without its "!"
    ignores: bool
    any_case: bool

    def matches(self, path: Path, is_folder: bool) -> bool:
        """A name at a time: given a whole path, pathspec lets "!art/" bring back all that is ignored inside art."""
        pattern, name = self.text.rstrip("/"), composed(path.relative_to(self.base).as_posix())
        if self.any_case:
            pattern, name = pattern.lower(), name.lower()
        if self.text.endswith("/") and not is_folder:
            return False
        if "/" not in pattern:
            return _fits_name(pattern, name.rpartition("/")[2])
        return _fits(pattern.removeprefix("/").split("/"), name.split("/"))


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
        if Path(script.name) in self:  # a repository that disowns the whole game, as one of a home folder does
            self._outer = [rule for rule in self._outer if not rule.matches(script, False)]
            self._rules.clear()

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


def _fits(steps: list[str], names: list[str]) -> bool:
    if not (steps and names):
        return not (steps or names)
    if steps[0] == "**":
        return not steps[1:] or _fits(steps[1:], names) or _fits(steps, names[1:])
    return _fits_name(steps[0], names[0]) and _fits(steps[1:], names[1:])


def _fits_name(step: str, name: str) -> bool:
    return bool(step) and _spec(f"/{step}").match_file(name)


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
