"""Plays a project with and without baked assets."""

import contextlib
import runpy

from helpers import ROOT

import pyengine as pe
from pyengine.assets.pack import using
from pyengine.assets.pack_file import Bake

SAMPLE = ROOT / "tests" / "formats" / "baked"


def outcome(project, bake=None, platform="handheld"):
    """The state, the picture and the memory after a few ticks."""
    with using(bake), contextlib.chdir(project), pe.Game(platform, headless=True) as game:
        runpy.run_path("game.py")["setup"](game)
        game.step(20, draw=False)
        return game.state_hash(), game.screenshot().tobytes(), [(each.name, each.bytes) for each in game.memory.assets]


def baked(project, path, platform="handheld"):
    outcome(project, bake := Bake(), platform)
    path.write_bytes(bake.to_bytes())
    return Bake.load(path)
