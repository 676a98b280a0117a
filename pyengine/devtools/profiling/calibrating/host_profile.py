"""Writes the profile of a machine that has been timed."""

import os
import platform
from collections.abc import Mapping, Sequence

from pyengine.base.stamps import Output
from pyengine.device.profile import FORMAT
from pyengine.devtools.profiling.estimate.work import KINDS

PROFILE = Output("a calibrated profile", b"# Written by pyengine calibrate", lambda stamp: b"# %s\n" % stamp)

_OUTLYING = 10  # one timing in so many may fall outside the range, on each side
_LEAST_SPREAD = 1.1  # two runs differ by as much


def spreads(ratios: Sequence[float]) -> tuple[float, float]:
    """How much faster and how much slower the truth may be, from ratios of a model's time to the true one."""
    ordered, outlying = sorted(ratios), len(ratios) // _OUTLYING
    fast, slow = (round(min(max(each, _LEAST_SPREAD), 100), 2) for each in (ordered[~outlying], 1 / ordered[outlying]))
    return fast, slow


def cost_line(name: str, value: float, basis: str) -> str:
    rounded = float(f"{value:.3g}")
    return f'{name} = {{ value = {f"{rounded:_.0f}" if rounded >= 100 else rounded}, basis = "{basis}" }}'


def profile_text(renderer: str, size: tuple[int, int], costs: Mapping[str, float], ratios: Sequence[float]) -> str:
    fast, slow = spreads(ratios)
    lines = [
        f"{PROFILE.start.decode()}. The memory and the texture rules that are not here are those of a desktop.",
        f"format = {FORMAT}",
        'extends = "desktop"',
        f'description = "A machine with {os.cpu_count()} {platform.machine()} cores, as it was measured"',
        f"\n[screen]\nwidth = {size[0]}\nheight = {size[1]}",
        f'\n[drawing]\nrenderer = "{renderer}"',
    ]
    if hasattr(os, "sysconf"):
        lines.append(
            f"\n[memory.pools]\nram = {{ size = {os.sysconf('SC_PHYS_PAGES') * os.sysconf('SC_PAGE_SIZE'):_} }}"
        )
    lines.append("\n[costs]  # times are in nanoseconds")
    for name in ("python_slowdown", *KINDS):
        lines.append(cost_line(name, costs.get(name, 0), "measured" if name in costs else "assumed"))
    lines += [
        f"work_spread = {fast}",
        f"slow_spread = {slow}",
        f"python_spread = {max(fast, slow)}",
        "refresh_rate = 60",
    ]
    lines.append(f'gpu = "{"none" if renderer == "software" else "in turn"}"')
    if untimed := [name for name in ("awake_body", "car") if name not in costs]:
        engines = "a physics engine" if len(untimed) > 1 else "Bullet"
        lines.append(f'note = "It was calibrated without {engines}, so the estimate leaves out the time of one."')
    return "\n".join([*lines, ""])
