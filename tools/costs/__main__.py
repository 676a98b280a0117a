"""`python -m tools.costs`."""

import json

import click

from . import counting, profiles


@click.command()
@click.option("--refit", is_flag=True, help="Keep the last counts, and only fit again.")
def costs(refit: bool) -> None:
    """Measures the engine on ARM under qemu, fits the handheld's costs, and writes the built-in profiles."""
    if not refit:
        measured = {name: counting.measure(name) for name in counting.KERNELS}
        profiles.MEASURED.write_text(json.dumps(measured, indent=1) + "\n")
    for path, text in profiles.texts().items():
        path.write_text(text)


costs(prog_name="python -m tools.costs")
