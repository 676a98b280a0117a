"""Reads a game's Python time, frame by frame, in a way that does not depend on the host."""

import sys
from time import perf_counter, thread_time

from pyengine.base.timing import CULL
from pyengine.devtools.profiling.estimate.host_speed import HostSpeed
from pyengine.runtime.runtime import Runtime

_SHORTEST_INTERRUPTION = 30e-6  # seconds; less is the two clocks' own disagreement


def _waits() -> int:
    """How often this thread has given up the CPU of its own accord."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(getattr(resource, "RUSAGE_THREAD", resource.RUSAGE_SELF)).ru_nvcsw


def without_interruption(stretches: list[float], lost: float) -> list[float]:
    """Takes `lost` seconds from the longest stretches: they are long because it fell in them."""
    rest = list(stretches)
    for index in sorted(range(len(rest)), key=rest.__getitem__, reverse=True):
        taken = min(rest[index], lost)
        rest[index], lost = rest[index] - taken, lost - taken
    return rest


class PythonClock:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime, self._speed = runtime, HostSpeed()
        self._cpu_clock_is_fine = len({thread_time() for _ in range(50)}) > 10  # some tick every 10 ms or more

    def step(self, *, draw: bool) -> tuple[float, float]:
        """Runs a tick and a frame. Returns the Python of each, in seconds on the reference desktop."""
        runtime, stopwatch, speed = self._runtime, self._runtime.stopwatch, self._speed
        runtime.scene.check_open()
        waits, cpu, started = _waits(), thread_time(), perf_counter()
        speed.read()
        stopwatch.allow_for(speed.overheads)
        runtime.frame(None, "pixels" if draw else "passes")
        elapsed, cpu = perf_counter() - started, thread_time() - cpu
        if runtime.state == "close":
            return 0.0, 0.0
        stages = stopwatch.last_python()
        tick, frame = sum(stages[:CULL]), sum(stages[CULL:])
        if elapsed - cpu > _SHORTEST_INTERRUPTION and self._cpu_clock_is_fine and _waits() == waits:
            tick, frame, _ = without_interruption([tick, frame, elapsed - tick - frame], elapsed - cpu)
        return tick * speed.to_reference, frame * speed.to_reference
