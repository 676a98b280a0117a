"""A built game plays as its source does, with none of the tools' libraries and no importer."""

import json
import subprocess
import sys

import pytest
from helpers import command
from PIL import Image

from pyengine.base.libraries import TOOLS
from pyengine.devtools.building.needs.rehearsal import IMPORTERS, unpack
from pyengine.devtools.building.pack.baker import Baker
from pyengine.devtools.building.project import Project

PREPARE = """
import json, sys
from pathlib import Path
from pyengine.devtools.building.needs.rehearsal import unpack
from pyengine.devtools.building.project import Project
from pyengine.devtools.cli.preparing import prepare_game

game = prepare_game(Project.read(Path("mine"), Path("dist")), "handheld", 1, ())
unpack(game.project.wheel_files(game.platform, game.baked.data), Path())
print(json.dumps({"libraries": [*game.reasons.values(), *game.extras], "replaced": [*game.baked.replaced]}))
"""
ABSENT = [*TOOLS, "miniaudio", "_miniaudio", IMPORTERS, "pyengine.devtools"]
PLAY = f"""
import sys

class Absent:
    def find_spec(name, *_):
        if name in {ABSENT}:
            raise ModuleNotFoundError(f"No module named {{name!r}}", name=name)

sys.meta_path.insert(0, Absent)
from mine_game.__main__ import main
main()
"""


def python(folder, *arguments):
    return subprocess.run([sys.executable, "-c", *arguments], cwd=folder, capture_output=True, text=True)


def play(folder, script, *options):
    (folder / "game.py").write_text(script)
    project = Project.read(folder, folder / "dist")
    files = project.wheel_files("ps1", Baker(folder).finish(project.files).data)
    unpack(files, folder.parent)
    return python(folder.parent, PLAY, *options)


@pytest.mark.parametrize("example", ["racer", "starter", "maze"])
def test_an_example_ends_in_the_same_state_and_picture(tmp_path, example):
    """The build sees only its first tick, so the race is a level that the trial never reached."""
    command("new", "mine", "--from", example, cwd=tmp_path)
    options = "--platform", "handheld", "--headless", "--frames", 240
    unbuilt = command("run", "mine", *options, "--record", "play.json", "--screenshot", "unbuilt.png", cwd=tmp_path)
    prepared = python(tmp_path, PREPARE)
    assert (unbuilt.returncode, prepared.returncode) == (0, 0), unbuilt.stderr + prepared.stderr
    needs = json.loads(prepared.stdout)
    assert needs["libraries"] == []
    for name in needs["replaced"]:
        (tmp_path / "mine_game" / "project" / name).unlink()

    built = python(tmp_path, PLAY, "--headless", "--replay", "play.json", "--screenshot", "built.png")
    assert (built.returncode, built.stderr) == (0, "") and "matches its recording" in built.stdout
    picture, expected = (Image.open(tmp_path / name) for name in ("built.png", "unbuilt.png"))
    assert picture.tobytes() == expected.tobytes() and len(picture.getcolors(10**6)) > 20


@pytest.mark.parametrize(
    ("line", "option", "status", "message"),
    [
        ("pass", "--help", 0, "Instead of ps1, which it was built for"),
        ("print(game.platform, game.stereo)", "--stereo=anaglyph", 0, "ps1 anaglyph"),
        ("pass", "--frames=0", 2, "--frames"),
        ("pass", "--platform=gameboy", 2, "unknown platform"),
        ("game.emit(capacity=10**6)", "--seed=-1", 1, "needs"),
        ("1 / 0", "--seed=1", 3, "ZeroDivisionError"),
        ("game.screenshot()", "--seed=1", 2, "needs the library pillow, which was not shipped"),
        ("pe.Mesh.cube().positions", "--seed=1", 2, "and build it again. [game.py:2]"),
    ],
)
def test_the_launchers_exit_status(tmp_path, line, option, status, message):
    (folder := tmp_path / "mine").mkdir()
    done = play(folder, f"import pyengine as pe\ndef setup(game): {line}", "--headless", "--frames=1", option)
    assert (done.returncode, "Traceback" in done.stderr) == (status, status == 3), done.stderr
    assert message in done.stdout + done.stderr
