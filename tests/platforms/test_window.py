"""The real window, on an X server of the test's own, with real key presses."""

import json
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pytest
from helpers import command, wait_for, x_server
from PIL import ImageGrab
from pyengine.platforms.letterbox import fit
from pyengine.platforms.window.pads import PadEvents

import pyengine as pe

GOLD, GREEN = (255, 210, 63), (78, 224, 106)


@pytest.mark.parametrize("renderer", ["software", "gl"])
def test_driving_the_racer(play, gl, tmp_path, renderer):
    with play("demo", "--renderer", renderer, "--record", "race.json") as player:

        def speed():  # as the dashboard's white figures
            return (player.look()[360:410, 640:790].min(axis=2) > 240).sum()

        player.wait_to_see(GOLD, 44, 236)  # the first world has the focus
        player.do("key", "space")
        player.wait_to_see(GREEN, 640, 448)  # the health bar
        at_rest = speed()
        player.do("keydown", "space")
        wait_for(lambda: speed() > 1.5 * at_rest, "the car to leave")
        player.do("key", "Left", "keyup", "space", "mousemove", 400, 800, "click", 1)  # a touch pauses
        player.wait_to_see(GOLD, 264, 192)  # Resume
        still = player.look()[:480]
        assert np.array_equal(still, still[::2, ::2].repeat(2, axis=0).repeat(2, axis=1))
        player.do("key", "Up")
        player.wait_to_see(GOLD, 264, 330)  # Quit
        player.do("key", "space")
    pressed = np.bitwise_or.reduce([row[2] for row in json.loads((tmp_path / "race.json").read_text())["changes"]])
    assert pressed == pe.Key.A | pe.Key.LEFT | pe.Key.UP | pe.Key.TOUCH
    replayed = command("demo", "--platform", "handheld", "--headless", "--replay", tmp_path / "race.json")
    assert "matches its recording" in replayed.stdout


def test_watching_in_a_window_on_an_old_driver(play, gl, tmp_path):
    script = tmp_path / "game.py"
    script.write_text("def setup(game):\n    game.background = 'lime'")
    with play("run", "game.py", "--watch", MESA_GL_VERSION_OVERRIDE="2.1", MESA_GLES_VERSION_OVERRIDE="2.0") as player:
        player.wait_to_see((0, 255, 0), 1, 1)
        script.write_text("def setup(")
        player.wait_to_see((64, 16, 20), 1, 1)
        script.write_text("def setup(game):\n    game.background = 'blue'")
        player.wait_to_see((0, 0, 255), 1, 1)
        player.do("key", "F3")
        wait_for(lambda: (player.look() != (0, 0, 255)).any(), "the overlay")
        player.do("key", "Escape")


def test_the_screen_is_scaled_by_whole_numbers_where_it_fits():
    assert fit((400, 240), (1000, 700)) == (100, 110, 800, 480)
    assert fit((400, 240), (200, 200)) == (0, 40, 200, 120)


def test_a_pads_events(game):
    events = PadEvents(game._runtime.events)
    events.on_button_press(None, "a")
    events.on_dpad_motion(None, pe.Vec2(-1, 0))
    events.on_trigger_motion(None, "righttrigger", 0.9)
    events.on_stick_motion(None, "leftstick", pe.Vec2(1, 0.1))
    assert (game.input.hold, game.input.stick) == (pe.Key.A | pe.Key.LEFT | pe.Key.ZR | pe.Key.STICK_RIGHT, (1, 0))
    events.let_go()
    assert game.input.hold == 0


def test_two_pads_do_not_undo_each_other(game):
    events = PadEvents(game._runtime.events)
    for pad in ("first", "second"):
        events.on_button_press(pad, "a")
    events.on_stick_motion("first", "leftstick", pe.Vec2(-1, 0))
    events.on_stick_motion("second", "leftstick", pe.Vec2(0.05, 0))  # a worn stick at rest
    events.on_button_press("second", "b")
    assert (game.input.hold, game.input.stick) == (pe.Key.A | pe.Key.B | pe.Key.STICK_LEFT, (-1, 0))
    events.let_go("second")
    assert (game.input.hold, game.input.stick) == (pe.Key.A | pe.Key.STICK_LEFT, (-1, 0))
    events.on_button_release("first", "a")
    assert game.input.hold == pe.Key.STICK_LEFT


def cpu_seconds(process):
    return sum(map(int, Path(f"/proc/{process.pid}/stat").read_text().split()[13:15])) / os.sysconf("SC_CLK_TCK")


@pytest.fixture
def desktop():
    """A display with a window manager."""
    if not shutil.which("openbox"):
        pytest.skip("needs openbox")
    with x_server(size=(800, 960)) as (display, _):
        environment = os.environ | {"DISPLAY": display}
        with subprocess.Popen("openbox", env=environment, stderr=subprocess.DEVNULL) as manager:
            wait_for(lambda: not subprocess.call(["xdotool", "get_num_desktops"], env=environment), "the manager")
            yield display
            manager.kill()


@pytest.mark.parametrize("library", ["pyglet", "sdl"])
def test_full_screen_resizing_minimising_and_the_icon(desktop, gl, sdl, tmp_path, library):
    script = (
        "import pyengine as pe\n"
        "with pe.Game(size=(200, 240)) as game:\n"
        "    game.background, game.icon = 'lime', pe.Texture([[(1, 2, 3)]])\n"
        "    game.every(0.1, lambda: print(game.fullscreen, game.input.hold.value, flush=True))\n"
        "    game.run()"
    )
    log, environment = tmp_path / "log", os.environ | {"DISPLAY": desktop, "PYENGINE_WINDOW": library}

    def do(*words):
        return subprocess.run([*map(str, words)], env=environment, capture_output=True, text=True).stdout.strip()

    def shows(pixels, last_line):
        def green():
            return (np.asarray(ImageGrab.grab(xdisplay=desktop).convert("RGB")) == (0, 255, 0)).all(axis=2).sum()

        wait_for(lambda: green() == pixels and log.read_text().endswith(last_line), f"{pixels} pixels")
        time.sleep(0.7)

    with (
        log.open("w") as output,
        subprocess.Popen([sys.executable, "-c", script], env=environment, stdout=output) as game,
    ):
        try:
            shows(200 * 240, "False 0\n")
            for pixels, line in ((800 * 960, "True 0\n"), (200 * 240, "False 0\n")):
                do("xdotool", "key", "alt+Return")
                shows(pixels, line)
            window = do("xdotool", "getactivewindow")
            assert str(0xFF010203) in do("xprop", "-id", window, "-f", "_NET_WM_ICON", "32c", "_NET_WM_ICON")
            do("xdotool", "windowsize", window, 450, 500)
            shows(400 * 480, "False 0\n")
            do("xdotool", "windowminimize", window)
            shows(0, "False 0\n")
            before = log.read_text(), cpu_seconds(game)
            time.sleep(1)
            assert (log.read_text(), cpu_seconds(game)) == (before[0], pytest.approx(before[1], abs=0.05))
            do("xdotool", "windowactivate", window)
            wait_for(lambda: log.read_text() != before[0], "play to go on")
        finally:
            game.kill()


def test_a_desktop_window_smooths_edges_and_a_headless_game_does_not(server, gl):
    script = (
        "import pyengine as pe\n"
        "for headless in (False, True):\n"
        "    with pe.Game(size=(64, 64), headless=headless) as game:\n"
        "        game.spawn(pe.Mesh.quad(), position=(0, 0, -2), roll=20, material=pe.Material(lit=False))\n"
        "        print(len(game.screenshot().getcolors()))"
    )
    done = subprocess.run([sys.executable, "-c", script], env=os.environ | {"DISPLAY": server}, capture_output=True)
    smooth, plain = map(int, done.stdout.split())
    assert smooth > plain == 2
