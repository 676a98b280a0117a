"""Tells the profiler when the engine loads something, so that it can name the load and leave out the host's copies."""

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from typing import Literal

Load = Literal["file", "asset", "library"]  # an asset is converted, or handed to the renderer

observers: list[Callable[[Load, str], AbstractContextManager[None]]] = []  # only the last is told


def loading(kind: Load, name: object) -> AbstractContextManager[None]:
    """Goes around the work."""
    return observers[-1](kind, str(name)) if observers else nullcontext()
