"""What a run is asked for, and the table that it prints."""

import os
import platform
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import NamedTuple

from .scenes import Scene


@dataclass(frozen=True)
class Plan:
    size: tuple[int, int]
    seed: int
    scale: float
    renderers: tuple[str, ...]
    rounds: int
    seconds: float

    def scene(self, name: str, times: float = 1) -> Scene:
        return Scene(name, self.size, self.seed, self.scale * times)


class Row(NamedTuple):
    what: str
    figure: str
    against: str = ""
    other: str = ""
    ratio: str = ""


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1e3:.3f} ms" if seconds < 0.01 else f"{seconds * 1e3:.0f} ms"


def microseconds(seconds: float) -> str:
    return f"{seconds * 1e6:.1f} µs"


def mebibytes(size: float) -> str:
    return f"{size / 2**20:.1f} MiB"


def print_table(rows: Iterable[Row]) -> None:
    """In Markdown, a row as soon as it is measured."""
    _print_row(Row("What", "pyengine", "Against", "Its figure", "Ratio"))
    print(f"|{'-' * 54}|{'-' * 11}:|{'-' * 34}|{'-' * 11}:|{'-' * 16}:|")
    for row in rows:
        _print_row(row)


def _print_row(row: Row) -> None:
    print("| {:52} | {:>10} | {:32} | {:>10} | {:>15} |".format(*row), flush=True)


def machine(with_gl: bool) -> str:
    import pyengine as pe
    from pyengine.core.base import simd

    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    parts = [f"{_processor()}, {cores} cores, {simd.active()} kernels", f"{platform.system()} {platform.machine()}"]
    if with_gl:
        with pe.Game(headless=True, renderer="gl"):
            from pyglet.gl import gl_info

            parts.append(f"OpenGL on {gl_info.get_renderer()}")
    libraries = filter(None, map(_installed, ("numpy", "Panda3D", "raylib")))
    return "; ".join([*parts, ", ".join([f"Python {platform.python_version()}", *libraries])])


def _installed(name: str) -> str | None:
    try:
        return f"{name} {version(name)}"
    except PackageNotFoundError:
        return None


def _processor() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    facts = {key.strip(): value.strip() for key, _, value in (line.partition(":") for line in lines)}
    name = facts.get("model name") or platform.processor() or "an unknown processor"
    return f"{name} at {float(facts['cpu MHz']) / 1000:.1f} GHz" if "cpu MHz" in facts else name
