"""The part of a game's build that is the same for every target: its files, its pack and its libraries."""

import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import click
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pyengine.base.files import size_of
from pyengine.device.ledger import format_bytes
from pyengine.devtools.building.needs.files import Needs
from pyengine.devtools.building.needs.libraries import Libraries, engines_libraries
from pyengine.devtools.building.needs.rehearsal import IMPORTERS, rehearse
from pyengine.devtools.building.needs.trial import watching
from pyengine.devtools.building.pack.baker import Baked
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.shipment import DISPENSABLE
from pyengine.devtools.cli.baking import bake_project
from pyengine.runtime.project_file import PROJECT_FILE, SCRIPT, keeps_importers

_EXTRAS = {"bullet": "physics.bullet", "box2d": "physics.box2d", "assimp": "importers.assimp.reader"}

_say = partial(click.echo, err=True)


class Prepared(NamedTuple):
    project: Project  # with all the files that ship, and `reasons` among its dependencies
    platform: str
    baked: Baked
    libraries: Libraries
    extras: set[str]  # of the engine
    reasons: dict[Requirement, str]  # why it needs each of the engine's libraries
    dispensable: set[str]  # packages that only the engine uses, and can do without
    importers: bool  # whether it may read a file that is not in its pack


def prepare_game(
    project: Project, platform: str | None, frames: int | None, replays: tuple[Path, ...], usual: str = "desktop"
) -> Prepared:
    """`usual` is the platform of a script that names none."""
    with watching() as trial:
        baker, platform = bake_project(project, platform, frames, replays, usual)
    trial.read -= {os.path.abspath(path) for path in replays}  # noqa: PTH100 - as the trial notes them
    needs = Needs(project.contents, Path(SCRIPT), trial)
    libraries = Libraries.find(needs.imports, project.dependencies)
    needs.check(libraries.folders)
    project = replace(project, files=sorted(needs.files.union(project.files)))
    baked = baker.finish(project.files, trial.opened, platform)
    for warning in baked.warnings:
        _say(f"Warning: {warning}")
    counts = ", ".join(f"{count} {step.rstrip(' 0123456789')}" for step, count in sorted(baked.counts.items()))
    _say(f"It fits. Baked {len(baked.data) / 1024:,.0f} KiB: {counts or 'it loads nothing that can be baked'}")
    _list_files(project)
    plays = [[f"--frames={frames}"] if frames else [], *([f"--replay={path.absolute()}"] for path in replays)]
    modules = _reasons(project, needs, rehearse(project.wheel_files(platform, baked.data), plays))
    extras = needs.extras() | {extra for extra, module in _EXTRAS.items() if f"pyengine.{module}" in sys.modules}
    extras = (extras if IMPORTERS in modules else extras - {"assimp"}) | libraries.extras
    reasons = engines_libraries(modules)
    dispensable = DISPENSABLE.keys() - {canonicalize_name(need.name) for need in project.dependencies}
    dispensable -= {need.name for need in engines_libraries(needs.imports)}
    project = replace(project, dependencies=[*project.dependencies, *reasons])
    return Prepared(project, platform, baked, libraries, extras, reasons, dispensable, IMPORTERS in modules)


def _reasons(project: Project, needs: Needs, loaded: dict[str, str]) -> dict[str, str]:
    """Why the game needs each module. The plainest reason wins."""
    reasons = {module: f"{place or 'the engine'} loaded it in play" for module, place in loaded.items()}
    if IMPORTERS in loaded:
        reasons[IMPORTERS] = f"{loaded[IMPORTERS] or 'the engine'} reads a file that is not in the pack"
    if keeps_importers(project.folder / SCRIPT):
        reasons[IMPORTERS] = f"{PROJECT_FILE} keeps the importers"
    return reasons | needs.borrowed() | {module: f"{place} imports it" for module, place in needs.imports.items()}


def _list_files(project: Project) -> None:
    _say("It ships:")
    for file in project.files:
        _say(f"  {format_bytes(size_of(project.folder / file)):>10}  {file.as_posix()}")
    left_out = {path: why for path, why in project.contents.left_out.items() if path.name != "__pycache__"}
    for path in project.files:
        left_out.pop(path, None)
    if left_out:
        _say("It leaves out the rest:")
    for path, reason in left_out.items():
        _say(f"  {path.as_posix()}{'/' * (project.folder / path).is_dir()} ({reason.text})")
