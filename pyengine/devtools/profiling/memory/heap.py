"""Reads how the memory of this process moves, cheaply enough to do so around every tick."""

import ctypes
import os
import sys
import tracemalloc
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from pyengine.base.script_code import is_engines, is_script, place
from pyengine.core.base.allocator import return_free_memory

LARGEST_SMALL = 512  # CPython keeps objects of up to this size in arenas of its own

_SMALL_BYTES = 64  # a usual one
_DEPTH = 6  # calls followed back through libraries, to find who asked for a block
_SMALL_DOMAINS = (1, 2)  # PYMEM_DOMAIN_MEM and PYMEM_DOMAIN_OBJ
_RSS_NOISE = 2**19  # the kernel updates its counts of pages in batches
_LEAST_SPIKE = 3 * 2**20  # of resident memory: one touch can bring in a huge page of 2 MiB


class Change(NamedTuple):
    """In bytes, from one reading to the next."""

    large: int = 0  # Python's blocks over LARGEST_SMALL, and NumPy's
    small: int = 0
    native: int = 0  # what C libraries took from malloc
    spike: int = 0  # how far it rose in between, above both readings


class _Allocator(ctypes.Structure):  # PyMemAllocatorEx
    _fields_ = tuple((name, ctypes.c_void_p) for name in ("ctx", "malloc", "calloc", "realloc", "free"))


class _Mallinfo(ctypes.Structure):  # glibc's mallinfo2
    _fields_ = (("counts", ctypes.c_size_t * 10),)


class Gauge:
    """Three instruments, since none sees everything: tracemalloc, glibc's totals, and Linux's peak of resident memory.

    There can be one at a time. Close it.
    """

    def __init__(self) -> None:
        self._was_tracing = tracemalloc.get_traceback_limit() if tracemalloc.is_tracing() else 0
        _trace_large_blocks()
        self._mallinfo = getattr(ctypes.CDLL(None), "mallinfo2", None) if sys.platform == "linux" else None
        if self._mallinfo is not None:
            self._mallinfo.restype = _Mallinfo
        self._status = self._clear_refs = None
        with suppress(OSError):
            self._status = os.open("/proc/self/status", os.O_RDONLY)
            self._clear_refs = os.open("/proc/self/clear_refs", os.O_WRONLY)
        self.tracing, self.peak_rss_bytes = True, 0
        self._traced = self._blocks = self._untraced = self._resident = 0
        self._slack = -sys.maxsize  # resident beyond what malloc has given out, when none of that was free
        self.read()

    @property
    def sees_c_libraries(self) -> bool:
        return self._mallinfo is not None

    def read(self, *, fully: bool = True) -> Change:
        """A full reading takes some 15 µs. Another sees only large blocks, and leaves the rest for the next."""
        (traced, peak), before = tracemalloc.get_traced_memory(), self._traced
        tracemalloc.reset_peak()
        self._traced, spike = traced, max(peak - max(traced, before), 0)
        if not fully:
            return Change(traced - before, spike=spike)
        blocks, untraced = sys.getallocatedblocks(), self._untraced_bytes(traced)
        small, native = (blocks - self._blocks) * _SMALL_BYTES, untraced - self._untraced
        self._blocks, self._untraced, spike = blocks, untraced, max(spike, self._resident_spike(traced + untraced))
        return Change(traced - before, small, native, spike) if self.tracing else Change(native, small, 0, spike)

    def stop_tracing(self) -> None:
        """Tracing triples the time of NumPy's small operations. Without it, all from malloc counts as `large`."""
        if self.tracing and self.sees_c_libraries:
            tracemalloc.stop()
            self.tracing = False
            self.read()

    def script_lines(self) -> Counter[str] | None:
        """The large blocks that a script has asked for, itself or through libraries; None if they are not traced."""
        if not tracemalloc.is_tracing():
            return None
        lines = Counter[str]()
        for blocks in tracemalloc.take_snapshot().statistics("traceback"):
            if line := _owner(blocks.traceback):
                lines[line] += blocks.size
        return lines

    def close(self) -> None:
        tracemalloc.stop()
        if self._was_tracing:
            tracemalloc.start(self._was_tracing)
        for file in filter(None, (self._status, self._clear_refs)):
            os.close(file)
        self.peak_rss_bytes = self.peak_rss_bytes or _peak_rss_bytes()

    def _untraced_bytes(self, traced: int) -> int:
        if self._mallinfo is None:
            return 0
        counts = self._mallinfo().counts
        mapped, in_arenas = int(counts[4]), int(counts[7])
        return mapped + in_arenas - traced - tracemalloc.get_tracemalloc_memory()

    def _resident_spike(self, in_use: int) -> int:
        """Memory that is resident but free would hide the next spike, so it is given back."""
        if self._status is None or self._clear_refs is None:
            return 0
        peak, now = _resident_bytes(self._status)
        spike, self.peak_rss_bytes = peak - max(now, self._resident), max(self.peak_rss_bytes, peak)
        if peak - now >= _RSS_NOISE or now - in_use >= self._slack + _RSS_NOISE:
            return_free_memory()
            os.write(self._clear_refs, b"5")  # the peak starts again from now
            now = _resident_bytes(self._status)[1]
            spike, self._slack = peak - max(now, self._resident), now - in_use
        self._resident, self._slack = now, min(self._slack, now - in_use)
        return spike if spike >= _LEAST_SPIKE else 0


def _resident_bytes(status: int) -> tuple[int, int]:
    """The peak, and now."""
    words = os.pread(status, 4096, 0).partition(b"VmHWM:")[2].split(maxsplit=4)
    return (1024 * int(words[0]), 1024 * int(words[3])) if words else (0, 0)


def _trace_large_blocks() -> None:
    """Tracing every object slows Python tenfold, so the allocators of objects are put back as they were.

    They pass large blocks on to the raw allocator, which stays traced.
    """
    tracemalloc.stop()
    plain = {domain: _Allocator() for domain in _SMALL_DOMAINS}
    for domain, allocator in plain.items():
        ctypes.pythonapi.PyMem_GetAllocator(domain, ctypes.byref(allocator))
    tracemalloc.start(_DEPTH)
    for domain, allocator in plain.items():
        ctypes.pythonapi.PyMem_SetAllocator(domain, ctypes.byref(allocator))


def _owner(calls: tracemalloc.Traceback) -> str | None:
    for call in reversed(calls):
        if is_script(call.filename):
            return place(call.filename, call.lineno)
        if is_engines(call.filename) or call.filename.startswith("<frozen importlib"):
            break
    return None


def _peak_rss_bytes() -> int:
    """0 where the system does not say."""
    if sys.platform == "win32":
        return 0
    import resource

    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
