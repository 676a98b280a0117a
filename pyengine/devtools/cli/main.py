"""The `pyengine` command."""

import io
import sys
from importlib import import_module
from typing import NoReturn

import click

from pyengine.devtools.cli.status import run_and_exit

_COMMANDS = ("build", "demo", "new", "profile", "run", "track")  # each in the module of its name


class _Commands(click.Group):
    """Imports only the command that runs, so that a game does not carry the others in its memory."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(_COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        for name in [cmd_name] if cmd_name in _COMMANDS else _COMMANDS:  # click suggests from those it has
            self.add_command(getattr(import_module(f"pyengine.devtools.cli.{name}"), name))
        return super().get_command(ctx, cmd_name)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pyengine-handheld")
def commands() -> None:
    """A fast 3D game engine for small machines.

    Exit status: 0 fine, 1 over budget, too slow or a replay that differs, 2 bad input, 3 the game's script failed.
    """


def print_any_text() -> None:
    """A letter that the console's encoding lacks is then printed as an escape, as it is on stderr, and is no error."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


def main() -> NoReturn:
    print_any_text()
    run_and_exit(commands, "pyengine")
