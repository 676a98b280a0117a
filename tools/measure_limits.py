"""Measures each refusal, and each reader at a usual size and at ten times that: python tools/measure_limits.py [WORD].

Each file is loaded in a new child process. Its figures are CPU time, and the rise in peak resident memory. Needs Linux.
"""

import multiprocessing
import re
import sys
import time
import warnings
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))

from oversized import GROWING, PAST, load
from samples import samples

import pyengine as pe


def in_child(function: Callable[..., Any], *arguments: object) -> Any:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return pool.apply(function, arguments)


def write(folder: Path, name: str, size: int | None) -> Path:
    return PAST[name][0](folder) if size is None else GROWING[name][1](folder, size)


def peak_mib() -> float:
    return int(re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]) / 1024


def cost(path: Path, refused: bool) -> tuple[float, float]:
    memory, start = peak_mib(), time.process_time()
    with suppress(*[pe.AssetError] * refused):
        load(path)
    return time.process_time() - start, peak_mib() - memory


def measure(name: str, size: int | None = None) -> tuple[float, float, float]:
    with TemporaryDirectory() as folder:
        path = in_child(write, Path(folder), name, size)
        return *in_child(cost, path, size is None), path.stat().st_size / 2**20


def main(word: str = "") -> None:
    warnings.simplefilter("ignore")
    for sample in samples().values():  # so that no figure has an import in it
        with TemporaryDirectory() as folder:
            sample.load(sample.write(Path(folder)))
    for name in (name for name in PAST if word in name):
        print("refusing {:<20} {:6.3f} s {:6.1f} MiB, of a file of {:.1f} MiB".format(name, *measure(name)), flush=True)
    for name, usual in ((name, usual) for name, (usual, _) in GROWING.items() if word in name):
        (seconds, memory, _), (more_seconds, more_memory, _) = measure(name, usual), measure(name, 10 * usual)
        print(
            f"{usual:>9,} {name:<20} {seconds:6.3f} s {memory:6.1f} MiB; "
            f"ten times that: {more_seconds / seconds:4.1f}x the time, {more_memory:6.1f} MiB",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
