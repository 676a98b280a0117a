"""`pyengine build`."""

import re
from pathlib import Path

import click

from pyengine.devtools.building.targets import TARGETS, Target
from pyengine.devtools.cli.options import FILE
from pyengine.player.options import UNATTENDED_TICKS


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
    from pyengine.devtools.cli.packing import build_game

    targets, into = list(TARGETS.values()) if target == "all" else [TARGETS[target]], output or folder / "dist"
    if is_checkout(folder):
        if any((platform, python, engine, frames, replay)):
            raise click.UsageError("--platform, --python, --engine, --frames and --replay are for a game")
        _build_engine(folder, targets, into)
        return
    if python is not None and not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
        raise click.BadParameter(f"{python!r} is not a version such as 3.11, or is older", param_hint="--python")
    folders = {each: into if output and target != "all" else into / each.name for each in targets}
    build_game(folder, into, folders, platform, python, engine, frames, replay)


def _build_engine(checkout: Path, targets: list[Target], output: Path) -> None:
    from pyengine.devtools.building.engine.compiling import build_engine, check_replaces_no_work, check_tools

    for target in targets:
        check_tools(target)
        check_replaces_no_work(target, output)
    for target in targets:
        click.echo(build_engine(checkout, target, output))
