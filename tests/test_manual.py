"""Runs every block of Python in the manual. The blocks of a page share their names, and find the files they name."""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from gltf_builder import Gltf
from helpers import ROOT, picture
from PIL import ImageFont

import pyengine as pe

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
STARTER, RACER = (ROOT / "pyengine/examples" / name / "data" for name in ("starter", "racer"))
RUN_BY_OTHER_TESTS = {"fitting", "porting"}  # below, and in platforms/test_porting.py


def blocks(page):
    return re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)


@dataclass
class Kind:
    model: str
    sound: str
    boost: float


@pytest.fixture
def readers_folder(tmp_path, monkeypatch):
    shutil.copytree(STARTER, tmp_path / "data")
    (tmp_path / "data/meadow/world.toml").write_text("laps = 2")
    for source in ("common/car.obj", "common/engine.wav", "font/digits.png"):
        shutil.copy(STARTER / source, tmp_path)
    for colors in STARTER.glob("common/*.mtl"):
        shutil.copy(colors, tmp_path)
    shutil.copy(RACER / "meadow/music.ogg", tmp_path / "theme.ogg")
    (tmp_path / "circuit.svg").write_text((STARTER / "meadow/circuit.svg").read_text().replace('"gem"', '"coin"'))
    (tmp_path / "title.ttf").write_bytes(ImageFont.load_default(10).font_bytes)
    (tmp_path / "small.fnt").write_text(
        'common lineHeight=6 base=5\npage id=0 file="digits.png"\n'
        "char id=65 x=0 y=0 width=2 height=4 xoffset=0 yoffset=0 xadvance=4 page=0\n"
    )
    rigged = Gltf()
    for name in ("Head", "wheel_left"):
        node = rigged.add("nodes", name=name, mesh=rigged.mesh())
    for name in ("Walk", "Run"):
        rigged.clip(name, node, "translation", [0, 1], [(0, 0, 0), (1, 0, 0)])
    for name in ("fox.glb", "car.glb"):
        rigged.save(tmp_path / name)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def taken_for_granted(game):
    """What a fragment uses without making it."""
    track, cube = pe.Track.from_svg("circuit.svg"), pe.Mesh.cube()
    things = {name: game.spawn(cube) for name in ("car", "coin", "mine")}
    return things | {"game": game, "track": track, "race": pe.Race(game, track), "model": cube, "hat": cube}


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page) and page.stem not in RUN_BY_OTHER_TESTS], ids=lambda page: page.stem
)
def test_the_code_of_each_page_runs(readers_folder, new_game, page):
    names = {"__name__": "manual", "__file__": str(readers_folder / "game.py")}
    names |= {"pe": pe, "Path": Path, "dataclass": dataclass, "Kind": Kind}
    for code in blocks(page):
        game = new_game("handheld", physics="bullet" if page.stem == "physics" else None)
        if "game: pe.Game" not in code:
            names |= taken_for_granted(game)
        exec(code, names)
        if "def setup(" in code:
            names["setup"](game)
        elif "def build(" in code:
            names["build"](game, pe.Track.from_svg("circuit.svg"), *[pe.load_model("car.obj")] * 2)
        game.autopilot = True
        game.step(60, draw=False)
        assert picture(game).any() or game.input.hold or "def setup(" not in code


def test_the_first_game_can_be_won_and_played_again(new_game):
    names, game = {}, new_game("handheld", seed=1)
    exec("\n".join(blocks(ROOT / "docs/first-game.md")), names)
    names["setup"](game)
    game.autopilot = True
    game.step(2400, draw=False)
    assert game.paused
    game.input.press(pe.Key.A)
    game.step(2, draw=False)
    assert not game.paused
    assert game.memory.fits


def test_the_test_in_the_guide_to_fitting_passes_for_a_game_that_fits(tmp_path):
    shutil.copy(ROOT / "pyengine/examples/cube.py", tmp_path / "park.py")
    (tmp_path / "test_park.py").write_text("".join(blocks(ROOT / "docs/fitting.md")))
    run = subprocess.run([sys.executable, "-m", "pytest", "--pyengine-update"], cwd=tmp_path, capture_output=True)
    assert b"1 passed" in run.stdout
    assert (tmp_path / "screenshots/park.png").exists()


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
