"""Works out the generated part of each built-in profile, and the manual's table of errors."""

import json
import re
import tomllib
from pathlib import Path

from pyengine.base.timing import DRAW
from pyengine.devtools.profiling.calibrating.host_profile import cost_line, spreads
from pyengine.devtools.profiling.estimate.work import KINDS

from . import published

ROOT = Path(__file__).parents[2]
MEASURED = Path(__file__).with_name("measured.json")
PROFILES = ROOT / "platforms" / "profiles"
MARK = "# The rest is written by `make costs`: see docs/cost-model.md.\n"

CYCLES = 1.9  # an instruction: the best that is published for floating-point game code on a 3DS
HANDHELD_HZ, PS1_HZ, ARM_LINUX_HZ = 268_111_856, 33_868_800, 1_400_000_000
ARM_LINUX_DRAWING_GAIN = 2.5  # assumed, for four cores; two gain 1.8

_FITTED = [
    "frame",
    "sprite",
    "draw",
    "lit_draw",
    "texture_change",
    "material_change",
    "gpu_draw",
    "vertex",
    "triangle",
    "screen",
    "block",
    "pixel",
    "uncached_pixel",
    "blended_pixel",
    "spilled_pixel",
]

Costs = dict[str, tuple[float, str]]  # with the basis


def _by_hand(profile: str) -> str:
    return (PROFILES / f"{profile}.toml").read_text().partition(MARK)[0]


def _assumed(profile: str) -> Costs:
    table = tomllib.loads(_by_hand(profile))["costs"]
    return {name: (cost["value"], "assumed") for name, cost in table.items() if name in KINDS}


def _counted(target: str, hertz: float, *, draws: bool = False) -> Costs:
    """A console's GPU does the drawing, but for the raycaster's."""
    costs = {}
    for name, count in json.loads(MEASURED.read_text())[target]["instructions"].items():
        if KINDS[name].timer != DRAW or draws or name == "raycast_pixel":
            gain = ARM_LINUX_DRAWING_GAIN if draws and KINDS[name].payer == "gpu" else 1
            costs[name] = count * CYCLES * 1e9 / hertz / gain, "counted"
    return costs


def _held() -> dict[str, float]:
    known = _counted("linux-armv7l", HANDHELD_HZ) | _assumed("handheld")
    return {name: known.get(name, (0,))[0] for name in KINDS if name not in _FITTED}


def _lines(profile: str, costs: Costs) -> list[str]:
    return [cost_line(name, *costs[name]) for name in KINDS if name in costs and name not in _assumed(profile)]


def _with_memory(text: str) -> str:
    sizes = json.loads(MEASURED.read_text())["linux-armv7l"]["bytes"]
    text = re.sub(r"(?<=runtime_reserve = )\S+", f"{sum(sizes.pop('runtime').values()):_}", text)
    libraries = (f"{name} = {{ code = {size['code']:_}, data = {size['data']:_} }}" for name, size in sizes.items())
    return "\n".join([text, "[memory.libraries]", *libraries, ""])


def texts() -> dict[Path, str]:
    """Of the files, as they should be."""
    fitted, unseen = published.fit(_held()), published.unseen_ratios(_held())
    handheld = _counted("linux-armv7l", HANDHELD_HZ) | {name: (value, "fitted") for name, value in fitted.items()}
    faster = {
        name: (value / published.NEW_MODEL_SPEED, basis)
        for name, (value, basis) in (handheld | _assumed("handheld")).items()
        if KINDS[name].payer != "gpu"
    }
    range_of_errors = [f"work_spread = {spreads(unseen)[0]}", f"slow_spread = {1 / min(unseen):.2f}"]
    arm = _counted("linux-aarch64", ARM_LINUX_HZ, draws=True)
    generated = {
        "handheld": [*_lines("handheld", handheld), *range_of_errors],
        "handheld-new": _lines("handheld-new", faster),
        "ps1": _lines("ps1", _counted("linux-armv7l", PS1_HZ)),
        "arm-linux": _lines("arm-linux", _counted("linux-aarch64", ARM_LINUX_HZ)),
        "arm-linux-software": _lines("arm-linux-software", {n: c for n, c in arm.items() if KINDS[n].timer == DRAW}),
    }
    files = {
        PROFILES / f"{name}.toml": _by_hand(name) + MARK + "\n".join(rest) + "\n" for name, rest in generated.items()
    }
    files[PROFILES / "handheld.toml"] = _with_memory(files[PROFILES / "handheld.toml"])
    manual = ROOT / "docs" / "cost-model.md"
    before, _, table = manual.read_text().partition("| Timings |")
    return files | {manual: before + _error_table(unseen) + "\n\n" + table.partition("\n\n")[2]}


def _error_table(ratios: list[float]) -> str:
    groups: dict[str, list[float]] = {}
    for each, ratio in zip(published.TIMINGS, ratios, strict=True):
        kind = "Whole games" if each.scene.startswith("A game") else "Test scenes"
        groups.setdefault(f"{kind}, {'GPU' if each.timed == 'gpu' else 'CPU'}", []).append(ratio)
    lines = ["| Timings | Count | Within 1.25x | Within 2x | Estimate over timing |", "|---|--:|--:|--:|---|"]
    for name, group in (*sorted(groups.items()), ("All", ratios)):
        near, fair = (sum(1 / bound <= ratio <= bound for ratio in group) for bound in (1.25, 2))
        lines.append(f"| {name} | {len(group)} | {near} | {fair} | {min(group):.2f} to {max(group):.2f} |")
    return "\n".join(lines)
