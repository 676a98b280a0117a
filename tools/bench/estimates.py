"""The cost model on real hardware: calibrated on this machine, against games that the suite has not seen."""

import json
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import fmean, median
from tempfile import TemporaryDirectory

from pyengine.devtools.cli.examples import example_names, load_example
from pyengine.devtools.profiling.calibrating.host_costs import STALL
from pyengine.game import runtime_of
from pyengine.player.settings import Settings

from .processes import Figures, in_turns, job
from .programs import run
from .table import Plan, Row, milliseconds

_FRAMES = 600


def _played(name: str, profile: str) -> float:
    """The mean frame, without the autopilot and the frames that compile a shader."""
    with Settings(profile, None, None, None, None).open(name) as game:
        load_example(name)(game)
        times = []
        for _ in range(_FRAMES):
            game.step()
            times.append(sum(runtime_of(game).stopwatch.last_frames(1)[0]))
    longest = STALL * median(times)
    return fmean(each for each in times if each < longest)


def _round(renderer: str, size: tuple[int, int]) -> Figures:
    pyengine, figures = (sys.executable, "-m", "pyengine"), {}
    with TemporaryDirectory() as folder:
        profile, report = Path(folder, "here.toml"), Path(folder, "report.json")
        run(*pyengine, "calibrate", "-o", profile, "--renderer", renderer, "--size", "{}x{}".format(*size))
        for name in _names(renderer):
            run(*pyengine, "profile", name, "--platform", profile, "--frames", _FRAMES, "--json", report)
            figures[f"{name} estimate"] = 1 / json.loads(report.read_text())["estimate"]["fps"]
            figures[name] = job(_played, name, str(profile))()
    return figures


def _names(renderer: str) -> list[str]:
    return [name for name in example_names() if renderer == "software" or name != "artefacts"]


def estimates(plan: Plan) -> Iterator[Row]:
    for renderer in plan.renderers:
        (figures,) = in_turns([partial(_round, renderer, plan.size)], plan.rounds)
        for name in _names(renderer):
            estimate, time = figures[f"{name} estimate"], figures[name]
            what, ratio = f"{name}, {renderer}, estimated", f"{estimate / time:.2f}x the time"
            yield Row(what, milliseconds(estimate), "measured", milliseconds(time), ratio)
