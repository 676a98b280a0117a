"""Plays a game as it is built, to bake what it loads and to see that it fits."""

import os
from collections.abc import Sequence
from functools import partial
from pathlib import Path

import click

from pyengine.assets.packing.pack import using
from pyengine.device.profile import built_in_profiles, load_profile
from pyengine.devtools.building.pack.baker import Baker
from pyengine.devtools.building.project import Project
from pyengine.devtools.cli.options import progress
from pyengine.devtools.profiling.measuring import measure
from pyengine.devtools.profiling.memory.watch import MemoryWatch
from pyengine.devtools.profiling.reports.report import build_report
from pyengine.errors import AssetError, BudgetError
from pyengine.game import runtime_of
from pyengine.player.script import Script
from pyengine.player.settings import Settings
from pyengine.player.status import as_bad_input
from pyengine.runtime.project_file import SCRIPT

_say = partial(click.echo, err=True)


def bake_project(
    project: Project, platform: str | None, frames: int | None, replays: Sequence[Path], usual: str = "desktop"
) -> tuple[Baker, str]:
    """On autopilot, and then through each replay. The verdict is that of `pyengine profile`.

    Also returns the platform, which is the script's own unless given.
    """
    baker, script = Baker(project.folder), Script(project.folder, installed_as=project.title)
    platform, replays = platform and _shipped_name(platform, project), [path.absolute() for path in replays]
    with using(baker), script.at_home(alone=True):
        for path in (None, *replays):
            with MemoryWatch() as watch:
                options = script.options()
                platform = platform or _shipped_name(os.fspath(options.get("platform") or usual), project)
                if path is None:
                    _say(f"Playing {project.title} on {platform}, to bake its assets")
                settings = Settings(platform, "software", None if path else frames, None, path).with_script(options)
                with settings.open(project.title, "warn") as game:
                    report = build_report(measure(game, script.setup, settings, watch, progress))
            if (replay := runtime_of(game).replay) is not None and replay.fault is not None:
                raise AssetError(settings.replay or SCRIPT, f"{replay.fault}. Record it again")
            if over := [each["text"] for each in report["memory"]["over"]]:
                where = "" if settings.replay is None else f", in {settings.replay.name}"
                advice = f"For what to cut, run in its folder: pyengine profile {SCRIPT} --platform {platform}"
                raise BudgetError("\n".join([f"the game does not fit {report['platform']}{where}.", *over, advice]))
            for note in report["notes"]:
                _say(f"Note: {note}")
    assert platform is not None
    return baker, platform


def _shipped_name(platform: str, project: Project) -> str:
    """A built-in profile's name, or a file's path within the project."""
    with as_bad_input():
        load_profile(platform)
    if platform in built_in_profiles():
        return platform
    for file in project.files:
        if (project.folder / file).samefile(platform):
            return file.as_posix()
    raise AssetError(platform, f"would not be shipped with the game; move it into {project.folder}")
