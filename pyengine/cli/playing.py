"""Plays a game to its end, for `run` and `demo`."""

import io
from collections.abc import Callable
from pathlib import Path

import click

from pyengine.cli.options import Settings
from pyengine.game import Game, Setup
from pyengine.storage import write_atomically


def save_screenshot(game: Game, path: Path) -> None:
    picture = io.BytesIO()
    game.screenshot().save(picture, "PNG")
    write_atomically(path, picture.getvalue())


def play_through(game: Game, settings: Settings) -> None:
    """From a scene that has just been set up."""
    ticks, replay = settings.ticks(game), game._loop.replay
    if settings.headless and not settings.throttle:
        while game.tick != ticks and not game._loop.quitting:
            game.step()
    elif game.state != "close":
        game.run(ticks)
    if game.state == "close":
        if settings.screenshot is not None:
            click.echo("Warning: the game closed itself, so there is no screenshot; use game.quit().", err=True)
        return
    if settings.screenshot is not None:
        save_screenshot(game, settings.screenshot)
    if replay is not None and game.tick == replay.ticks:
        if game.state_hash() == replay.state_hash:
            click.echo(f"The replay matches its recording: state {replay.state_hash}")
        else:
            click.echo("Warning: the replay ended in another state; the game or its options differ.", err=True)


def play(game: Game, load: Callable[[], Setup], settings: Settings) -> None:
    with game:
        if settings.watch:
            from pyengine.cli.watch import play_watching

            play_watching(game, load, settings)
        else:
            load()(game)
            play_through(game, settings)
