import re

import pytest
from helpers import ROOT, picture

import pyengine as pe

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
GAMES = [
    pytest.param(code, id=f"{page.stem} {number}")
    for page in PAGES
    for number, code in enumerate(re.findall(r"```python\n(.*?)```", page.read_text(), re.DOTALL))
    if "import pyengine as pe" in code and "def setup(game" in code and not re.search(r'"[\w/]+\.\w{3,4}"', code)
]


@pytest.mark.parametrize("code", GAMES)
def test_each_whole_game_that_needs_no_file_runs(new_game, code):
    names, game = {"__name__": "manual"}, new_game("handheld")
    exec(code, names)
    names["setup"](game)
    game.autopilot = True
    game.step(60, draw=False)
    assert picture(game).any() or game.input.hold


def test_the_reference_has_every_public_name():
    words = set(re.findall(r"\w+", " ".join(re.findall(r"`([^`]+)`", (ROOT / "docs/reference.md").read_text()))))
    names = {*pe.__all__, *pe.math.__all__, *pe.math.fixed.__all__, *(name for name in dir(pe.Game) if name[0] != "_")}
    assert names - words == set()
    assert all(hasattr(pe, name) for name in pe.__all__)


def test_links_lead_somewhere():
    links = [(page, link) for page in PAGES for link in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())]
    assert [link for page, link in links if not (page.parent / link).exists()] == []
