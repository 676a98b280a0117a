"""The cost model on real hardware: calibrated on this machine, against games that the suite has not seen."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from pyengine.devtools.cli.examples import example_names, load_example
from pyengine.player.settings import Settings

from .processes import Figures, in_turns, job
from .programs import run
from .table import Plan, Row, milliseconds

_FRAMES = 600


def _played(name: str, profile: str) -> Figures:
    with Settings(profile, None, None, None, None).open(name) as game:
        load_example(name)(game)
        game.step()
        started = perf_counter()
        for _ in range(_FRAMES):
            game.step()
        return {"time": (perf_counter() - started) / _FRAMES}


def estimates(plan: Plan) -> Iterator[Row]:
    pyengine, size = (sys.executable, "-m", "pyengine"), "{}x{}".format(*plan.size)
    for renderer in plan.renderers:
        with TemporaryDirectory() as folder:
            profile, report = Path(folder, "here.toml"), Path(folder, "report.json")
            run(*pyengine, "calibrate", "-o", profile, "--renderer", renderer, "--size", size)
            for name in example_names():
                run(*pyengine, "profile", name, "--platform", profile, "--frames", _FRAMES, "--json", report)
                estimate = 1 / json.loads(report.read_text())["estimate"]["fps"]
                time = in_turns([job(_played, name, str(profile))], plan.rounds)[0]["time"]
                what, ratio = f"{name}, {renderer}, estimated", f"{estimate / time:.2f}x the time"
                yield Row(what, milliseconds(estimate), "measured", milliseconds(time), ratio)
