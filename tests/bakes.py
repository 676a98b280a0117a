"""Plays a project as it is, and from its pack with the replaced files deleted."""

import contextlib
import runpy
import shutil
from pathlib import Path

from helpers import ROOT

import pyengine as pe
from pyengine.assets.packing.pack import using
from pyengine.assets.packing.packed_project import Pack
from pyengine.devtools.building.needs.trial import watching
from pyengine.devtools.building.pack.baker import Baker

SAMPLE = ROOT / "tests" / "formats" / "baked"


def outcome(project, pack=None, platform="handheld"):
    """The state, the picture and the memory after a few ticks."""
    with using(pack), contextlib.chdir(project), pe.Game(platform, headless=True) as game:
        runpy.run_path(Path("game.py").resolve())["setup"](game)
        game.step(20, draw=False)
        return game.state_hash(), game.screenshot().tobytes(), [(each.name, each.bytes) for each in game.memory.assets]


def baked(project, platform=None):
    """With no platform, the game is not played."""
    baker = Baker(project)
    with watching() as trial:
        if platform:
            outcome(project, baker, platform)
    files = (file.relative_to(project) for file in project.rglob("*") if file.is_file())
    return baker.finish([file for file in files if "__pycache__" not in file.parts], trial.opened)


def installed(project, result, *, sources=False):
    """The folder beside the project that a player would have, and its pack. A folder that is left empty is gone."""
    folder = project.with_name(f"{project.name} built") / "project"
    folder.mkdir(parents=True)
    for file in project.rglob("*"):
        if file.is_file() and (sources or file.relative_to(project).as_posix() not in result.replaced):
            (copy := folder / file.relative_to(project)).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(file, copy)
    folder.with_name("assets.pack").write_bytes(result.data)
    return folder, Pack(folder.with_name("assets.pack"), folder)
