"""The software renderer's strips: any number of threads draws and counts the same."""

import os
import subprocess
import sys

import numpy as np
import pytest
from helpers import busy_scene, flat, picture, seeds, small_game
from hypothesis import given, settings
from hypothesis import strategies as st

import pyengine as pe


def raycast_scene(game, rng):
    cells = np.pad((rng.random((9, 9)) < 0.2).astype(np.uint8), 1, constant_values=1)
    cells[5, 5] = 0
    game.spawn(pe.GridMap(cells))
    game.spawn(pe.Mesh.cube(), position=(5.5, 0.5, 4.5), scale=0.3)
    game.camera.position, game.camera.yaw = (5.5, 0.5, 5.5), rng.uniform(-60, 60)


def wireframe_scene(game, rng):
    busy_scene(game, rng)
    game.debug.view = "wireframe"


def rasteriser(game):
    return game._runtime.display.renderer._rasteriser


@pytest.mark.parametrize(
    ("build", "options"),
    [
        (busy_scene, {}),
        (busy_scene, {"transform": "fixed"}),
        (busy_scene, {"platform": "ps1", "budget": "warn"}),
        (raycast_scene, {}),
        (wireframe_scene, {}),
    ],
)
@given(seed=seeds, threads=st.integers(2, 9))
@settings(max_examples=3)
def test_any_number_of_threads_draws_and_counts_the_same(kernels, monkeypatch, build, options, seed, threads):
    results = []
    for count in (1, threads):
        monkeypatch.setenv("PYENGINE_THREADS", str(count))
        with small_game(None if "platform" in options else (150, 77), **options) as game:
            build(game, np.random.default_rng(seed))
            game.step()
            game.camera.yaw += 20
            results.append((picture(game).tobytes(), game.stats.pixels, [each[1:] for each in game.stats.by_object()]))
            assert rasteriser(game).strips_used == count
    assert results[0] == results[1]


@pytest.mark.parametrize("build", [busy_scene, raycast_scene])
def test_slices_and_moving_borders_change_nothing(kernels, monkeypatch, build):
    """A first frame is one slice, between even borders; later ones go by the frames before."""
    for threads in "13":
        monkeypatch.setenv("PYENGINE_THREADS", threads)
        with small_game((801, 451)) as game:
            build(game, np.random.default_rng(3))
            game.spawn(pe.Mesh.cube(), position=(0, -3, -5), scale=(40, 1, 40), parent=game.camera)
            first = picture(game).tobytes(), game.stats.pixels
            for _ in range(40):
                assert (picture(game).tobytes(), game.stats.pixels) == first


def test_left_to_itself_it_splits_only_a_heavy_picture(monkeypatch):
    monkeypatch.delenv("PYENGINE_THREADS", raising=False)
    monkeypatch.setattr(os, "sched_getaffinity", lambda process: {0, 1, 2}, raising=False)
    with small_game((400, 240)) as game:
        cube = game.spawn(pe.Mesh.cube(), position=(0, 0, -9), material=flat("red"))
        game.step(2)
        assert rasteriser(game).strips_used == 1
        cube.z = -1
        game.step(2)
        assert rasteriser(game).strips_used == 3


@pytest.mark.parametrize("count", ["0", "17", "two", "-1"])
def test_a_wrong_number_of_threads_is_named(monkeypatch, count):
    monkeypatch.setenv("PYENGINE_THREADS", count)
    with pytest.raises(pe.BadValueError, match="PYENGINE_THREADS"):
        small_game()


FORKING = """
import os, pyengine as pe
def threads(): return len(os.listdir("/proc/self/task"))
game = pe.Game(headless=True, renderer="software", size=(96, 64))
game.spawn(pe.Mesh.cube(), position=(0, 0, -2))
before = threads()
game.step()
picture = game.screenshot().tobytes()
assert threads() == before + 2
child = os.fork()
same = game.screenshot().tobytes() == picture
game.close()
if not child:
    os._exit(not same)
assert os.waitpid(child, 0)[1] == 0
while threads() > before:
    pass
"""

if sys.platform == "linux":

    def test_a_forked_game_still_draws_and_closing_ends_the_threads():
        environment = os.environ | {"PYENGINE_THREADS": "3", "OPENBLAS_NUM_THREADS": "1"}
        subprocess.run([sys.executable, "-c", FORKING], env=environment, check=True, timeout=120)
