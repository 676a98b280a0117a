"""`pyengine build`."""

import re
from pathlib import Path

import click

from pyengine.devtools.building.targets import APP_TARGETS, PORTMASTER, TARGETS, WEB, Target
from pyengine.devtools.cli.options import FILE
from pyengine.player.options import UNATTENDED_TICKS


@click.command()
@click.argument("folder", type=click.Path(exists=True, file_okay=False, path_type=Path), default=".")
@click.option(
    "--target", required=True, type=click.Choice([*TARGETS, PORTMASTER, WEB.name, "all"]), help="The machine to run on."
)
@click.option("--app", is_flag=True, help="Make a zip that has its own Python, for a player to unpack and start.")
@click.option(
    "-o", "--output", type=FILE, metavar="DIR", help="[default: FOLDER/dist; for wheels of a game, FOLDER/dist/TARGET]"
)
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
@click.option(
    "--pyodide", type=click.Path(exists=True, file_okay=False, path_type=Path), help="For the web: Pyodide's folder."
)
@click.option("--serve", is_flag=True, help="For the web: open the game in this machine's browser.")
def build(
    folder: Path,
    target: str,
    app: bool,
    output: Path | None,
    platform: str | None,
    python: str | None,
    engine: Path | None,
    frames: int | None,
    replay: tuple[Path, ...],
    pyodide: Path | None,
    serve: bool,
) -> None:
    """Make an app, a port, a web page or wheels of the game in FOLDER. In the engine's checkout, make its wheel."""
    from pyengine.devtools.building.engine.source import is_checkout

    into, app = output or folder / "dist", app or target == PORTMASTER
    if target != WEB.name and (pyodide or serve):
        raise click.UsageError("--pyodide and --serve are for --target web")
    if target == WEB.name and (app or python):
        raise click.UsageError("a web page brings its own Python; leave out --app and --python")
    if target == WEB.name and not is_checkout(folder):
        from pyengine.devtools.cli.web import build_site

        build_site(folder, into, platform, engine, frames, replay, pyodide, serve)
        return
    known = {WEB.name: WEB} if target == WEB.name else APP_TARGETS if app else TARGETS
    if target not in (*known, PORTMASTER, "all"):
        raise click.UsageError(f"there is no Python to put in an app for {target}; leave out --app")
    targets = known if target == "all" else {target: known["linux-aarch64" if target == PORTMASTER else target]}
    if python is not None and not re.fullmatch(r"3\.(1[1-9]|[2-9]\d)", python):
        raise click.BadParameter(f"{python!r} is not a version such as 3.11, or is older", param_hint="--python")
    if is_checkout(folder):
        if any((app, platform, python, engine, frames, replay)):
            raise click.UsageError(
                "a port, --app, --platform, --python, --engine, --frames and --replay are for a game"
            )
        _build_engine(folder, [*targets.values()], into)
    elif app:
        from pyengine.devtools.cli.apps import build_apps

        build_apps(folder, into, targets, platform, python, engine, frames, replay)
    else:
        from pyengine.devtools.cli.packing import build_game

        folders = {each: into if output and target != "all" else into / name for name, each in targets.items()}
        build_game(folder, into, folders, platform, python, engine, frames, replay)


def _build_engine(checkout: Path, targets: list[Target], output: Path) -> None:
    from pyengine.devtools.building.engine.compiling import build_engine, check_replaces_no_work, check_tools

    for target in targets:
        check_tools(target)
        check_replaces_no_work(target, output)
    for target in targets:
        click.echo(build_engine(checkout, target, output))
