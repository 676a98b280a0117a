"""Plays a game to its end, for `run` and `demo`."""

import io
from collections.abc import Callable
from pathlib import Path

import click

from pyengine.cli.options import Settings
from pyengine.device.interrupts import stopping_gently
from pyengine.device.recording import Recording, this_release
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
        with stopping_gently(game.quit):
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
            click.echo(f"Warning: the replay ended in another state; {_likely_cause(game, replay)}.", err=True)


def _likely_cause(game: Game, replay: Recording) -> str:
    if Path(replay.platform).stem != game.platform:
        return f"it was recorded on {replay.platform}"
    if replay.physics is not None and replay.physics != game.physics._choice[0]:
        return f"it was recorded with {replay.physics}"
    if replay.engine != this_release():
        return f"it was recorded with pyengine {replay.engine}"
    return "the game or its options differ"


def play(game: Game, load: Callable[[], Setup], settings: Settings) -> None:
    with game:
        if settings.watch:
            from pyengine.cli.watch import play_watching

            play_watching(game, load, settings)
        else:
            load()(game)
            play_through(game, settings)
