"""`pyengine run`."""

from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from pyengine.cli.games import example_names, load_script, script_in
from pyengine.cli.options import FILE, Settings, play_options
from pyengine.cli.playing import play
from pyengine.cli.project_options import ProjectOptions
from pyengine.game import Setup
from pyengine.storage import read_bytes


def _load_map(path: Path) -> Setup:
    from pyengine.grids.grid_map import GridMap

    return partial(import_module("pyengine.examples.maze").walk, grid=GridMap.load(path))


@click.command()
@click.argument("script", type=FILE, metavar="GAME.py|MAP.cub")
@play_options
def run(script: Path, **options: Any) -> None:
    """Play a game: a script with a setup(game) function. Or walk a .cub map."""
    if str(script) in example_names() and not script.exists():
        raise click.UsageError(f"{script} is an example, not a file; play it with `pyengine demo {script}`")
    script = script_in(script)
    read_bytes(script)  # a wrong name is reported before a window opens
    settings = Settings(**options, project=ProjectOptions.read(script.parent))
    play(
        settings.open(script.stem),
        partial(_load_map if script.suffix.lower() == ".cub" else load_script, script),
        settings,
    )
