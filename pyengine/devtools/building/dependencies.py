"""Downloads the wheels that a game needs on another machine.

pip can fetch for another platform, but it reads markers such as `sys_platform` as this machine, and stops at the first
package that has no wheel. So the requirements are followed here, and pip fetches each level of them. uv could resolve
them, but it downloads no wheel files, and reads none of pip's settings, such as PIP_FIND_LINKS.
"""

import re
import sys
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from importlib.util import find_spec
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pyengine.devtools.building.targets import Target
from pyengine.devtools.building.tools import run
from pyengine.devtools.building.wheel_file import Wheel
from pyengine.errors import PlatformError

_SYSTEMS = {  # sys_platform, platform_system and os_name
    "linux": ("linux", "Linux", "posix"),
    "windows": ("win32", "Windows", "nt"),
    "macos": ("darwin", "Darwin", "posix"),
    "web": ("emscripten", "Emscripten", "posix"),
}
_FROM_THE_SYSTEM = ("numpy", "pillow")
_NO_WHEEL = re.compile(r"No matching distribution found for ([\w.-]+)")
_NO_NETWORK = re.compile(r"Retrying \(|Could not fetch URL")
_NO_WAY = """The game needs {names}, of which there is no wheel for {target} with Python {python}. Nothing was built.
Make the wheel on such a machine with `pip wheel`, put it in a folder that PIP_FIND_LINKS names, and build again; or
choose another --python, or a library that has one."""


def pip() -> tuple[str, ...]:
    if not find_spec("pip"):
        raise PlatformError(f"Building a game needs pip. To add it, run: {sys.executable} -m ensurepip")
    return sys.executable, "-m", "pip", "--disable-pip-version-check"


def download_dependencies(
    own: Sequence[Wheel], dispensable: Collection[str], target: Target, python: str, folder: Path
) -> tuple[list[Requirement], set[str]]:
    """Fetches all that the first of `own` needs, apart from the others, of which the last is the engine.

    Returns what has no wheel but may come from the target's own packages, and those of `dispensable` that `own` must
    go without, because they or what they need have no wheel.
    """
    wheels: dict[str, Wheel] = {canonicalize_name(wheel.name): wheel for wheel in own}
    kept, environment, given_up = set(wheels), _environment(target, python), set[str]()
    paths: dict[str, Path] = {}
    missing: dict[str, Requirement] = {}
    asked: set[str] = set()

    def requirements(name: str) -> list[Requirement]:
        needs = wheels[name].requirements if name in wheels else []
        return [need for need in needs if name not in kept or canonicalize_name(need.name) not in given_up]

    def is_incomplete(need: Requirement) -> bool:
        return not missing.keys().isdisjoint(all_needed([need], requirements, environment))

    while True:
        needed = all_needed([Requirement(own[0].name)], requirements, environment)
        unmet = {
            name: need
            for name, need in needed.items()
            if name not in kept and name not in missing
            if name not in wheels or not need.specifier.contains(wheels[name].version, prereleases=True)
        }
        if missing and not paths:
            names = ", ".join(_described(need, own[-1]) for need in missing.values())
            raise PlatformError(f"pip found no wheel of {names}, or of anything else; check its index.")
        if not unmet:
            if lost := {name for name in (needed.keys() & dispensable) - given_up if is_incomplete(needed[name])}:
                given_up |= lost
                continue
            for name in paths.keys() - needed.keys():
                paths[name].unlink()
            gaps = [needed[name] for name in sorted(missing) if name in needed]
            if vital := [_described(need, own[-1]) for need in gaps if need.name not in _FROM_THE_SYSTEM]:
                raise PlatformError(_NO_WAY.format(names=", ".join(vital), target=target.name, python=python))
            return gaps, given_up
        if (request := ", ".join(sorted(map(str, unmet.values())))) in asked:
            raise PlatformError(f"The game's dependencies disagree about {request}; pin them in its pyproject.toml.")
        asked.add(request)
        for name in unmet.keys() & paths.keys():
            del wheels[name]
            paths.pop(name).unlink()
        missing |= _download(unmet, target, python, folder)
        for path in folder.glob("*.whl"):
            if (name := canonicalize_name(path.name.partition("-")[0])) not in wheels:
                wheels[name], paths[name] = Wheel.read(path, only_info=True), path


def _described(need: Requirement, engine: Wheel) -> str:
    """With the engine's name for it, if it is an extra's."""
    markers = " ".join(str(each.marker) for each in engine.requirements if canonicalize_name(each.name) == need.name)
    extra = re.search(r'extra == "(\w+)"', markers)
    return f"{need} (for {extra[1]})" if extra else str(need)


def _environment(target: Target, python: str) -> dict[str, str]:
    system, _, machine = target.name.partition("-")
    return dict(zip(("sys_platform", "platform_system", "os_name"), _SYSTEMS[system], strict=True)) | {
        "platform_machine": machine.upper() if system == "windows" else machine,
        "python_version": python,
        "python_full_version": f"{python}.0",
    }


def all_needed(
    wanted: Iterable[Requirement], requirements: Callable[[str], Iterable[Requirement]], environment: Mapping[str, str]
) -> dict[str, Requirement]:
    """Each package that is wanted or that those need, with all that is asked of it."""
    needed: dict[str, Requirement] = {}
    waiting, seen = list(wanted), set[tuple[str, str]]()
    while waiting:
        name = canonicalize_name((need := waiting.pop()).name)
        needed.setdefault(name, Requirement(name)).specifier &= need.specifier
        for extra in {"", *need.extras}:
            if (name, extra) not in seen:
                seen.add((name, extra))
                there = {**environment, "extra": extra}
                waiting += [each for each in requirements(name) if not each.marker or each.marker.evaluate(there)]
    return needed


def _download(wanted: dict[str, Requirement], target: Target, python: str, folder: Path) -> dict[str, Requirement]:
    """Returns those that have no wheel."""
    command = [*pip(), "download", "--no-deps", "--only-binary=:all:", "--dest", str(folder)]
    command += ["--implementation=cp", f"--python-version={python}", *(f"--platform={p}" for p in target.pip_platforms)]
    missing: dict[str, Requirement] = {}
    while left := [str(need) for name, need in wanted.items() if name not in missing]:
        lines: list[str] = []
        try:
            run(f"Downloading wheels for {target.name}", *command, *left, on_line=lines.append)
            break
        except PlatformError:
            found = _NO_WHEEL.search(output := "".join(lines))
            name = canonicalize_name(found[1]) if found else ""
            if name not in wanted or name in missing or _NO_NETWORK.search(output):
                raise
            missing[name] = wanted[name]
    return missing
