"""`pyengine run`."""

from importlib import import_module
from pathlib import Path
from typing import Any

import click

from pyengine.base.storage import read_bytes
from pyengine.devtools.cli.examples import example_names
from pyengine.devtools.cli.options import FILE, play_options
from pyengine.game import Game
from pyengine.player.script import Script
from pyengine.player.settings import Settings
from pyengine.player.starting import play_script, play_setup


@click.command()
@click.argument("script", type=FILE, metavar="GAME.py|MAP.cub")
@play_options
def run(script: Path, **options: Any) -> int:
    """Play a game: a script with a setup(game) function. Or walk a .cub map."""
    if str(script) in example_names() and not script.exists():
        raise click.UsageError(f"{script} is an example, not a file; play it with `pyengine demo {script}`")
    if script.suffix.lower() != ".cub":
        return play_script(Script(script), Settings(**options))
    read_bytes(script)  # a wrong name is reported before a window opens

    def walk(game: Game) -> None:
        from pyengine.grids.grid_map import GridMap

        import_module("pyengine.examples.maze").walk(game, grid=GridMap.load(script))

    return play_setup(script.stem, walk, Settings(**options))
