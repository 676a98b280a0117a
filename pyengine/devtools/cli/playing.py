"""Plays a game to its end, for `run`, `demo` and a shipped game."""

import click

from pyengine.base import home
from pyengine.devtools.cli.options import Settings
from pyengine.devtools.cli.outputs import check_distinct, check_screenshot, save_screenshot
from pyengine.devtools.cli.script import Script
from pyengine.devtools.cli.status import Status
from pyengine.game import Game, Setup
from pyengine.runtime.interrupts import stopping_gently


def check_outputs(settings: Settings) -> None:
    check_distinct(settings.replay, settings.screenshot)
    check_distinct(settings.record, settings.screenshot)
    if settings.screenshot is not None:
        check_screenshot(settings.screenshot)


def play_through(game: Game, settings: Settings) -> None:
    """From a scene that has just been set up."""
    ticks = settings.ticks(game)
    if settings.headless and not settings.throttle:
        with stopping_gently(game._stop):
            while game.tick != ticks and not game._loop.quitting:
                game.step()
    elif game.state != "close":
        game.run(ticks)
    if settings.screenshot is not None and game.state == "close":
        click.echo("Warning: the game closed itself, so there is no screenshot; use game.quit().", err=True)
    elif settings.screenshot is not None:
        save_screenshot(game.screenshot(), settings.screenshot)


def replay_status(game: Game) -> Status:
    """Says how a closed game's replay went, if it had one."""
    if (replay := game._replay) is None:
        return Status.FINE
    if replay.fault is not None:
        click.echo(f"Error: {replay.fault}.", err=True)
        return Status.CHECK_FAILED
    if replay.matches:
        click.echo(f"The replay matches its recording: state {replay.recording.state_hash}")
    elif replay.recording.state_hash is None:
        click.echo("The recorded game was cut short, so there is no final state to check the replay against.", err=True)
    return Status.FINE


def play(game: Game, setup: Setup, settings: Settings) -> Status:
    with game:
        setup(game)
        play_through(game, settings)
    return replay_status(game)


def play_script(script: Script, settings: Settings) -> Status:
    check_outputs(settings)
    with script.at_home():
        if settings.watch:
            from pyengine.devtools.cli.watch import play_watching

            return play_watching(script.setup, script.options, script.defaults, settings)
        settings = settings.with_script(script.options(), plays=True)
        return play(settings.open(script.path.stem), script.setup, settings)


def play_setup(title: str, setup: Setup, settings: Settings) -> Status:
    """For a game that has no script. Its saves go by its title."""
    check_outputs(settings)
    with home.entered(home.Home(None, None, title)):
        if settings.watch:
            from pyengine.devtools.cli.watch import play_watching

            return play_watching(setup, lambda: {"title": title}, lambda: {"title": title}, settings)
        return play(settings.open(title), setup, settings)
