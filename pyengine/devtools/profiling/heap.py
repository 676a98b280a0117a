"""Measures memory on this host: the whole process's, and the Python that a game's own script holds."""

import gc
import sys
import tracemalloc
from collections import Counter
from pathlib import Path
from types import TracebackType
from typing import NamedTuple, Self

from pyengine.base.script_code import is_engines, is_script, place

_DEPTH = 6  # calls followed back through libraries, to find who asked for a block
_GRAIN = 2**14  # the total is rounded to this, so that runs agree
_GROWTH = 1.05  # a snapshot is slow, so one is taken only when the heap has grown by this


class Heap(NamedTuple):
    bytes: int
    lines: list[tuple[str, int]]  # ("game.py:12", bytes), most first


def peak_rss_bytes() -> int:
    """Of this whole process on this host; 0 where the system does not say."""
    if sys.platform == "win32":
        return 0
    if sys.platform == "linux":  # getrusage would include the peak of the process that started this one
        for line in Path("/proc/self/status").read_text().splitlines():
            if line.startswith("VmHWM:"):
                return int(line.split()[1]) * 1024
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)


class HeapWatch:
    """A context manager. Call `look` between ticks; `peak` is the most that the script held at one look.

    What the engine allocates is left out: the ledger already holds those things, in the device's formats.
    """

    __slots__ = ("_next_total", "_was_tracing", "peak")

    def __init__(self) -> None:
        self.peak, self._next_total = Heap(0, []), 0.0

    def __enter__(self) -> Self:
        self._was_tracing = tracemalloc.get_traceback_limit() if tracemalloc.is_tracing() else 0
        tracemalloc.stop()
        tracemalloc.start(_DEPTH)
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        tracemalloc.stop()
        if self._was_tracing:
            tracemalloc.start(self._was_tracing)

    def look(self, *, closely: bool = False) -> None:
        total = tracemalloc.get_traced_memory()[0]
        if not closely and total < self._next_total:
            return
        self._next_total = total * _GROWTH + 4 * _GRAIN
        gc.collect()
        lines: Counter[str] = Counter()
        for blocks in tracemalloc.take_snapshot().statistics("traceback"):
            if line := _owner(blocks.traceback):
                lines[line] += blocks.size
        if (held := round(lines.total() / _GRAIN) * _GRAIN) >= self.peak.bytes:
            self.peak = Heap(held, lines.most_common())


def _owner(calls: tracemalloc.Traceback) -> str | None:
    """The script's line that asked for a block, itself or through libraries; None if the engine did."""
    written = [call for call in calls if call.filename != "<string>"]  # a named tuple's methods are generated
    for call in reversed(written or calls):
        if is_script(call.filename):
            return place(call.filename, call.lineno)
        if is_engines(call.filename):
            return None
    return "libraries"
