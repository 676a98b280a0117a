"""What several test modules use."""

import json
import os
import shutil
import subprocess
import sys
import time
import zlib
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import pyengine as pe

ROOT = Path(__file__).resolve().parents[1]
SHARED_DATA = ROOT.parent / "shared" / "data"
PYENGINE = [sys.executable, "-m", "pyengine"]

seeds = st.integers(0, 2**32 - 1)
reals = st.floats(-100, 100).map(lambda value: round(value, 6))
points2, points3 = st.tuples(reals, reals), st.tuples(reals, reals, reals)
directions = points3.filter(lambda point: np.linalg.norm(point) > 0.01)
angles = st.floats(-720, 720)


def expected(kind):
    """The right answers for the shared files; where they are missing, one case that will skip."""
    path = SHARED_DATA / "expected.json"
    return json.loads(path.read_text())[kind] if path.exists() else {"missing": {"track": True}}


def sweep_slice():
    """The same for every run at one commit, so that a failure can be repeated and yet each case gets its turn."""
    commit = shutil.which("git") and subprocess.run(["git", "rev-parse", "HEAD"], cwd=ROOT, capture_output=True).stdout
    return int(os.environ.get("PYENGINE_SLICE") or zlib.crc32(commit or b"") % 10_000)


def small_game(size=(96, 64), **options):
    return pe.Game(**{"headless": True, "renderer": "software", "size": size} | options)


def picture(game):
    return np.asarray(game.screenshot()).astype(int)


def flat(color="white", **options):
    return pe.Material(color=color, lit=False, **options)


def pixel_plane(game, points, depth=1.0):
    """Where points, in pixels, lie in front of the default camera."""
    points = np.asarray(points, float)
    (width, height), depth = game.size, np.broadcast_to(depth, len(points))
    step = 2 * np.tan(np.radians(game.camera.fov / 2)) / height * depth
    return np.column_stack([(points[:, 0] - width / 2) * step, (height / 2 - points[:, 1]) * step, -depth])


def command(*arguments, cwd=None, **environment):
    """Runs `pyengine`. An environment variable that is None is removed."""
    env = {key: value for key, value in (os.environ | environment).items() if value is not None}
    return subprocess.run(
        [*PYENGINE, *map(str, arguments)], cwd=cwd, env=env, capture_output=True, text=True, timeout=120
    )


def wait_for(condition, what, seconds=40):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(0.05)
    return result


def busy_scene(game, rng):
    game.fog, game.background = pe.Fog("pink", 2, 20), "navy"
    game.camera.yaw, game.camera.far = rng.uniform(0, 360), 18
    for _ in range(40):
        pixels = rng.integers(0, 256, (*rng.integers(1, 40, 2), 4))
        texture = pe.Texture(pixels, filter=rng.choice(["nearest", "bilinear"]).item(), mipmaps=rng.random() < 0.5)
        material = pe.Material(
            color=rng.integers(100, 256, 4) if rng.random() < 0.5 else "white",
            texture=texture if rng.random() < 0.8 else None,
            blend=rng.choice(["opaque", "opaque", "opaque", "alpha", "add"]).item(),
            **{switch: rng.random() < 0.4 for switch in ("lit", "cutout", "two_sided", "fog")},
        )
        mesh = [pe.Mesh.cube(), pe.Mesh.sphere(20), pe.Mesh.plane(2, 9)][rng.integers(3)]
        thing = game.spawn(mesh, position=rng.uniform(-9, 9, 3), scale=rng.uniform(-8, 8, 3), material=material)
        thing.pitch = rng.uniform(0, 360)
    game.emit(rate=3000, speed=30, spin=90, texture=texture, gravity=(0, -9, 0), drag=1, drag_spread=1)
    game.hud.text("Wide", (-3.3, 2.6), scale=1.5)
    game.step(5, draw=False)


@contextmanager
def x_server(*options, size=(1400, 1100)):
    """Yields its name and its process."""
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        pytest.skip("needs Xvfb and xdotool")
    arguments = ["Xvfb", "-displayfd", "1", "-screen", "0", "{}x{}x24".format(*size), "-noreset", *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as xvfb:
        try:
            yield f":{xvfb.stdout.readline().strip()}", xvfb
        finally:
            xvfb.terminate()
