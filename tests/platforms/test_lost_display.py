"""The X server goes, or drops the game."""

import pytest
from helpers import wait_for

from pyengine.runtime.recording import Recording

GAME = """
import pathlib, pyengine as pe

def setup(game):
    game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
    game.on_close(lambda: print("closed", game.screenshot().size))
    game.after(0.05, pathlib.Path("playing").touch)
"""


@pytest.mark.parametrize(
    ("window", "renderer", "loss"),
    [
        ("pyglet", "gl", "kill"),
        ("pyglet", "software", "drop"),
        ("sdl", "software", "kill"),
        ("sdl", "software", "drop"),
    ],
)
def test_the_game_closes_as_usual(play, own_server, request, tmp_path, window, renderer, loss):
    request.getfixturevalue("gl" if window == "pyglet" else "sdl")
    display, xvfb = own_server
    (tmp_path / "game.py").write_text(GAME)
    options = "--renderer", renderer, "--record", "run.json"
    with play("run", "game.py", *options, DISPLAY=display, PYENGINE_WINDOW=window) as player:
        wait_for((tmp_path / "playing").exists, "the game")
        if loss == "kill":
            xvfb.terminate()
        else:
            player.do("windowkill", player.window)
    assert (tmp_path / "log").read_text().strip() == "closed (400, 240)"
    recording = Recording.load(tmp_path / "run.json")
    assert recording.ticks >= 3 and recording.state_hash
