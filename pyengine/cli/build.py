"""`pyengine build`."""

import re
from functools import partial
from pathlib import Path

import click

from pyengine.building.targets import TARGETS, Target
from pyengine.cli.games import as_bad_input
from pyengine.cli.options import FILE, UNATTENDED_TICKS
from pyengine.device.profile import built_in_profiles, load_profile
from pyengine.errors import AssetError

_say = partial(click.echo, err=True)


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
@click.option("--target", required=True, type=click.Choice([*TARGETS, "all"]), help="The machine to run on.")
@click.option("-o", "--output", type=FILE, metavar="DIR", help="[default: FOLDER/dist; for a game, FOLDER/dist/TARGET]")
@click.option("--platform", help="The game's profile: a name, or a TOML file in FOLDER.  [default: desktop]")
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
    from pyengine.building.engine_source import is_checkout

    targets, into = list(TARGETS.values()) if target == "all" else [TARGETS[target]], output or folder / "dist"
    if is_checkout(folder):
        if any((platform, python, engine, frames, replay)):
            raise click.UsageError("--platform, --python, --engine, --frames and --replay are for a game")
        _build_engine(folder, targets, into)
        return
    if python is not None and not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
        raise click.BadParameter(f"{python!r} is not a version such as 3.11, or is older", param_hint="--python")
    folders = {each: into if output and target != "all" else into / each.name for each in targets}
    _build_game(folder, into, folders, platform or "desktop", python, engine, frames, replay)


def _build_engine(checkout: Path, targets: list[Target], output: Path) -> None:
    from pyengine.building.engine import build_engine, check_tools

    for target in targets:
        check_tools(target)
    for target in targets:
        click.echo(build_engine(checkout, target, output))


def _build_game(
    folder: Path,
    output: Path,
    folders: dict[Target, Path],
    platform: str,
    python: str | None,
    engine: Path | None,
    frames: int | None,
    replays: tuple[Path, ...],
) -> None:
    from tempfile import TemporaryDirectory

    from pyengine.building.engine_source import engine_wheel
    from pyengine.building.project import Project
    from pyengine.building.shipment import HOST_PYTHON, Shipment, check_destination
    from pyengine.cli.baking import bake_project, extras_in_use

    project = Project.read(folder, output)
    platform = _shipped_name(platform, project.folder, project.files)
    for destination in folders.values():
        check_destination(destination)
    _say(f"Playing {project.title} on {platform}, to bake its assets")
    bake = bake_project(project, platform, frames, replays)
    baked = bake.to_bytes()
    counts = ", ".join(f"{count} {step.split()[0]}" for step, count in sorted(bake.counts().items()))
    _say(f"It fits. Baked {len(baked) / 1024:,.0f} KiB: {counts or 'it loads nothing that can be baked'}")
    for target, destination in folders.items():
        with TemporaryDirectory(prefix="pyengine-") as scratch:
            wheel = engine_wheel(target, engine, Path(scratch))
        extras = extras_in_use() | ({"sdl"} if target.name in ("linux-aarch64", "linux-armv7l") else set())
        game = project.wheel(wheel, extras, platform, baked)
        Shipment(game, wheel, target, python or HOST_PYTHON).build(destination, _say)


def _shipped_name(platform: str, folder: Path, files: list[Path]) -> str:
    """A built-in profile's name, or a file's path within the project."""
    with as_bad_input():
        load_profile(platform)
    if platform in built_in_profiles():
        return platform
    for file in files:
        if (folder / file).samefile(platform):
            return file.as_posix()
    raise AssetError(platform, f"would not be shipped with the game; move it into {folder}")
