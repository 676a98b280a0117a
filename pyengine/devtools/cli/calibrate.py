"""`pyengine calibrate`."""

import re
from pathlib import Path
from typing import Literal

import click

from pyengine.devtools.cli.options import output_option, progress
from pyengine.game import Game, runtime_of
from pyengine.player.status import as_bad_input


def _size(context: click.Context, parameter: click.Parameter, text: str) -> tuple[int, int]:
    if (found := re.fullmatch(r"(\d{1,4})[xX](\d{1,4})", text)) is None:
        raise click.BadParameter(f"write it as 640x480, not {text!r:.40}")
    return int(found[1]), int(found[2])


@click.command()
@output_option("-o", "--output", help="The profile to write.", writes=".toml", required=True)
@click.option("--renderer", type=click.Choice(["gl", "software"]), help="[default: gl, if this machine has it]")
@click.option(
    "--size", default="640x480", show_default=True, metavar="SIZE", callback=_size, help="The screen's, in pixels."
)
def calibrate(output: Path, renderer: Literal["gl", "software"] | None, size: tuple[int, int]) -> None:
    """Time a short suite on this machine, and write a profile that estimates games for it. Leave it idle meanwhile."""
    from pyengine.devtools.profiling.calibrating.host_costs import (
        ROUNDS,
        fit_host,
        modelled,
        possible_trials,
        time_suite,
    )
    from pyengine.devtools.profiling.calibrating.host_profile import PROFILE, profile_text

    PROFILE.check(output)
    with as_bad_input(), Game(headless=True, renderer=renderer, size=size) as game:
        renderer = "gl" if runtime_of(game).display.renderer.name == "gl" else "software"
    trials = possible_trials(renderer)
    with progress("Calibrating", ROUNDS * len(trials)) as advance:
        readings = time_suite(trials, renderer, size, advance=advance)
    costs = fit_host(readings)
    ratios = [modelled(each, costs) / each.total for each in readings]
    PROFILE.write(output, profile_text(renderer, size, costs, ratios).encode())
    near = sum(1 / 1.3 <= ratio <= 1.3 for ratio in ratios)
    click.echo(f"Timed {len(ratios)} scenes with {renderer}; the fitted costs give {near} of them within 1.3x.")
    click.echo(f"Wrote {output}. To use it, add --platform {output} to pyengine profile.")
