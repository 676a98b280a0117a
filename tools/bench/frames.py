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
    """`engine` is a module of this package. Times are in seconds, and "covered" is a share of the screen."""
    load: Callable[..., Player] = import_module(f"{__package__}.{engine}").Player
    memory, started = resident_bytes(), perf_counter()
    player = load(scene, **options)
    player.frame(0)
    loading, memory = perf_counter() - started, resident_bytes() - memory
    covered = 0.0 if scene.name == "particles" else float(player.picture()[..., :3].any(axis=2).mean())
    return {"frame": median_frame(player.frame, seconds), "load": loading, "memory": memory, "covered": covered}
