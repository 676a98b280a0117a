"""`pyengine build` for a game: plays it, to bake what it loads and to see that it fits, and then ships it."""

import os
import sys
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from pyengine.base.files import size_of
from pyengine.device.ledger import format_bytes
from pyengine.devtools.building.delivery import check_destination
from pyengine.devtools.building.engine.source import engine_outline, engine_wheel, for_players
from pyengine.devtools.building.needs.files import Needs
from pyengine.devtools.building.needs.libraries import Libraries, engines_libraries
from pyengine.devtools.building.needs.rehearsal import IMPORTERS, rehearse
from pyengine.devtools.building.needs.trial import watching
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.shipment import DISPENSABLE, HOST_PYTHON, Shipment
from pyengine.devtools.building.targets import Target
from pyengine.devtools.cli.baking import bake_project
from pyengine.runtime.project_file import PROJECT_FILE, SCRIPT, keeps_importers

_EXTRAS = {"bullet": "physics.bullet", "box2d": "physics.box2d", "assimp": "importers.assimp.reader"}

_say = partial(click.echo, err=True)


def build_game(
    folder: Path,
    output: Path,
    folders: dict[Target, Path],
    platform: str | None,
    python: str | None,
    engine: Path | None,
    frames: int | None,
    replays: tuple[Path, ...],
) -> None:
    project = Project.read(folder, output)
    for destination in folders.values():
        check_destination(destination)
    with watching() as trial:
        baker, platform = bake_project(project, platform, frames, replays)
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
    in_use = needs.extras() | {extra for extra, module in _EXTRAS.items() if f"pyengine.{module}" in sys.modules}
    in_use = (in_use if IMPORTERS in modules else in_use - {"assimp"}) | libraries.extras
    reasons = engines_libraries(modules)
    dispensable = DISPENSABLE.keys() - {canonicalize_name(need.name) for need in project.dependencies}
    dispensable -= {need.name for need in engines_libraries(needs.imports)}
    project = replace(project, dependencies=[*project.dependencies, *reasons])
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        plans = []
        for target, destination in folders.items():  # all that can be refused, before anything is compiled
            extras = in_use | ({"sdl"} if target.name in ("linux-aarch64", "linux-armv7l") else set())
            shipment = Shipment(target, python or HOST_PYTHON, Path(scratch, target.name), destination, _say)
            outline = for_players(engine_outline(target, engine))
            shipment.fetch(replace(project, files=[]).wheel(outline, extras, platform, b""), outline, dispensable)
            libraries.check(shipment.stage.glob("*.whl"))
            _list_libraries(shipment, reasons)
            plans.append((shipment, extras, outline))
        for shipment, extras, outline in plans:
            wheel = for_players(engine_wheel(shipment.target, engine, shipment.stage.parent))
            if set(wheel.requirements) != set(outline.requirements):
                shipment.fetch(replace(project, files=[]).wheel(wheel, extras, platform, b""), wheel, dispensable)
            wheel = shipment.installable(wheel)
            shipment.finish(shipment.installable(project.wheel(wheel, extras, platform, baked.data)), wheel)


def _reasons(project: Project, needs: Needs, loaded: dict[str, str]) -> dict[str, str]:
    """Why the game needs each module. The plainest reason wins."""
    reasons = {module: f"{place or 'the engine'} loaded it in play" for module, place in loaded.items()}
    if IMPORTERS in loaded:
        reasons[IMPORTERS] = f"{loaded[IMPORTERS] or 'the engine'} reads a file that is not in the pack"
    if keeps_importers(project.folder / SCRIPT):
        reasons[IMPORTERS] = f"{PROJECT_FILE} keeps the importers"
    return reasons | needs.borrowed() | {module: f"{place} imports it" for module, place in needs.imports.items()}


def _list_libraries(shipment: Shipment, reasons: dict[Requirement, str]) -> None:
    for need, why in reasons.items():
        if size := shipment.size_of(need):
            _say(f"{shipment.target.name}: it ships {need.name} ({format_bytes(size)}), because {why}")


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
