"""The SDL window on a real X server, and SDL's own virtual pads."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import PYENGINE, command, wait_for
from PIL import Image, ImageGrab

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
            json.dump([game.input.hold.name, touch and list(touch), "pyengine.platforms.sdl" in sys.modules], file)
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
        ({"PYENGINE_WINDOW": "sdl", "PYENGINE_GL": "legacy"}, ("--renderer", "gl"), "needs OpenGL 3.3 or GLES 3.0"),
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


@pytest.mark.parametrize("api", ["gles", "gl"])
def test_the_gl_renderer_draws_in_it(play, gl, tmp_path, api):
    (tmp_path / "game.py").write_text(GAME + "    print(game.renderer, flush=True)\n")
    with play("run", "game.py", "--renderer", "gl", PYENGINE_WINDOW="sdl", PYENGINE_GL=api) as player:
        wait_for((tmp_path / "state").exists, "a tick")
        screens = np.asarray(Image.open(tmp_path / "expected.png"), int)
        wait_for(lambda: np.array_equal(player.look(), screens.repeat(2, axis=0).repeat(2, axis=1)), "both screens")
        player.do("key", "Escape")
    assert "gl\n" in (tmp_path / "log").read_text()


FULL = """
import pyengine as pe

def setup(game):
    game.background = (250, 120, 10)
    open("size", "w").write(repr(tuple(game.size)))
"""


@pytest.mark.parametrize(
    ("window", "platform", "display", "size", "lit"),
    [
        ("sdl", "arm-linux", (640, 480), (640, 480), (0, 0, 640, 480)),
        ("sdl", "arm-linux", (720, 720), (640, 640), (0, 0, 720, 720)),
        ("sdl", "arm-linux", (1280, 720), (1280, 720), (0, 0, 1280, 720)),
        ("sdl", "arm-linux", (480, 320), (720, 480), (0, 0, 480, 320)),
        ("sdl", "ps1", (720, 720), (320, 240), (0, 90, 720, 630)),
        ("pyglet", "arm-linux", (1920, 1080), (960, 540), (0, 0, 1920, 1080)),
    ],
)
def test_full_screen_fills_the_display(display_of, gl, tmp_path, window, platform, display, size, lit):
    (tmp_path / "game.py").write_text(FULL)
    environment = os.environ | {"DISPLAY": (name := display_of(*display)), "PYENGINE_WINDOW": window}
    line = [*PYENGINE, "run", "game.py", "--fullscreen", "--platform", platform]
    with subprocess.Popen(line, cwd=tmp_path, env=environment) as game:
        try:
            wait_for(
                lambda: ImageGrab.grab(xdisplay=name).getchannel("R").point(lambda v: v > 200).getbbox() == lit, lit
            )
        finally:
            game.terminate()
    assert (tmp_path / "size").read_text() == repr(size)


def test_its_sound_is_the_mixers(tmp_path, server):
    """SDL's `disk` driver writes what it would have played."""
    (tmp_path / "game.py").write_text(
        "import pyengine as pe\ndef setup(game):\n    game.audio.play(pe.Sound([0.25] * 48000), loop=True)\n"
    )
    disk = {"SDL_AUDIODRIVER": "disk", "SDL_DISKAUDIOFILE": str(tmp_path / "heard")}
    done = command("run", "game.py", "--frames", 40, cwd=tmp_path, DISPLAY=server, PYENGINE_WINDOW="sdl", **disk)
    assert done.returncode == 0 and "silent" not in done.stderr, done.stderr
    heard = np.fromfile(tmp_path / "heard", np.float32)
    assert np.median(heard[heard != 0]) == pytest.approx(0.25, abs=1e-3)
