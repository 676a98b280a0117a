"""Starts a game that was built and installed."""

from argparse import ArgumentParser, ArgumentTypeError, HelpFormatter
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

from pyengine.assets.packing.pack import using
from pyengine.assets.packing.packed_project import Pack
from pyengine.base.libraries import TOOLS
from pyengine.errors import PlatformError
from pyengine.player.options import PLAY_OPTIONS, Option
from pyengine.player.script import Script
from pyengine.player.settings import Settings
from pyengine.player.starting import play_script
from pyengine.player.status import Status, run_and_exit

_NOT_SHIPPED = """this game needs the library {name}, which was not shipped with it. Its author can add "{name}" to
[project] dependencies in pyproject.toml, and build it again."""


def launch(package: Path, *, title: str, platform: str) -> NoReturn:
    run_and_exit(lambda: play_installed(package, title, platform, parse_options(title, platform)))


def play_installed(package: Path, title: str, platform: str, options: dict[str, Any]) -> Status:
    with installed(package, title, platform, options) as (script, settings):
        return play_script(script, settings)


@contextmanager
def installed(package: Path, title: str, platform: str, options: dict[str, Any]) -> Iterator[tuple[Script, Settings]]:
    """Inside it, the game's files are those of its pack."""
    project = package.absolute() / "project"
    if options["platform"] is None:
        options = options | {"platform": str(project / platform) if (project / platform).is_file() else platform}
    try:
        with using(Pack(project.with_name("assets.pack"), project)):
            yield Script(project, installed_as=title), Settings(**options)
    except ModuleNotFoundError as error:
        if error.name not in TOOLS:
            raise
        raise PlatformError(_NOT_SHIPPED.format(name=TOOLS[error.name])).with_traceback(error.__traceback__) from None


def parse_options(title: str, platform: str, without: Collection[str] = ()) -> dict[str, Any]:
    layout = partial(HelpFormatter, width=100)  # to ask the terminal, it would load shutil and three compressors
    parser = ArgumentParser(
        title, "%(prog)s [OPTIONS]", description=f"Play {title}.", formatter_class=layout, allow_abbrev=False
    )
    for option in (option for option in PLAY_OPTIONS if option.name not in without):
        text = f"Instead of {platform}, which it was built for." if option.name == "platform" else option.help
        parser.add_argument(f"--{option.name}", help=text.replace("%", "%%"), **_for_argparse(option))
    return vars(parser.parse_args())


def _for_argparse(option: Option) -> dict[str, Any]:
    if option.takes is bool:
        return {"action": "store_true"}
    if isinstance(option.takes, tuple):
        return {"choices": option.takes}
    convert = partial(_within, option.takes) if isinstance(option.takes, range) else option.takes
    return {"type": convert, "metavar": option.metavar}


def _within(span: range, text: str) -> int:
    if not (text.isdecimal() and len(text) < 20 and int(text) in span):
        raise ArgumentTypeError(f"{text!r} is not a whole number from {span[0]} to {span[-1]:,}")
    return int(text)
