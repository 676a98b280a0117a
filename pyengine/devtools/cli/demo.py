"""`pyengine demo`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from pyengine.devtools.cli.examples import load_example
from pyengine.devtools.cli.options import play_options, racer_options
from pyengine.devtools.cli.profile import profile_game
from pyengine.errors import NoWindowError
from pyengine.game import Game, runtime_of
from pyengine.player.outputs import check_screenshot, save_screenshot
from pyengine.player.playing import replay_status
from pyengine.player.settings import Settings
from pyengine.player.starting import play_setup


@click.command()
@click.argument("name", default="racer")
@racer_options
@play_options
def demo(name: str, track: Path | None, car: Path | None, length: float | None, **options: Any) -> int:
    """Play an example: racer (the default), cube, or any other by name."""
    setup, settings = load_example(name, track=track, car=car, length=length), Settings(**options)

    def with_overlay(game: Game) -> None:
        game.overlay.visible = True
        setup(game)

    try:
        return play_setup(f"pyengine {name}", with_overlay, settings)
    except NoWindowError as error:
        click.echo(f"No window can open: {error.cause}. The demo plays itself instead.\n")
    settings, picture = replace(settings, headless=True), settings.screenshot or Path(f"{name}.png")
    check_screenshot(picture)
    with settings.open(name, "warn") as game:
        profile_game(game, setup, settings)
        game.overlay.visible = True
        save_screenshot(runtime_of(game).picture(), picture)
    click.echo(f"\nSaved the last frame as {picture}")
    return replay_status(game)
