"""Notes the files that a game opens while it is tried."""

import os
import site
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cache
from importlib import import_module
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

_THE_SYSTEMS_OWN = ("/dev", "/etc", "/proc", "/sys", "/usr/share/zoneinfo")


@dataclass
class Trial:
    read: set[str] = field(default_factory=set)  # absolute
    opened: set[str] = field(default_factory=set)  # read by the game itself, and not under an inner `watching`
    written: set[str] = field(default_factory=set)
    roots: list[str] = field(default_factory=list)  # what it added to sys.path

    def files(self) -> list[Path]:
        """Those that it read, did not write, and that are still there."""
        names = {_source(name) for name in self.read - self.written}
        return sorted(Path(name) for name in names if os.path.isfile(name))  # noqa: PTH113 - it never raises


_watching: list[Trial] = []


@contextmanager
def watching() -> Iterator[Trial]:
    _add_hook()
    roots = set(sys.path)
    _watching.append(trial := Trial())
    try:
        yield trial
    finally:
        _watching.pop()
        trial.roots = [root for root in sys.path if root not in roots]


def provided_folders() -> list[Path]:
    """What the player has too, or has their own of: Python, its libraries, the engine, the system and the saves."""
    names = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib", "purelib", "platlib")]
    names += [*site.getsitepackages(), site.getusersitepackages(), *_THE_SYSTEMS_OWN]
    names += [name for package in ("pyengine", "pyengine.platforms") for name in import_module(package).__path__]
    names += filter(None, [os.environ.get("PYENGINE_SAVES"), sys.pycache_prefix])
    return [form for name in names for form in (Path(name).absolute(), Path(name).resolve())]


@cache  # a hook cannot be taken away again
def _add_hook() -> None:
    sys.addaudithook(_note)


def _note(event: str, arguments: tuple[Any, ...]) -> None:
    if event == "open" and _watching and not isinstance(arguments[0], int):
        name = os.path.abspath(os.fsdecode(arguments[0]))  # noqa: PTH100 - links are judged later
        writes = arguments[2] & (os.O_WRONLY | os.O_TRUNC)
        for trial in _watching:
            (trial.written if writes else trial.read).add(name)
        if not writes:
            _watching[-1].opened.add(name)


def _source(name: str) -> str:
    try:
        return source_from_cache(name)
    except ValueError:
        return name
