"""Starts a game that was built and installed."""

from pathlib import Path
from typing import Any, NoReturn

import click

from pyengine.assets.pack import using
from pyengine.assets.pack_file import Bake
from pyengine.base.libraries import check_pillow
from pyengine.devtools.cli.main import print_any_text
from pyengine.devtools.cli.options import Settings, play_options
from pyengine.devtools.cli.script import Script
from pyengine.devtools.cli.starting import play_script
from pyengine.devtools.cli.status import run_and_exit
from pyengine.errors import AssetError


def launch(package: Path, *, title: str, platform: str) -> NoReturn:
    project = package.absolute() / "project"
    usual = {"platform": str(project / platform) if (project / platform).is_file() else platform}

    @click.command(help=f"Play {title}.", context_settings={"default_map": usual})
    @play_options
    def start(**options: Any) -> int:
        check_pillow()
        with using(_bake(package.absolute() / "assets.bake")):
            return play_script(Script(project, installed_as=title), Settings(**options))

    for option in start.params:
        if option.name == "platform" and isinstance(option, click.Option):
            option.help = f"Instead of {platform}, which it was baked for."
    print_any_text()
    run_and_exit(start)


def _bake(path: Path) -> Bake | None:
    try:
        return Bake.load(path)
    except AssetError as error:
        click.echo(f"Warning: {error}. The game starts from its own files instead, which is slower.", err=True)
        return None
