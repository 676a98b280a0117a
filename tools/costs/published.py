"""Fits the handheld's costs to published.toml, and says how far the result is from each timing."""

import tomllib
from pathlib import Path
from typing import NamedTuple

from pyengine.devtools.profiling.calibrating.least_squares import Timing, fit_costs
from pyengine.devtools.profiling.estimate.work import KINDS, Work, times_paid

NEW_MODEL_SPEED = 113 / 37  # one CPU-bound job on both models (aidenator/Lighthouse-3DS)


class Published(NamedTuple):
    source: str
    scene: str
    timed: str
    ms: float
    work: dict[str, float]
    alone: bool = False
    new: bool = False

    @property
    def timing(self) -> Timing:
        paid = {}
        for name, count in times_paid(Work(**self.work)).items():
            kind = KINDS[name]
            side = "gpu" if kind.payer == "gpu" else "cpu"
            timed = self.timed in ("both", side, kind.stage) and kind.stage != "physics"  # no source ran any
            if count and timed and not (self.alone and kind.counted is None):
                paid[name] = count / (NEW_MODEL_SPEED if self.new and side == "cpu" else 1)
        return Timing(1e6 * self.ms, paid)

    def ratio(self, costs: dict[str, float]) -> float:
        """Of the model's time to the console's."""
        return self.timing.modelled(costs) / self.timing.time


TIMINGS = [Published(**each) for each in tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["timings"]]


def fit(held: dict[str, float], timings: list[Published] = TIMINGS) -> dict[str, float]:
    return fit_costs([each.timing for each in timings], held)


def unseen_ratios(held: dict[str, float]) -> list[float]:
    """Each timing's, by a fit to all the others."""
    return [each.ratio(held | fit(held, [other for other in TIMINGS if other is not each])) for each in TIMINGS]
