"""Runs a sample of each sweep in a process of its own. With PYENGINE_EXAMPLES=1000 they run in full.

The commit decides which slice of the public calls is tried, and PYENGINE_SLICE picks another.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import sweep_slice
from hypothesis import settings

import pyengine as pe

IN_FULL = settings().max_examples >= 1000
WITH_BODIES = r"Body|Chassis|Physics|RigidBody|Game\.spawn$|(GameObject|Vehicle)\.(position|scale|parent)="


def run(folder, program, *arguments):
    paths = os.pathsep.join(str(Path(module).parents[1]) for module in (pe.__file__, __file__))
    command = [sys.executable, "-m", f"hostile.{program}", *map(str, arguments)]
    environment = os.environ | {"PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"}
    result = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, errors="replace")
    last = ((folder / "trail.txt").read_text() if program == "sweep" else result.stdout).splitlines()[-1:]
    assert result.returncode == 0, f"{shlex.join(command[1:])} ended at {last}\n{result.stderr[-8000:]}"
    assert last, "it tried nothing"


def sweep(folder, options, pattern, stride):
    run(folder, "sweep", json.dumps(options), pattern, 1 if IN_FULL else stride, sweep_slice() % stride)


def test_every_public_call_is_right_or_refused(tmp_path):
    sweep(tmp_path, {}, "", 13)


@pytest.mark.parametrize("physics", ["bullet", "box2d"])
def test_and_with_a_physics_engine(tmp_path, physics):
    sweep(tmp_path, {"physics": physics}, WITH_BODIES, 41)


def test_absurd_games_go_on(tmp_path):
    run(tmp_path, "storm", 0, 2000 if IN_FULL else 24)


def test_absurd_games_go_on_in_opengl(tmp_path, gl):
    run(tmp_path, "storm", 0, 200 if IN_FULL else 1, "gl")


def test_the_compiled_modules_survive_any_call(tmp_path):
    run(tmp_path, "core_sweep", 200 if IN_FULL else 8)
