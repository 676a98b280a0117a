"""The `pyengine` command."""

from typing import NoReturn

import click

from pyengine.cli.build import build
from pyengine.cli.demo import demo
from pyengine.cli.new import new
from pyengine.cli.profile import profile
from pyengine.cli.run import run
from pyengine.cli.status import run_and_exit
from pyengine.cli.track import track


@click.group(context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="pyengine-handheld")
def commands() -> None:
    """A fast 3D game engine for small machines.

    Exit status: 0 fine, 1 over budget or too slow, 2 bad input, 3 the game's script failed.
    """


for command in (demo, run, profile, track, new, build):
    commands.add_command(command)


def main() -> NoReturn:
    run_and_exit(commands, "pyengine")
