"""`pyengine build` for a game: plays it, to bake what it loads and to see that it fits, and then ships it."""

import contextlib
import os
import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from pyengine.assets.drawing import read_drawing
from pyengine.assets.model import load_model
from pyengine.assets.pack import using
from pyengine.assets.pack_file import Bake
from pyengine.base.files import size_of
from pyengine.device.ledger import format_bytes
from pyengine.device.profile import built_in_profiles, load_profile
from pyengine.devtools.building.delivery import check_destination
from pyengine.devtools.building.engine.source import engine_outline, engine_wheel
from pyengine.devtools.building.needs.files import Needs
from pyengine.devtools.building.needs.libraries import Libraries
from pyengine.devtools.building.needs.trial import watching
from pyengine.devtools.building.project import Project
from pyengine.devtools.building.shipment import HOST_PYTHON, Shipment
from pyengine.devtools.building.targets import Target
from pyengine.devtools.cli.examples import as_bad_input
from pyengine.devtools.cli.measuring import measure
from pyengine.devtools.cli.options import Settings
from pyengine.devtools.cli.script import Script
from pyengine.devtools.profiling.report import build_report
from pyengine.errors import AssetError, BudgetError
from pyengine.game import runtime_of
from pyengine.runtime.project_file import SCRIPT

_READERS = {".svg": read_drawing, ".obj": load_model}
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
        bake, platform = bake_project(project, platform, frames, replays)
    trial.read -= {os.path.abspath(path) for path in replays}  # noqa: PTH100 - as the trial notes them
    needs = Needs(project.contents, Path(SCRIPT), trial)
    libraries = Libraries.find(needs.imports, project.dependencies)
    needs.check(libraries.folders)
    project = replace(project, files=sorted(needs.files.union(project.files)))
    baked = bake.to_bytes()
    counts = ", ".join(f"{count} {step.split()[0]}" for step, count in sorted(bake.counts().items()))
    _say(f"It fits. Baked {len(baked) / 1024:,.0f} KiB: {counts or 'it loads nothing that can be baked'}")
    _list_files(project)
    in_use = {extra for extra, module in _EXTRAS.items() if f"pyengine.{module}" in sys.modules}
    in_use |= needs.extras() | libraries.extras
    with TemporaryDirectory(prefix="pyengine-") as scratch:
        plans = []
        for target, destination in folders.items():  # all that can be refused, before anything is compiled
            extras = in_use | ({"sdl"} if target.name in ("linux-aarch64", "linux-armv7l") else set())
            shipment = Shipment(target, python or HOST_PYTHON, Path(scratch, target.name), destination, _say)
            outline = engine_outline(target, engine)
            shipment.fetch(replace(project, files=[]).wheel(outline, extras, platform, b""), outline)
            libraries.check(shipment.stage.glob("*.whl"))
            plans.append((shipment, extras, outline))
        for shipment, extras, outline in plans:
            wheel = engine_wheel(shipment.target, engine, shipment.stage.parent)
            game = project.wheel(wheel, extras, platform, baked)
            if set(wheel.requirements) != set(outline.requirements):
                shipment.fetch(game, wheel)
            shipment.finish(game, wheel)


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


def bake_project(
    project: Project, platform: str | None, frames: int | None, replays: Sequence[Path]
) -> tuple[Bake, str]:
    """On autopilot, and then through each replay. The verdict is that of `pyengine profile`.

    Also returns the platform, which is the script's own unless given.
    """
    bake, script = Bake(), Script(project.folder, installed_as=project.title)
    platform, replays = platform and _shipped_name(platform, project), [path.absolute() for path in replays]
    with using(bake), script.at_home(alone=True):
        options = script.options()
        platform = platform or _shipped_name(os.fspath(options.get("platform") or "desktop"), project)
        _say(f"Playing {project.title} on {platform}, to bake its assets")
        for path in (None, *replays):
            given = Settings(platform, renderer="software", frames=None if path else frames, seed=None, replay=path)
            settings = given.with_script(options)
            with settings.open(project.title, "warn") as game:
                report = build_report(measure(game, script.setup, settings))
            if (replay := runtime_of(game).replay) is not None and replay.fault is not None:
                raise AssetError(settings.replay or SCRIPT, f"{replay.fault}. Record it again")
            if over := [each["text"] for each in report["memory"]["over"]]:
                where = "" if settings.replay is None else f", in {settings.replay.name}"
                advice = f"For what to cut, run in its folder: pyengine profile {SCRIPT} --platform {platform}"
                raise BudgetError("\n".join([f"the game does not fit {report['platform']}{where}.", *over, advice]))
            for note in report["notes"]:
                _say(f"Note: {note}")
        _bake_the_rest(project)
    return bake, platform


def _shipped_name(platform: str, project: Project) -> str:
    """A built-in profile's name, or a file's path within the project."""
    with as_bad_input():
        load_profile(platform)
    if platform in built_in_profiles():
        return platform
    for file in project.files:
        if (project.folder / file).samefile(platform):
            return file.as_posix()
    raise AssetError(platform, f"would not be shipped with the game; move it into {project.folder}")


def _bake_the_rest(project: Project) -> None:
    """For the levels that were not played. A file that cannot be read may be one that the game never loads."""
    for file in project.files:
        if read := _READERS.get(file.suffix.lower()):
            with contextlib.suppress(AssetError), warnings.catch_warnings(action="ignore"):
                read(project.folder / file)
