"""Finds an example's `setup`."""

import inspect
import pkgutil
from importlib import import_module
from typing import Any

import click

from pyengine.base import checks
from pyengine.game import Game, Setup
from pyengine.player.status import as_bad_input


def example_names() -> list[str]:
    return [module.name for module in pkgutil.iter_modules(import_module("pyengine.examples").__path__)]


def load_example(name: str, **options: Any) -> Setup:
    """Options that are None were not given."""
    with as_bad_input():
        setup = import_module(f"pyengine.examples.{checks.choice('example', name, example_names())}").setup
    given = {key: value for key, value in options.items() if value is not None}
    for key in sorted(given.keys() - inspect.signature(setup).parameters.keys()):
        raise click.UsageError(f"the example {name!r} takes no --{key}")

    def configured(game: Game) -> None:
        with as_bad_input():
            setup(game, **given)

    return configured
