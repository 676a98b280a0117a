"""`pyengine profile`."""

import json
import sys
import warnings
from pathlib import Path
from typing import Any

import click

from pyengine.cli.games import example_names, load_example, load_script
from pyengine.cli.options import Settings, game_options, output_option, racer_options
from pyengine.errors import BudgetWarning
from pyengine.game import Game, Setup
from pyengine.profiling.report import Report, measure
from pyengine.storage import write_atomically


def profile_game(game: Game, setup: Setup, settings: Settings) -> Report:
    """Runs it and prints the report."""
    from rich.console import Console

    from pyengine.profiling.terminal import print_report

    warnings.simplefilter("ignore", BudgetWarning)  # the report lists them all
    setup(game)
    frames = settings.ticks(game) or 1
    errors = sys.stderr
    with click.progressbar(range(frames), label="Profiling", file=errors, hidden=not errors.isatty()) as progress:
        report = measure(game, frames, progress)
    print_report(report, Console())
    return report


@click.command()
@click.argument("name", metavar="GAME.py|NAME")
@racer_options
@game_options
@click.option("--min-fps", type=click.FloatRange(0), metavar="N", help="Exit with 1 if the game is slower.")
@output_option("--json", "json_path", help="Save the report.")
def profile(
    name: str,
    track: Path | None,
    car: Path | None,
    length: float | None,
    min_fps: float | None,
    json_path: Path | None,
    **options: Any,
) -> int:
    """Run a script or an example with no window, and report its time and memory."""
    if name in example_names() or not (Path(name).suffix or Path(name).exists()):
        setup = load_example(name, track=track, car=car, length=length)
    elif (track, car, length) != (None, None, None):
        raise click.UsageError("--track, --car and --length are for the racer")
    else:
        setup = load_script(Path(name))
    settings = Settings(**options)
    with settings.open(name, "warn") as game:
        report = profile_game(game, setup, settings)
    if json_path is not None:
        write_atomically(json_path, json.dumps(report, indent=2).encode() + b"\n")
    too_slow = min_fps is not None and report["host"]["fps"] < min_fps
    if too_slow:
        click.echo(f"Too slow: {report['host']['fps']:.1f} FPS on this host, under --min-fps {min_fps:g}")
    return int(too_slow or not report["fits"])
