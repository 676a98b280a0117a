"""What several test modules use."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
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
