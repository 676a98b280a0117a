"""Times an engine's frames."""

import statistics
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from time import perf_counter

from .processes import Figures
from .scenes import FRAMES_A_TURN, Player, Scene

_WARM_UP = 10  # frames


def resident_bytes() -> float:
    """Of this process, now. Not a number where there is no /proc."""
    try:
        return 1024 * int(Path("/proc/self/status").read_text().partition("VmRSS:")[2].split()[0])
    except OSError:
        return float("nan")


def median_frame(frame: Callable[[int], None], seconds: float) -> float:
    """Over whole turns of the camera, so that a fast engine and a slow one see the same views."""
    for number in range(_WARM_UP):
        frame(number)
    times, end = list[float](), perf_counter() + seconds
    while perf_counter() < end or len(times) % FRAMES_A_TURN or not times:
        started = perf_counter()
        frame(len(times))
        times.append(perf_counter() - started)
    return statistics.median(times)


def play(engine: str, scene: Scene, seconds: float, **options: object) -> Figures:
    """`engine` is a module of this package. "frame" is in seconds, and "covered" is a share of the screen."""
    player: Player = import_module(f"{__package__}.{engine}").Player(scene, **options)
    player.frame(0)
    covered = 0.0 if scene.name == "particles" else float(player.picture()[..., :3].any(axis=2).mean())
    return {"frame": median_frame(player.frame, seconds), "covered": covered}
