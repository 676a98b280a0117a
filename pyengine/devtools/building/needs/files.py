"""Finds all that a game needs, from its trial, its scripts and the files that they name."""

import filecmp
import fnmatch
import glob
import os
import re
import sys
from collections import defaultdict
from collections.abc import Iterable
from importlib.machinery import all_suffixes
from itertools import islice
from pathlib import Path, PureWindowsPath

from pyengine.base.files import composed, find_beside, find_within, read_text
from pyengine.base.libraries import TOOLS
from pyengine.devtools.building.contents.files import OUTSIDE, Contents, Reason
from pyengine.devtools.building.needs.expressions import UNKNOWN, is_exact, unescaped
from pyengine.devtools.building.needs.references import ASSIMP_FORMATS, LINKING, references
from pyengine.devtools.building.needs.scripts import Mention, Scripts
from pyengine.devtools.building.needs.trial import Trial, provided_folders
from pyengine.errors import AssetError
from pyengine.physics.engine import ENGINES
from pyengine.runtime.project_file import PROJECT_FILE

_OWN_MODELS = (".obj", ".gltf", ".glb")
_MEDIA = (*ASSIMP_FORMATS, *_OWN_MODELS, ".svg", ".png", ".jpg", ".jpeg", ".wav", ".ogg", ".mp3", ".ttf", ".otf")
_ABSOLUTE = Reason("named by a path of this machine", "name it from the project's folder, or from `__file__`")
_FOLDER = re.compile(r"(\.\./)*\w[\w ./-]{,99}")
_MOST_MATCHES = 10_000


class Needs:
    """Paths are relative to the project where they can be."""

    def __init__(self, contents: Contents, script: Path, trial: Trial) -> None:
        self.files: set[Path] = set()  # those that may ship
        self.imports: dict[str, str] = {}  # the modules that are not the project's, each with a place that imports it
        self._contents, self._folder, self._trial = contents, contents.folder, trial
        self._faults: dict[Path, str] = {}
        self._followed: set[Path] = set()
        self._named: set[str] = set()
        self._excused: set[Path] = set()
        self._provided = [folder for folder in provided_folders() if not self._folder.is_relative_to(folder)]
        self._around, self._named_folders = {Path.cwd(), *self._folder.parents[:2]}, set[Path]()
        self._by_name: dict[str, list[Path]] = defaultdict(list)
        for file in (*contents.files, *contents.others):
            self._by_name[_folded(file.name)].append(file)
        self._main, self._scripts = script, Scripts()
        self._need(script, "it is the game")
        if (self._folder / PROJECT_FILE).is_file():
            self._need(Path(PROJECT_FILE), "it has the game's options")
        for file in contents.files:
            if file.suffix.lower() in LINKING:
                self._follow(file)
        for file in trial.files():
            if file.is_relative_to(self._folder):
                self._need(file.relative_to(self._folder), "the game loads it")
        self._read_scripts()
        for pattern in self._scripts.written if self._scripts.looks_first else ():  # as for its high scores
            for file in self._glob(pattern) if is_exact(pattern) else ():
                self._faults.pop(file, None)
        for file in contents.files if UNKNOWN in self._model_kinds() else ():
            if file.suffix.lower() in ASSIMP_FORMATS:
                self._need(file, "the game may load it")

    def check(self, libraries: Iterable[Path]) -> None:
        """Raises AssetError, with every file that is needed and cannot ship. `libraries` ship as wheels."""
        self._provided += libraries
        for file in self._trial.files():
            if not file.is_relative_to(self._folder) and file not in self._excused:
                self._need(file, "the game loads it")
        if self._faults:
            lines = (f"  {path.as_posix()}: {fault}" for path, fault in sorted(self._faults.items()))
            raise AssetError(self._folder, "\n".join(["the game needs files that cannot be shipped:", *lines]))

    def extras(self) -> set[str]:
        """The engine's extras that play may come to use."""
        extras = self._scripts.physics - {UNKNOWN}
        if UNKNOWN in self._scripts.physics or "use_physics" in self._scripts.words:
            tables = (read_text(self._folder / file) for file in self.files if file.suffix in (".toml", ".json"))
            words = self._scripts.words.union(*(re.findall(r"""["'](\w+)["']""", table) for table in tables))
            extras |= words.intersection(ENGINES) or set(ENGINES)
        kinds = self._model_kinds() - {UNKNOWN, *_OWN_MODELS}
        if kinds or any(file.suffix.lower() in ASSIMP_FORMATS for file in self.files):
            extras.add("assimp")
        return extras

    def borrowed(self) -> dict[str, str]:
        """The modules that the engine would import for the scripts, each with the first reason."""
        return self._scripts.borrowed

    def _model_kinds(self) -> set[str]:
        suffixes = (Path(pattern).suffix.lower() for pattern in self._scripts.models)
        return {suffix if suffix and is_exact(suffix) else UNKNOWN for suffix in suffixes}

    def _read_scripts(self) -> None:
        """Until those that it has read lead to no more."""
        done: list[Path] = []
        while (files := sorted(file for file in self.files if file.suffix == ".py")) != done:
            self._scripts, done, self.imports = Scripts.read(self._folder, files, self._main), files, {}
            words = filter(_FOLDER.fullmatch, self._scripts.words)
            places = (os.path.normpath(top / word) for word in words for top in (self._folder, *self._around))
            self._named_folders = set(map(Path, filter(os.path.isdir, places)))
            for mention in self._scripts.imports:
                top = mention.text.partition(".")[0]
                forgone = mention.optional and top not in TOOLS  # the author has those, so the game was tried with them
                if not (self._import(mention) or forgone or top in sys.stdlib_module_names):
                    self.imports.setdefault(top, mention.place)
            for mention in self._scripts.members:
                self._import(Mention(mention.text.removesuffix(".*"), mention.place, optional=False))
            for mention in self._scripts.paths:
                if mention.text not in self._scripts.written:  # such as its high scores
                    self._name(mention.text, f"{mention.place} names it", or_nearby=True)

    def _import(self, mention: Mention) -> bool:
        """Whether it is a module of the game's own."""
        parts, why = mention.text.split("."), f"{mention.place} imports it"
        if not is_exact(mention.text):
            self._name(f"{'/'.join(parts)}.py", why)
            return True
        added = (Path(os.path.normpath(self._folder / root)) for root in self._trial.roots)
        roots = [Path(), *(Path(unescaped(root)).expanduser() for root in self._scripts.roots)]
        roots += [root.relative_to(self._folder) if root.is_relative_to(self._folder) else root for root in added]
        for root in roots:
            stems = [Path(root, *parts[: count + 1]) for count in range(len(parts))]
            tries = [Path(f"{stem}{end}") for stem in stems for end in (*all_suffixes(), "/__init__.py")]
            if files := [file for file in tries if (self._folder / file).is_file()]:
                for file in files:
                    if not (mention.optional and self._bar(file)):
                        self._need(file, why)
                return True
        return any((self._folder / root / parts[0]).is_dir() and any((self._folder / root / parts[0]).glob("*.py"))
                   for root in roots)  # fmt: skip

    def _name(self, pattern: str, why: str, *, or_nearby: bool = False) -> None:
        """A pattern that says little, such as "art/*", needs a file that is left out only if nothing else fits it."""
        pattern = re.sub(r"^(\*/)+(?=.)", "", os.path.expanduser(pattern))  # noqa: PTH111 - it never raises
        if pattern in self._named:
            return
        self._named.add(pattern)
        stem, suffix = os.path.splitext(pattern)  # noqa: PTH122
        typed = bool(suffix) and is_exact(suffix)
        if not (is_exact(pattern) or typed or "/" in pattern):
            return
        found = self._glob(pattern)
        sure = bool(found) and (is_exact(pattern) or (typed and bool(re.search(r"\w", stem))))
        if not sure and (typed or is_exact(pattern)):
            found += (file for file in self._ending_in(pattern) if self._is_within_reach(file, pattern))
        if or_nearby and typed and not found:
            found = self._nearby(re.sub(r"^(\.\./)+", "", pattern), is_media=suffix.lower() in _MEDIA)
        if Path(pattern).is_absolute() and not (is_exact(pattern) or typed):
            found = [file for file in found if file.suffix.lower() in _MEDIA or file.name in self._scripts.words]
        shipped = {file for file in found if _is_inside(file) and not self._contents.reason(file)}
        for file in found:
            spelt_out = not is_exact(pattern) and (file.stem if typed else file.name) in self._scripts.words
            is_source = not typed and file.suffix.lower() in ASSIMP_FORMATS  # often kept beside what is loaded
            if sure or spelt_out or (file in shipped and not is_source) or not shipped:
                self._need(file, why)

    def _glob(self, pattern: str) -> list[Path]:
        try:
            if is_exact(pattern):
                path = Path(unescaped(pattern))
                found = find_within(self._folder / path.anchor, path.relative_to(path.anchor).as_posix())
                names = [] if found is None else [found if path.anchor else found.relative_to(self._folder)]
            else:
                deep = not Path(pattern).is_absolute()
                matches = glob.iglob(pattern, root_dir=self._folder, recursive=deep)  # noqa: PTH207 - skips the hidden
                names = list(map(Path, islice(matches, _MOST_MATCHES)))
            return [Path(os.path.normpath(name)) for name in names if (self._folder / name).is_file()]
        except (OSError, ValueError):
            return []

    def _nearby(self, pattern: str, *, is_media: bool) -> list[Path]:
        """What the project lacks may be where the game was started, or in a folder that a script names in parts."""
        if not (is_exact(pattern) or "/" in pattern):
            return []
        folders = self._named_folders | (self._around if is_media or "/" in pattern else set())
        outside = sorted(each for each in folders if not each.is_relative_to(self._folder))
        return [file for folder in outside for file in self._glob(f"{glob.escape(folder.as_posix())}/{pattern}")]

    def _ending_in(self, pattern: str) -> list[Path]:
        """A name may be joined to a folder that only play reveals."""
        pattern = _folded(pattern)
        last = pattern.rpartition("/")[2]
        names = [unescaped(last)] if is_exact(last) else fnmatch.filter(self._by_name, last)
        return [file for name in names for file in self._by_name.get(name, ()) if _ends_in(file, pattern)]

    def _is_within_reach(self, file: Path, pattern: str) -> bool:
        """A game's "settings.json" is not .vscode/settings.json, unless a script speaks of that folder."""
        spare = (place.name for place in (file, *file.parents[:-1]) if self._contents.spare(place))
        return all(any(name in text.split("/") for text in (pattern, *self._scripts.words)) for name in spare)

    def _need(self, file: Path, why: str) -> None:
        place = Path(os.path.normpath(self._folder / file))
        if any(map(place.is_relative_to, self._provided)) or self._is_the_players(place):
            return
        if bar := self._bar(file):
            self._faults.setdefault(file if _is_inside(file) else place, f"{bar.text}, but {why}; {bar.remedy}")
        else:
            self.files.add(file)
            self._follow(file)

    def _bar(self, file: Path) -> Reason | None:
        if not _is_inside(file):
            return _ABSOLUTE if Path(os.path.normpath(self._folder / file)).is_relative_to(self._folder) else OUTSIDE
        reason = self._contents.reason(file)
        return reason if reason and reason.remedy else None

    def _is_the_players(self, place: Path) -> bool:
        """Settings in the home folder, of which each player has their own."""
        if place.is_relative_to(self._folder) or (home := Path.home()) not in place.parents:
            return False
        top = place.relative_to(home).parts[0]
        is_settings = (top[0] == "." or top in ("AppData", "Library")) and not self._folder.is_relative_to(home / top)
        return is_settings and place.suffix.lower() not in (*_MEDIA, ".py")

    def _follow(self, file: Path) -> None:
        if file in self._followed or file.name == PROJECT_FILE:
            return
        self._followed.add(file)
        path, why = self._folder / file, f"{file.as_posix()} names it"
        for name in references(path):
            if (found := find_beside(path, name)) is None:
                self._name(glob.escape(name.replace("\\", "/")), why)
                continue
            # The player has only the project, where a path from elsewhere is tried by its last parts.
            found, copy = Path(os.path.normpath(found)), find_beside(path, f"{self._folder.name}-elsewhere/{name}")
            if copy and ".." not in copy.parts and filecmp.cmp(found, copy, shallow=False):
                self._excused.add(found)
                if PureWindowsPath(name).root or not found.is_relative_to(self._folder):
                    self._need(copy.relative_to(self._folder), why)
                    continue
            portable = found.is_relative_to(self._folder) and not PureWindowsPath(name).root
            self._need(found.relative_to(self._folder) if portable else found, why)


def _is_inside(file: Path) -> bool:
    return not file.is_absolute() and ".." not in file.parts


def _folded(name: str) -> str:
    return composed(name).lower()


def _ends_in(file: Path, pattern: str) -> bool:
    tail = "/".join(file.parts[-pattern.count("/") - 1 :])
    return fnmatch.fnmatchcase(_folded(tail), pattern)
