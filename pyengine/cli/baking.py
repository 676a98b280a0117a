"""Plays a project for `pyengine build`: to bake what it loads, and to see that it fits."""

import contextlib
import sys
import warnings
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import click

from pyengine.assets.bake import using
from pyengine.assets.bake_file import Bake
from pyengine.assets.loading import load_model
from pyengine.assets.svg import read_drawing
from pyengine.building.project import SCRIPT, Project
from pyengine.cli.measuring import fresh_script, measure
from pyengine.cli.options import Settings
from pyengine.cli.project_options import ProjectOptions
from pyengine.errors import AssetError, BudgetError
from pyengine.profiling.report import build_report

_READERS = {".svg": read_drawing, ".obj": load_model}
_EXTRAS = {"bullet": "pyengine.physics.bullet", "box2d": "pyengine.physics.box2d", "assimp": "pyengine.assets.assimp"}


def bake_project(project: Project, platform: str, frames: int | None, replays: Sequence[Path]) -> Bake:
    """On autopilot, and then through each replay. The verdict is that of `pyengine profile`."""
    bake, setup = Bake(), fresh_script(project.folder / SCRIPT)
    options = ProjectOptions.read(project.folder)
    unattended = Settings(platform, renderer="software", frames=frames, seed=None, replay=None, project=options)
    plays = [unattended, *(replace(unattended, frames=None, replay=path.absolute()) for path in replays)]
    with using(bake), contextlib.chdir(project.folder):
        for settings in plays:
            with settings.open(project.title, "warn") as game:
                report = build_report(measure(game, setup, settings))
            if over := [each["text"] for each in report["memory"]["over"]]:
                where = "" if settings.replay is None else f", in {settings.replay.name}"
                advice = f"For what to cut, run in its folder: pyengine profile {SCRIPT} --platform {platform}"
                raise BudgetError("\n".join([f"the game does not fit {report['platform']}{where}.", *over, advice]))
            for note in report["notes"]:
                click.echo(f"Note: {note}", err=True)
        _bake_the_rest(project)
    return bake


def _bake_the_rest(project: Project) -> None:
    """For the levels that were not played. A file that cannot be read may be one that the game never loads."""
    for file in project.files:
        if read := _READERS.get(file.suffix.lower()):
            with contextlib.suppress(AssetError), warnings.catch_warnings(action="ignore"):
                read(project.folder / file)


def extras_in_use() -> set[str]:
    return {extra for extra, module in _EXTRAS.items() if module in sys.modules}
