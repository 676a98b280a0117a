"""`pyengine calibrate`."""

import re
from pathlib import Path
from typing import Literal

import click

from pyengine.devtools.cli.options import output_option, progress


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
    from pyengine.devtools.profiling.calibrating import calibration

    click.echo(calibration.calibrate(output, renderer, size, progress))
    click.echo(f"Wrote {output}. To use it, add --platform {output} to pyengine profile.")
