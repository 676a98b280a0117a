"""`pyengine build`."""

import os
import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from pyengine.base.files import size_of
from pyengine.device.ledger import format_bytes
from pyengine.devtools.building.targets import TARGETS, Target
from pyengine.devtools.cli.options import FILE, UNATTENDED_TICKS

if TYPE_CHECKING:
    from pyengine.devtools.building.project import Project

_say = partial(click.echo, err=True)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
@click.option("--target", required=True, type=click.Choice([*TARGETS, "all"]), help="The machine to run on.")
@click.option("-o", "--output", type=FILE, metavar="DIR", help="[default: FOLDER/dist; for a game, FOLDER/dist/TARGET]")
@click.option("--platform", help="The game's profile: a name, or a TOML file in FOLDER.  [default: its own]")
@click.option("--python", metavar="3.N", help="The target's Python.  [default: this one]")
@click.option("--engine", type=click.Path(exists=True, path_type=Path), help="The engine's wheel, sdist or folder.")
@click.option(
    "--frames",
    type=click.IntRange(1, 10**8),
    metavar="N",
    help=f"Ticks to play on autopilot while baking.  [default: {UNATTENDED_TICKS}]",
)
@click.option("--replay", type=FILE, multiple=True, metavar="FILE", help="Also bake and check what this reaches.")
def build(
    folder: Path,
    target: str,
    output: Path | None,
    platform: str | None,
    python: str | None,
    engine: Path | None,
    frames: int | None,
    replay: tuple[Path, ...],
) -> None:
    """Make a folder of wheels that installs the game in FOLDER offline. In the engine's checkout, make its wheel."""
    from pyengine.devtools.building.engine.source import is_checkout

    targets, into = list(TARGETS.values()) if target == "all" else [TARGETS[target]], output or folder / "dist"
    if is_checkout(folder):
        if any((platform, python, engine, frames, replay)):
            raise click.UsageError("--platform, --python, --engine, --frames and --replay are for a game")
        _build_engine(folder, targets, into)
        return
    if python is not None and not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
        raise click.BadParameter(f"{python!r} is not a version such as 3.11, or is older", param_hint="--python")
    folders = {each: into if output and target != "all" else into / each.name for each in targets}
    _build_game(folder, into, folders, platform, python, engine, frames, replay)


def _build_engine(checkout: Path, targets: list[Target], output: Path) -> None:
    from pyengine.devtools.building.engine.compiling import build_engine, check_replaces_no_work, check_tools

    for target in targets:
        check_tools(target)
        check_replaces_no_work(target, output)
    for target in targets:
        click.echo(build_engine(checkout, target, output))


def _build_game(
    folder: Path,
    output: Path,
    folders: dict[Target, Path],
    platform: str | None,
    python: str | None,
    engine: Path | None,
    frames: int | None,
    replays: tuple[Path, ...],
) -> None:
    from tempfile import TemporaryDirectory

    from pyengine.devtools.building.delivery import check_destination
    from pyengine.devtools.building.engine.source import engine_outline, engine_wheel
    from pyengine.devtools.building.needs.files import Needs
    from pyengine.devtools.building.needs.libraries import Libraries
    from pyengine.devtools.building.needs.trial import watching
    from pyengine.devtools.building.project import SCRIPT, Project
    from pyengine.devtools.building.shipment import HOST_PYTHON, Shipment
    from pyengine.devtools.cli.packing import bake_project, extras_in_use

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
    in_use = extras_in_use() | needs.extras() | libraries.extras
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


def _list_files(project: "Project") -> None:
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
