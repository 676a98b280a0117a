"""Whole processes: the racer, built and not, and the smallest games."""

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
_SMALL_SCRIPT = """
import pyengine as pe
game = pe.Game("handheld", headless=True)
game.spawn(pe.Mesh.cube(), position=(0, 0, -4))
game.emit(rate=60, position=(0, 0, -4))
game.hud.text("Hello")
game.step(60)
"""
_BUILD_RACER = """
import compileall, sys
from pathlib import Path
from pyengine.devtools.building.needs.rehearsal import unpack
from pyengine.devtools.building.project import Project
from pyengine.devtools.cli.preparing import prepare_game

folder = Path(sys.argv[1])
game = prepare_game(Project.read(folder / "racer", folder / "dist"), "handheld", None, ())
compileall.compile_dir(folder / unpack(game.project.wheel_files(game.platform, game.baked.data), folder), quiet=1)
"""
# Linux hands a process's peak down to its children, so the one that is measured is started by a small one.
_REPORT_PEAK = """
import resource, subprocess, sys
subprocess.run(sys.argv[1:], check=True)
print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss * (1 if sys.platform == "darwin" else 1024))
"""


def run(*command: object) -> str:
    """With Python's cache of bytecode on, as an installed package has it."""
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    with TemporaryDirectory() as folder:
        done = subprocess.run(list(map(str, command)), cwd=folder, env=environment, capture_output=True, text=True)
    if done.returncode:
        raise MeasurementError(f"{command} failed with status {done.returncode}:\n{done.stderr.strip()}")
    return done.stdout


def _timed(*arguments: object) -> Figures:
    started = perf_counter()
    run(sys.executable, *arguments)
    return {"time": perf_counter() - started}


def _peak(*command: object) -> str:
    return mebibytes(int(run(sys.executable, "-S", "-c", _REPORT_PEAK, *command).split()[-1]))


def _against_numpy(what: str, plan: Plan, *arguments: object) -> Row:
    jobs = partial(_timed, *arguments), partial(_timed, "-c", "import numpy")
    ours, numpy = (each["time"] for each in in_turns(jobs, plan.rounds * _STARTS_A_ROUND))
    return Row(what, milliseconds(ours), "import numpy", milliseconds(numpy), f"{ours / numpy:.2f}x the time")


def start(plan: Plan) -> Iterator[Row]:
    yield _against_numpy("a process that draws one cube", plan, "-c", _ONE_CUBE)


def lightness(plan: Plan) -> Iterator[Row]:
    """What a player's machine pays. The racer is built for `handheld`, and laid out as pip would install it."""
    yield from start(plan)
    yield Row("a small script's peak RSS", _peak(sys.executable, "-c", _SMALL_SCRIPT))
    with TemporaryDirectory() as folder:
        run(_PYENGINE, "new", Path(folder, "racer"), "--from", "racer")
        run(sys.executable, "-c", _BUILD_RACER, folder)
        play = "-c", f"import sys; sys.path[0] = {folder!r}; import racer_game.__main__ as it; it.main()", "--headless"
        yield _against_numpy("the built racer's first frame", plan, *play, "--frames", 1)
        whole_race = _peak(sys.executable, *play, "--frames", _WHOLE_RACE)
        yield Row(f"the built racer's peak RSS, over {_WHOLE_RACE:,} ticks", whole_race)


def _racer_frame(renderer: str, seed: int) -> dict[str, float]:
    with TemporaryDirectory() as folder:
        report = Path(folder, "report.json")
        run(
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
    short, whole = _peak(*demo), _peak(*demo, "--frames", _WHOLE_RACE)
    yield Row("the racer's peak RSS, headless", short, f"over {_WHOLE_RACE:,} ticks", whole)
