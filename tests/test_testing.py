"""The pytest plugin, in a user's test suite."""

import os
import re
import subprocess
import sys

from PIL import Image

SUITE = """
import os, pytest, pyengine as pe
from pyengine.testing import assert_fits

pytestmark = pytest.mark.pyengine(seed=7)

def test_default(headless_game):
    assert (headless_game.platform, headless_game.size) == ("handheld", (400, 240))

@pytest.mark.pyengine("desktop", size=(32, 16))
def test_marker(headless_game):
    import random
    assert (headless_game.platform, headless_game.size) == ("desktop", (32, 16))
    assert headless_game.random.random() == random.Random(7).random()

def test_memory(headless_game):
    for name in ("sparks", "smoke"):
        headless_game.emit(capacity=500_000, name=name)
    assert_fits(headless_game)

def test_held(headless_game):
    cells = bytearray(40 << 20)
    assert_fits(headless_game)

def test_passing(headless_game):
    headless_game.after(0, lambda: bytes(40 << 20)[0])
    headless_game.step(3)
    assert_fits(headless_game)

def test_leak(headless_game):
    kept = []
    headless_game.on_update(lambda dt: kept.append(bytes(2000)))
    headless_game.step(200, draw=False)
    assert_fits(headless_game)

def test_unwatched():
    cells = bytearray(40 << 20)
    with pe.Game("handheld", headless=True) as game:
        assert_fits(game)

@pytest.mark.parametrize("most", [11, 12])
def test_triangles(headless_game, most):
    headless_game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
    headless_game.step()
    assert_fits(headless_game, triangles=most, draw_calls=1)

@pytest.mark.parametrize("fps", [0.1, 5000])
def test_speed(headless_game, fps):
    assert_fits(headless_game, min_fps=fps)

@pytest.mark.parametrize("share", [0, 0.01])
def test_picture(headless_game, screenshots, share):
    headless_game.hud.sprite(None, size=(int(os.environ["WIDTH"]), 10))
    screenshots.assert_matches(headless_game, "panel", share=share)
"""


def run_suite(folder, *arguments, width=10):
    (folder / "test_mine.py").write_text(SUITE)
    environment = os.environ | {"WIDTH": str(width), "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
    options = ["-p", "pyengine.testing", "-v", "--strict-markers", f"--basetemp={folder / 'scratch'}"]
    done = subprocess.run(
        [sys.executable, "-m", "pytest", *options, *arguments],
        cwd=folder,
        env=environment,
        capture_output=True,
        text=True,
    )
    failed = {line.split("::")[1].split()[0] for line in done.stdout.splitlines() if line.startswith("FAILED")}
    return failed, done.stdout


def test_a_users_suite(tmp_path):
    failed, output = run_suite(tmp_path)
    too_large = {"test_memory", "test_held", "test_passing", "test_leak", "test_unwatched"}
    assert (len(re.findall(r"E +heap needs 5", output)), "runs out after" in output) == (3, True)
    assert failed == {*too_large, "test_speed[5000]", "test_triangles[11]", "test_picture[0]", "test_picture[0.01]"}
    for words in ("'sparks billboards' needs", "'smoke billboards' needs", "had 12 triangles", "panel.png yet"):
        assert words in output

    assert "2 passed" in run_suite(tmp_path, "-k", "picture", "--pyengine-update")[1]
    assert Image.open(tmp_path / "screenshots/panel.png").getpixel((5, 5)) == (255, 255, 255)

    failed, output = run_suite(tmp_path, "-k", "picture", width=12)
    assert (failed, "20 pixels" in output) == ({"test_picture[0]"}, True)
    marked = Image.open(next(tmp_path.glob("scratch/*/panel-difference.png")))
    assert (20, (255, 0, 255)) in marked.getcolors()


def test_the_platform_comes_from_the_command_line(tmp_path):
    failed, output = run_suite(tmp_path, "-k", "default or marker", "--pyengine-platform", "desktop")
    assert (failed, "1 passed" in output) == ({"test_default"}, True)
