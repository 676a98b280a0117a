"""The options that several commands share."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

import click

from pyengine.player.options import GAME_OPTIONS, PLAY_OPTIONS, Option
from pyengine.player.outputs import check_output

Command = TypeVar("Command", bound=Callable[..., Any])

FILE = click.Path(path_type=Path)


def output_option(*names: str, help: str, writes: str = "", required: bool = False) -> Callable[[Command], Command]:
    def check(context: click.Context, parameter: click.Parameter, path: Path | None) -> Path | None:
        check_output(path, parameter.opts[0], writes)
        return path

    return click.option(*names, type=FILE, metavar="FILE", callback=check, help=help, required=required)


@contextmanager
def progress(label: str, length: int) -> Iterator[Callable[[int], object]]:
    hidden = not sys.stderr.isatty()
    with click.progressbar(length=length, label=label, file=sys.stderr, hidden=hidden, show_eta=False) as bar:
        yield bar.update


def _for_click(option: Option) -> Callable[[Any], Any]:
    kind: Any = FILE if option.takes is Path else option.takes
    if isinstance(kind, range):
        kind = click.IntRange(kind[0], kind[-1])
    elif isinstance(kind, tuple):
        kind = click.Choice(kind)
    return click.option(f"--{option.name}", type=kind, is_flag=kind is bool, metavar=option.metavar, help=option.help)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


game_options = _together(*map(_for_click, GAME_OPTIONS))
play_options = _together(*map(_for_click, PLAY_OPTIONS))
racer_options = _together(
    click.option("--track", type=FILE, metavar="SVG", help="The racer's circuit."),
    click.option("--car", type=FILE, metavar="MODEL", help="The racer's car."),
    click.option("--length", type=float, metavar="M", help="The racer's lap, in metres."),
)
