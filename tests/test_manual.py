"""Runs every block fenced as `python` in today's manual, and in each released one (released/VERSION/PAGE/N.py).

The blocks of a page run in order and share their names. Each has a new handheld game, with Bullet on the page about
physics, which then plays a second on its autopilot. A block may take these for granted:

- `pe`, `Path`, `dataclass`, and `Kind`, a dataclass of `model`, `sound` and `boost`.
- Unless it says `game: pe.Game`: `game`, `track`, `race`, the meshes `model` and `hat`, and the game objects `car`,
  `coin` and `mine`. They are made anew for each block, so use no object that an earlier block spawned.
- In its folder: `data/` (the starter's), `circuit.svg` (with objects labelled "coin"), `car.obj`, `fox.glb` and
  `car.glb` (nodes "Head" and "wheel_left", clips "Walk" and "Run"), `engine.wav`, `theme.ogg`, `title.ttf`,
  `small.fnt` and `digits.png`.

A block's `setup(game)` or `build(game, track, model, model)` is called; a `setup` that spawns must show something.
Nothing under `if __name__ == "__main__":` runs. A block with a `def test_` is run by pytest, beside a `park.py` that
has a `setup`. The blocks of first-game.md make up one game. Those of porting.md are run by platforms/test_porting.py.
"""

import re
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from textwrap import dedent

import pytest
from gltf_builder import Gltf
from helpers import ROOT, picture
from PIL import ImageFont

import pyengine as pe

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
RELEASED = sorted(page for page in (ROOT / "tests/released").glob("*/*") if page.is_dir())
STARTER, RACER = (ROOT / "pyengine/examples" / name / "data" for name in ("starter", "racer"))


def blocks(page):
    if page.is_dir():
        return [file.read_text() for file in sorted(page.glob("*.py"), key=lambda file: int(file.stem))]
    return [dedent(code) for code in re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL)]


def programs(page):
    return [code for code in blocks(page) if "def test_" not in code]


def example_tests(page):
    return [code for code in blocks(page) if "def test_" in code]


def each_page(wanted):
    pages = [page for page in PAGES + RELEASED if wanted(page)]
    assert {page in RELEASED for page in pages} == {True, False}, "a manual has no such page"
    return pytest.mark.parametrize("page", pages, ids=lambda page: f"{page.parent.name}/{page.stem}")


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


@each_page(lambda page: programs(page) and page.stem != "porting")
def test_the_code_of_each_page_runs(readers_folder, new_game, page):
    names = {"__name__": "manual", "__file__": str(readers_folder / "game.py")}
    names |= {"pe": pe, "Path": Path, "dataclass": dataclass, "Kind": Kind}
    for code in programs(page):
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
        shown = picture(game)
        if "def setup(" in code and "spawn" in code:
            assert (shown != shown[0, 0]).any(), f"this shows nothing:\n{code}"


@each_page(lambda page: page.stem == "first-game")
def test_the_first_game_can_be_won_and_played_again(new_game, page):
    names, game = {}, new_game("handheld", seed=1)
    exec("\n".join(programs(page)), names)
    names["setup"](game)
    game.autopilot = True
    game.step(2400, draw=False)
    assert game.paused
    game.input.press(pe.Key.A)
    game.step(2, draw=False)
    assert not game.paused
    assert game.memory.fits


@each_page(example_tests)
def test_the_tests_that_it_shows_pass_for_a_game_that_fits(tmp_path, page):
    shutil.copy(ROOT / "pyengine/examples/cube.py", tmp_path / "park.py")
    (tmp_path / "test_park.py").write_text("\n".join(example_tests(page)))
    run = subprocess.run([sys.executable, "-m", "pytest", "--pyengine-update"], cwd=tmp_path, capture_output=True)
    assert run.returncode == 0, run.stdout.decode()
    pictures = re.findall(r'assert_matches\(\w+, "(\w+)"', "".join(example_tests(page)))
    assert {file.stem for file in tmp_path.glob("screenshots/*.png")} == set(pictures)


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert links
    assert [link for page, link in links if not (page.parent / link).exists()] == []
