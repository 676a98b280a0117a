"""Times the suite on this machine, and writes its profile."""

from pathlib import Path
from typing import Literal

from pyengine.devtools.profiling.calibrating.host_costs import ROUNDS, fit_host, modelled, possible_trials, time_suite
from pyengine.devtools.profiling.calibrating.host_profile import PROFILE, profile_text
from pyengine.devtools.profiling.progress import Progress, unseen
from pyengine.game import Game, runtime_of
from pyengine.player.status import as_bad_input


def calibrate(
    output: Path, renderer: Literal["gl", "software"] | None, size: tuple[int, int], progress: Progress = unseen
) -> str:
    """Returns a sentence on how well the costs fit."""
    PROFILE.check(output)
    with as_bad_input(), Game(headless=True, renderer=renderer, size=size) as game:
        renderer = "gl" if runtime_of(game).display.renderer.name == "gl" else "software"
    trials = possible_trials(renderer)
    with progress("Calibrating", ROUNDS * len(trials)) as advance:
        readings = time_suite(trials, renderer, size, advance=advance)
    costs = fit_host(readings)
    ratios = [modelled(each, costs) / each.total for each in readings]
    PROFILE.write(output, profile_text(renderer, size, costs, ratios).encode())
    near = sum(1 / 1.3 <= ratio <= 1.3 for ratio in ratios)
    return f"Timed {len(ratios)} scenes with {renderer}; the fitted costs give {near} of them within 1.3x."
