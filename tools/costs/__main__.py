"""`python -m tools.costs`."""

import json

import click

from . import counting, profiles


@click.command()
@click.option("--refit", is_flag=True, help="Keep the last counts, and only fit again.")
@click.option("--racer", is_flag=True, help="Only print the instructions of a frame of the racer.")
def costs(refit: bool, racer: bool) -> None:
    """Measures the engine on ARM under qemu, fits the handheld's costs, and writes the built-in profiles."""
    if racer:
        for name in counting.KERNELS:
            with counting.guest(name, libraries=True) as ask:
                click.echo(f"{name}: {ask('racer_frames.py')}")
        return
    if not refit:
        measured = {name: counting.measure(name) for name in counting.KERNELS}
        profiles.MEASURED.write_text(json.dumps(measured, indent=1) + "\n")
    for path, text in profiles.texts().items():
        path.write_text(text)


costs(prog_name="python -m tools.costs")
