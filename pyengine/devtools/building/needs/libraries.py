"""Chooses the engine's libraries that a game ships, and checks that each library that it imports will be there."""

import zipfile
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, packages_distributions, requires
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pyengine.devtools.building.dependencies import all_needed
from pyengine.devtools.building.engine.source import ENGINE
from pyengine.devtools.building.needs.rehearsal import IMPORTERS
from pyengine.errors import PlatformError

_EXTRAS = {"assimp_py": "assimp", "pyb2d3": "box2d", "pybullet": "bullet", "pybullet_data": "bullet"}
_FOR_IMPORTERS = ("charset_normalizer", "numpy", "PIL", "svgelements")


@dataclass(frozen=True)
class Libraries:
    extras: set[str]  # of the engine, whose libraries the game imports itself
    folders: list[Path]  # where those that ship are on this machine
    unsure: dict[str, str]  # imports that only a dependency which is not installed here could give

    @classmethod
    def find(cls, imports: dict[str, str], dependencies: list[Requirement]) -> "Libraries":
        """Raises PlatformError for one that nothing gives. It is not fetched by its name, which may be a stranger's."""
        extras = {_EXTRAS[name] for name in imports if name in _EXTRAS}
        shipped = set(_with_what_they_need([Requirement(ENGINE), *dependencies]))
        absent = {name for name in shipped if _installed_needs(name) is None}
        owners = packages_distributions()
        given = {name for name, each in owners.items() if shipped.intersection(map(canonicalize_name, each))}
        given |= {name.replace("-", "_") for name in shipped - absent} | {"pyengine", "__main__", *_EXTRAS}
        unsure = {name: place for name, place in imports.items() if name not in given}
        libraries = cls(extras, [path for name in given & imports.keys() for path in _places(name)], unsure)
        if not absent:
            libraries.check(())
        return libraries

    def check(self, wheels: Iterable[Path]) -> None:
        given = set()
        for path in wheels if self.unsure else ():
            with zipfile.ZipFile(path) as wheel:
                given |= {name.partition("/")[0].partition(".")[0] for name in wheel.namelist()}
        if lines := [_advice(name, place) for name, place in sorted(self.unsure.items()) if name not in given]:
            raise PlatformError("\n".join(["The game imports modules that would not be shipped:", *lines]))


def engines_libraries(reasons: dict[str, str]) -> dict[Requirement, str]:
    """From why a game needs each module, or `IMPORTERS`, to why it needs each package that comes with the engine."""
    if IMPORTERS in reasons:
        reasons = reasons | {module: reasons[IMPORTERS] for module in _FOR_IMPORTERS if module not in reasons}
    brought = _with_what_they_need([Requirement(ENGINE)])
    owners = packages_distributions()
    packages = {canonicalize_name(name): why for module, why in reasons.items() for name in owners.get(module, ())}
    return {brought[name]: why for name, why in sorted(packages.items()) if name in brought and name != ENGINE}


def _with_what_they_need(wanted: list[Requirement]) -> dict[str, Requirement]:
    return all_needed(wanted, lambda name: _installed_needs(name) or (), {})


def _installed_needs(name: str) -> list[Requirement] | None:
    try:
        return [Requirement(line) for line in requires(name) or ()]
    except PackageNotFoundError:
        return None


def _places(module: str) -> list[Path]:
    with suppress(ImportError, ValueError):
        if spec := find_spec(module):
            return [Path(name) for name in spec.submodule_search_locations or [spec.origin or ""] if name]
    return []


def _advice(module: str, place: str) -> str:
    if owners := packages_distributions().get(module):
        return f'  {module} ({place}): add "{owners[0]}" to [project] dependencies, in pyproject.toml'
    where = "".join(f" it is at {path};" for path in _places(module)[:1])
    return f"  {module} ({place}):{where} copy it into the project, or add its package to pyproject.toml's dependencies"
