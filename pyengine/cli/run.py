"""`pyengine run`."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from pyengine.cli.games import load_script
from pyengine.cli.options import FILE, Settings, play_options
from pyengine.cli.playing import play
from pyengine.storage import read_bytes


@click.command()
@click.argument("script", type=FILE, metavar="GAME.py")
@play_options
def run(script: Path, **options: Any) -> None:
    """Play a game: a script with a setup(game) function."""
    read_bytes(script)  # a wrong name is reported before a window opens
    settings = Settings(**options)
    play(settings.open(script.stem), partial(load_script, script), settings)
