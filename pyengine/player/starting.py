"""Starts a game for `run`, `demo` and a shipped game: once, or again at each change."""

from collections.abc import Callable
from typing import Any

from pyengine.base import home
from pyengine.game import Setup
from pyengine.player.playing import check_outputs, play_through, replay_status
from pyengine.player.script import Script
from pyengine.player.settings import Settings
from pyengine.player.status import Status

Keywords = Callable[[], dict[str, Any]]


def play_script(script: Script, settings: Settings) -> Status:
    with script.at_home():
        return _play(script.setup, script.options, script.defaults, settings)


def play_setup(title: str, setup: Setup, settings: Settings) -> Status:
    """For a game that has no script. Its saves go by its title."""
    with home.entered(home.Home(None, None, title)):
        return _play(setup, lambda: {"title": title}, lambda: {"title": title}, settings)


def _play(setup: Setup, options: Keywords, defaults: Keywords, settings: Settings) -> Status:
    check_outputs(settings)
    if settings.watch:
        from pyengine.player.watch import play_watching

        return play_watching(setup, options, defaults, settings)
    settings = settings.with_script(options(), plays=True)
    game = settings.open("pyengine")
    try:
        with game:
            setup(game)
            play_through(game, settings)
    except SystemExit as stop:  # a script that ends itself so still has its replay judged
        if stop.code:
            raise
    return replay_status(game)
