"""Finds the engine's wheel to ship with a game. It never asks an index, where the engine's name is not ours."""

import json
import re
from dataclasses import replace
from importlib import import_module
from importlib.metadata import Distribution, distributions
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit
from urllib.request import url2pathname

from packaging.utils import InvalidWheelFilename, canonicalize_name, parse_wheel_filename

from pyengine.base.libraries import TOOLS
from pyengine.devtools.building.engine.compiling import build_engine
from pyengine.devtools.building.targets import Target, host_target
from pyengine.devtools.building.tools import require, run
from pyengine.devtools.building.wheel_file import Wheel
from pyengine.errors import AssetError, PlatformError

ENGINE = "pyengine-handheld"

_INFO_FILES = ("METADATA", "WHEEL", "entry_points.txt", "licenses/LICENSE")
_NAME_IT = "Name its checkout, its sdist or a wheel with --engine."


def is_checkout(folder: Path) -> bool:
    return (folder / "CMakeLists.txt").is_file() and (folder / "pyengine" / "game.py").is_file()


def engine_outline(target: Target, given: Path | None) -> Wheel:
    """The name and the requirements of the wheel to come, with nothing compiled."""
    if given is not None and given.is_dir() and not is_checkout(given):
        given = _pick(given, target)
    if given is not None and given.suffix == ".whl":
        return Wheel.read(given, only_info=True)
    installed = _installed()
    return Wheel(ENGINE, installed.version, "", {}, {"METADATA": (installed.read_text("METADATA") or "").encode()})


def engine_wheel(target: Target, given: Path | None, scratch: Path, *, repack: bool = True) -> Wheel:
    """`given` is a wheel, an sdist, a checkout, or a folder of wheels or with an sdist."""
    if given is None and repack and target == host_target():
        return _installed_wheel().labelled()
    source = given or Path(import_module("pyengine").__path__[0]).resolve().parent
    if given is None and not is_checkout(source):
        source = origin(_installed(), target, scratch)
    if source.is_dir() and not is_checkout(source):
        source = _pick(source, target)
    path = source if source.suffix == ".whl" else build_engine(source, target, scratch)
    wheel = Wheel.read(path)
    if not _suits(path, target):
        raise AssetError(path, f"is not a wheel of {ENGINE} {_version()} for {target.name}")
    return wheel.labelled()


def for_players(engine: Wheel) -> Wheel:
    """Without the tools' libraries, or the command and the pytest plugin that need them. An extra keeps its own."""
    light = engine.without(lambda need: canonicalize_name(need.name) in TOOLS.values() and not need.marker)
    return replace(light, info={name: text for name, text in light.info.items() if name != "entry_points.txt"})


def _installed() -> Distribution:
    """A checkout may also hold an .egg-info, which has no WHEEL."""
    for found in distributions(name=ENGINE):
        if found.read_text("WHEEL"):
            return found
    raise PlatformError("The engine is not installed, so it cannot be shipped. In its checkout, run `pip install .`")


def _version() -> str:
    return _installed().version.partition("+")[0]


def _installed_wheel() -> Wheel:
    """From the files that are running, which an editable install keeps in two folders of the checkout."""
    files: dict[str, bytes] = {}
    for package in ("pyengine", "pyengine.platforms"):
        for folder in filter(Path.is_dir, map(Path, import_module(package).__path__)):
            for path in folder.rglob("*"):
                if path.is_file() and "__pycache__" not in path.parts:
                    name = Path(*package.split("."), path.relative_to(folder)).as_posix()
                    files.setdefault(name, path.read_bytes())
    installed = _installed()
    info = {name: text.encode() for name in _INFO_FILES if (text := installed.read_text(name))}
    tags = [tag.decode().split("-") for tag in re.findall(rb"(?m)^Tag: (\S+)", info["WHEEL"])]
    tag = "-".join(".".join(sorted(set(parts))) for parts in zip(*tags, strict=True))
    return Wheel(ENGINE, installed.version, tag, files, info)


def origin(installed: Distribution, target: Target, scratch: Path) -> Path:
    """What the engine was installed from, as the installer recorded it."""
    record: dict[str, Any] = json.loads(installed.read_text("direct_url.json") or "{}")
    url, inside = record.get("url", ""), record.get("subdirectory", "")
    needs = f"A game for {target.name} needs the engine compiled for it"
    if record.get("vcs_info", {}).get("vcs") == "git":
        git, clone = require("git", f"Fetching {url}", f"Install it. Or: {_NAME_IT}"), scratch / "source"
        purpose = f"{needs}. Fetching its source from {url}"
        run(purpose, git, "clone", "--quiet", "--no-checkout", "--", url, clone)
        run(purpose, git, "checkout", "--quiet", "--detach", record["vcs_info"]["commit_id"], folder=clone)
        return clone / str(inside)
    if urlsplit(url).scheme != "file":
        raise PlatformError(f"{needs}, and its source is not on this machine. {_NAME_IT}")
    path = Path(url2pathname(urlsplit(url).path), inside)
    if path.suffix == ".whl":  # those for other targets are built into the same folder
        path = path.parent
    if not path.exists():
        raise PlatformError(f"{needs}, and {path}, which it was installed from, is gone. {_NAME_IT}")
    return path


def _pick(folder: Path, target: Target) -> Path:
    wheels = [path for path in folder.glob("*.whl") if _suits(path, target)]
    if found := wheels or list(folder.glob(f"pyengine?handheld-{_version()}.tar.gz")):
        return max(found, key=lambda path: path.stat().st_mtime)
    raise AssetError(folder, f"has no wheel of {ENGINE} {_version()} for {target.name}, and no sdist. {_NAME_IT}")


def _suits(path: Path, target: Target) -> bool:
    try:
        name, version, _, tags = parse_wheel_filename(path.name)
    except InvalidWheelFilename:
        return False
    platforms = {*target.pip_platforms, target.name.replace("-", "_")}  # the last is a plain build on Linux
    return (name, version.public) == (ENGINE, _version()) and any(tag.platform in platforms for tag in tags)
