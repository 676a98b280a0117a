"""Finds a game's `setup`: in a script, or in an example."""

import inspect
import pkgutil
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

import click

from pyengine import checks
from pyengine.errors import AssetError, BadValueError
from pyengine.game import Game, Setup
from pyengine.storage import read_bytes


@contextmanager
def as_bad_input() -> Iterator[None]:
    """For where a bad value can only have come from the command line."""
    try:
        yield
    except BadValueError as error:
        raise click.ClickException(str(error)) from None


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


def script_in(path: Path) -> Path:
    """A project's folder stands for its script."""
    return path / "game.py" if (path / "game.py").is_file() else path


def load_script(path: Path) -> Setup:
    """Runs it afresh, as a module that is not `__main__` and can import its neighbours."""
    source = read_bytes(path)
    if path.suffix.lower() != ".py":
        raise AssetError(path, "is not a Python script: its name must end in .py")
    folder = str(path.resolve().parent)
    if folder not in sys.path:
        sys.path.insert(0, folder)
    module = sys.modules["__game__"] = ModuleType("__game__")
    module.__file__ = str(path.resolve())
    exec(compile(source, path, "exec"), module.__dict__)
    setup: Setup | None = getattr(module, "setup", None)
    if not callable(setup):
        raise AssetError(path, "has no setup function; add `def setup(game): ...`")
    return setup
