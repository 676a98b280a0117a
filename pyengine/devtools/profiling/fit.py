"""Fits the handheld's costs to measurements that 3DS developers have published. Run it to print the fit.

This is a fit, not a validation: the errors are on the very figures that the costs come from.
"""

from typing import NamedTuple

import numpy as np

from pyengine.device.costs import Costs
from pyengine.device.profile import load_profile

NEW_MODEL_SPEED = 113 / 37  # one CPU-bound job on both models (aidenator/Lighthouse-3DS)

# No source gives these, so they are assumed: a vertex for each triangle, each pixel covered twice, and a box
# for a "small draw".
_TOP, _LOWER, _BOX = 2 * 400 * 240, 2 * 320 * 240, 12


class Measurement(NamedTuple):
    source: str  # a repository on GitHub
    scene: str
    milliseconds: float
    counts: dict[str, float]  # how many times each of the profile's costs is paid


def _cpu(draws: int, speed: float = 1) -> dict[str, float]:
    return {"frame": 1 / speed, "draw": draws / speed}


def _gpu(draws: int, triangles: int, pixels: int, *, spilled: bool = False, blended: bool = False) -> dict[str, float]:
    return {
        "gpu_draw": draws, "vertex": triangles, "triangle": triangles,
        "pixel": pixels, "spilled_pixel": pixels * spilled, "blended_pixel": pixels * blended,
    }  # fmt: skip


MEASUREMENTS = (
    Measurement("doodlewind/pocket-maneuver", "CPU, 250 draws", 7.5, _cpu(250)),
    Measurement("doodlewind/pocket-maneuver", "CPU, 60 draws", 3.0, _cpu(60)),
    Measurement("doodlewind/pocket-requiem", "CPU, 241 draws", 6.7, _cpu(241)),
    Measurement("aidenator/Lighthouse-3DS", "New, CPU, 215 draws an eye", 7.4, _cpu(430, NEW_MODEL_SPEED)),
    Measurement("doodlewind/pocket-maneuver", "GPU, 52,619 triangles", 8.8, _gpu(60, 52_619, _TOP)),
    Measurement(
        "pocket-nexus/pocket-tokyo", "GPU, both screens, 40,000 triangles", 17.5,
        _gpu(276, 40_000, _TOP + _LOWER, spilled=True),
    ),
    Measurement("aidenator/Lighthouse-3DS", "GPU, stereo, textures in VRAM", 9.3, _gpu(430, 2600, 2 * _TOP)),
    Measurement(
        "aidenator/Lighthouse-3DS", "GPU, stereo, textures in linear", 14.0, _gpu(430, 2600, 2 * _TOP, spilled=True)
    ),
    Measurement("rafarvns/nnhge", "CPU + GPU, 256 small draws", 29.0, _cpu(256) | _gpu(256, 256 * _BOX, _TOP)),
    Measurement("devkitPro/citro2d", "GPU, 750 blended sprites", 16.7, _gpu(1, 1500, 750 * 1832, blended=True)),
)  # fmt: skip


def predicted_milliseconds(measurement: Measurement, costs: Costs) -> float:
    return float(sum(count * getattr(costs, name).value for name, count in measurement.counts.items())) / 1e6


def fit(costs: Costs) -> dict[str, float]:
    """The costs labelled as fitted, by least squares on relative error. The assumed ones are held as they are."""
    names = sorted({name for each in MEASUREMENTS for name in each.counts})
    counts = np.array(
        [[each.counts.get(name, 0) / (1e6 * each.milliseconds) for name in names] for each in MEASUREMENTS]
    )
    free = np.array([getattr(costs, name).basis == "fitted" for name in names])
    held = counts @ np.where(free, 0, [getattr(costs, name).value for name in names])
    values = np.linalg.lstsq(counts[:, free], 1 - held, rcond=None)[0]
    return dict(zip(np.array(names)[free].tolist(), values.tolist(), strict=True))


def error_table(costs: Costs) -> str:
    """In Markdown, as it stands in docs/cost-model.md."""
    lines = ["| Source | Scene | Published ms | Model ms | Error |", "|---|---|--:|--:|--:|"]
    for each in MEASUREMENTS:
        model = predicted_milliseconds(each, costs)
        error = model / each.milliseconds - 1
        lines.append(f"| {each.source} | {each.scene} | {each.milliseconds:.1f} | {model:.1f} | {error:+.0%} |")
    return "\n".join(lines)


if __name__ == "__main__":
    handheld = load_profile("handheld").costs
    assert handheld is not None
    print(*(f"{name} = {value:.3g}" for name, value in fit(handheld).items()), "", error_table(handheld), sep="\n")
