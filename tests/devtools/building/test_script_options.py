"""A build plays the game with the options that its script gives."""

from pyengine.devtools.building.project import Project
from pyengine.devtools.cli.baking import bake_project

GAME = """
import pyengine as pe

def setup(game):
    print(game.platform, game.size, round(1 / game.dt))

if __name__ == "__main__":
    pe.run(setup, platform="handheld", size=(64, 48), tick_rate=20)
"""


def test_the_platform_is_the_scripts_unless_given(tmp_path, capsys):
    (tmp_path / "game.py").write_text(GAME)
    project = Project.read(tmp_path, tmp_path / "dist")
    assert [bake_project(project, given, 1, [])[1] for given in (None, "ps1")] == ["handheld", "ps1"]
    assert capsys.readouterr().out.splitlines() == ["handheld (64, 48) 20", "ps1 (320, 240) 20"]
