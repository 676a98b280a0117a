"""Whole processes: the racer, and the smallest game."""

import json
import os
import subprocess
import sys
import sysconfig
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from .processes import Figures, MeasurementError, in_turns
from .table import Plan, Row, mebibytes, milliseconds

_PYENGINE = str(Path(sysconfig.get_path("scripts"), "pyengine"))
_WHOLE_RACE = 12_000  # ticks: the title, three laps, the results and the start of the next world
_STARTS_A_ROUND = 7

_ONE_CUBE = """
import pyengine as pe
game = pe.Game(headless=True, renderer="software")
game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
game.step()
"""
# Linux hands a process's peak down to its children, so the one that is measured is started by a small one.
_REPORT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def _run(*command: object) -> str:
    """With Python's cache of bytecode on, as an installed package has it."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    with TemporaryDirectory() as folder:
        done = subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise MeasurementError(f"{command} failed with status {done.returncode}:\n{done.stderr.strip()}")
    return done.stdout


def _timed(code: str) -> Figures:
    started = perf_counter()
    _run(sys.executable, "-c", code)
    return {"time": perf_counter() - started}


def start(plan: Plan) -> Iterator[Row]:
    jobs = [partial(_timed, code) for code in (_ONE_CUBE, "import numpy")]
    cube, numpy = (each["time"] for each in in_turns(jobs, plan.rounds * _STARTS_A_ROUND))
    ratio = f"{cube / numpy:.2f}x the time"
    yield Row("a process that draws one cube", milliseconds(cube), "import numpy", milliseconds(numpy), ratio)


def _racer_frame(renderer: str, seed: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        _run(
            _PYENGINE,
            "profile",
            "racer",
            "--platform",
            "handheld",
            "--renderer",
            renderer,
            "--seed",
            seed,
            "--json",
            report,
        )
        return json.loads(report.read_text())["host"]["frame_ms"]


def racer(plan: Plan) -> Iterator[Row]:
    for renderer in plan.renderers:
        (frame,) = in_turns([partial(_racer_frame, renderer, plan.seed)], plan.rounds)
        usual, worst = (milliseconds(frame[name] / 1000) for name in ("p50", "p99"))
        yield Row(f"the racer's frame, handheld, {renderer}", usual, "its 99th percentile", worst)
    demo = (_PYENGINE, "demo", "racer", "--platform", "handheld", "--headless")
    short, whole = (
        int(_run(sys.executable, "-S", "-c", _REPORT_PEAK, *demo, *frames).split()[-1])
        for frames in ((), ("--frames", _WHOLE_RACE))
    )
    yield Row("the racer's peak RSS, headless", mebibytes(short), f"over {_WHOLE_RACE:,} ticks", mebibytes(whole))
