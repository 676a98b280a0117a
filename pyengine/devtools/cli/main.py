"""The `pyengine` command."""

from importlib import import_module
from typing import NoReturn

import click

from pyengine.player.status import Status, run_and_exit

_COMMANDS = ("build", "calibrate", "demo", "new", "profile", "run", "track")  # each in the module of its name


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


def _dispatch() -> int:
    try:
        return commands.main(prog_name="pyengine", standalone_mode=False) or Status.FINE
    except click.ClickException as error:
        error.show()
        return Status.BAD_INPUT
    except click.Abort as abort:  # click's name for Ctrl-C, and for a script's own EOFError
        cause = abort.__context__ or KeyboardInterrupt()
    raise cause


def main() -> NoReturn:
    run_and_exit(_dispatch)
