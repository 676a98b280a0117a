"""The SDL window on a real X server, and SDL's own virtual pads."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import command, wait_for
from PIL import Image

pytestmark = pytest.mark.usefixtures("sdl")

GAME = """
import json, os, sys, pyengine as pe

def setup(game):
    game.background = (250, 120, 10)
    game.spawn(pe.Mesh.cube(), position=(0, 0, -3), yaw=30)
    game.lower.sprite(None, (0, 0), size=(100, 50), color=(10, 90, 200))
    game.screenshot("both").save("expected.png")

    @game.on_update
    def tell(dt):
        touch = game.input.touch
        with open("state.tmp", "w") as file:
            json.dump([game.input.hold.name, touch and list(touch), "pygame" in sys.modules], file)
        os.replace("state.tmp", "state")
"""


def test_with_no_opengl_it_opens_by_itself_and_is_played(play, server_without_gl, tmp_path):
    def wait_for_state(keys, touch=None):
        state = tmp_path / "state"
        wait_for(lambda: state.exists() and json.loads(state.read_text()) == [keys, touch, True], (keys, touch))

    (tmp_path / "game.py").write_text(GAME)
    with play("run", "game.py", DISPLAY=server_without_gl) as player:
        wait_for_state(None)
        screens = np.asarray(Image.open(tmp_path / "expected.png"), int)
        wait_for(lambda: np.array_equal(player.look(), screens.repeat(2, axis=0).repeat(2, axis=1)), "both screens")
        player.do("keydown", "Return", "keydown", "Left", "keydown", "c")
        wait_for_state("START|LEFT|X")
        player.do("keyup", "Return", "keyup", "Left", "keyup", "c", "mousemove", 100, 520, "mousedown", 1)
        wait_for_state("TOUCH", [10, 20])
        player.do("windowsize", player.window, 600, 600)
        wait_for(lambda: np.array_equal(player.look()[60:540, 100:500], screens), "the screens, centred")
        player.do("mousemove", 145, 307)
        wait_for_state("TOUCH", [5, 7])
        player.do("mouseup", 1, "windowsize", player.window, 200, 240)
        wait_for_state(None)
        player.wait_to_see((10, 90, 200), 30, 130)
        player.do("key", "Escape")


@pytest.mark.parametrize(
    ("variables", "options", "message"),
    [
        ({"DISPLAY": None, "SDL_VIDEODRIVER": "offscreen"}, (), "DISPLAY is not set), and SDL finds no screen"),
        ({"PYENGINE_WINDOW": "sdl", "SDL_VIDEODRIVER": "dummy"}, (), "only its 'dummy' driver"),
        ({"PYENGINE_WINDOW": "sdl"}, ("--renderer", "gl"), "shows only the software renderer"),
        ({"PYENGINE_WINDOW": "sdk"}, (), "choose from pyglet, sdl"),
    ],
)
def test_what_it_cannot_show_is_refused(server, tmp_path, variables, options, message):
    (tmp_path / "game.py").write_text("def setup(game): pass")
    done = command("run", "game.py", "--frames", 1, *options, cwd=tmp_path, **{"DISPLAY": server} | variables)
    assert (done.returncode, done.stdout, done.stderr.count("\n")) == (2, "", 1) and message in done.stderr


def test_pads_come_and_go(server):
    environment = os.environ | {"DISPLAY": server, "PYENGINE_WINDOW": "sdl"}
    script = Path(__file__).with_name("virtual_pads.py")
    done = subprocess.run([sys.executable, script], env=environment, capture_output=True, text=True, timeout=120)
    assert (done.stdout, done.returncode) == ("all seen\n", 0), done.stderr
