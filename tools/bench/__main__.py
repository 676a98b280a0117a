"""`python -m tools.bench`."""

import os
import sys
from functools import partial

import click

from . import estimates, overheads, peers, programs, real_games, scaling, scenes
from .processes import MeasurementError, job
from .table import Plan, machine, print_table

PARTS = {name: partial(peers.compare, name) for name in scenes.NAMES} | {
    part.__name__: part
    for part in (
        scaling.lighting, scaling.threads, scaling.tenfold, overheads.python, overheads.growth, programs.start,
        programs.racer, programs.lightness, real_games.filtered, real_games.spawning, real_games.debris,
        estimates.estimates,
    )
}  # fmt: skip
POSITIVE = click.FloatRange(0, min_open=True)


@click.command(context_settings={"help_option_names": ["-h", "--help"], "show_default": True})
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--gl/--no-gl", default=None, help="Also what needs OpenGL.  [default: if there is a display]")
@click.option("--size", type=click.IntRange(1, 4096), nargs=2, default=(400, 240), metavar="W H", help="In pixels.")
@click.option("--seed", type=click.IntRange(0), default=7, help="For the cubes' places and the texture.")
@click.option("--scale", type=POSITIVE, default=1.0, help="Times the usual count of cubes, triangles and particles.")
@click.option("--rounds", type=click.IntRange(1), default=3, help="Each figure is the median of this many.")
@click.option("--seconds", type=POSITIVE, default=1.0, help="The least that a scene plays for, in a round.")
def bench(parts: tuple[str, ...], gl: bool | None, **options: object) -> None:
    """Measures pyengine's speed and memory: the parts named, or all. Run it on an idle machine."""
    if gl is None:
        gl = sys.platform != "linux" or bool(os.environ.get("DISPLAY"))
    plan = Plan(renderers=("software", "gl") if gl else ("software",), **options)
    try:
        click.echo(job(machine, gl)())
        click.echo(f"{plan.size[0]} x {plan.size[1]} pixels, seed {plan.seed}, the median of {plan.rounds} rounds.")
        click.echo("" if gl else "OpenGL is left out, and raylib with it. With no display, try xvfb-run -a.\n")
        print_table(row for name in parts or PARTS for row in PARTS[name](plan))
    except MeasurementError as error:
        raise click.ClickException(str(error)) from None


bench(prog_name="python -m tools.bench")
