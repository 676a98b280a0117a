"""The software renderer. It needs no GPU, display or system library."""

import os

from pyengine.core.base.arrays import Array
from pyengine.core.render.geometry import Geometry
from pyengine.core.render.raster import Rasteriser
from pyengine.core.scene.skinning import Deformer
from pyengine.device.backends import Frame, Renderer, Window
from pyengine.errors import BadValueError

_USUAL_THREADS = 4  # at most; with narrower strips, too much is transformed twice


def _threads() -> tuple[int, bool]:
    """How many to draw with, and whether to use them all even for a light picture."""
    if asked := os.environ.get("PYENGINE_THREADS"):
        if asked not in map(str, range(1, 17)):
            raise BadValueError(f"PYENGINE_THREADS must be a whole number from 1 to 16, got {asked!r}")
        return int(asked), True
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, _USUAL_THREADS), False


class SoftwareRenderer:
    name = "software"

    def __init__(self, sizes: list[tuple[int, int]]) -> None:
        self._rasteriser = Rasteriser(sizes, *_threads())

    def load_mesh(self, geometry: Geometry) -> int:
        return 0  # it draws straight from the geometry

    def follow(self, handle: int, deformer: Deformer) -> None:
        pass

    def unload_mesh(self, handle: int) -> None:
        pass

    def load_texture(self, levels: list[Array], bilinear: bool, wrap: tuple[str, str]) -> int:
        return self._rasteriser.load_texture(levels, bilinear, wrap)

    def unload_texture(self, handle: int) -> None:
        self._rasteriser.unload_texture(handle)

    def draw(self, frame: Frame) -> None:
        for each in frame:
            self._rasteriser.draw(each)

    def finish(self) -> None:
        pass

    def read(self, screen: int = 0) -> Array:
        return self._rasteriser.read(screen)

    def close(self) -> None:
        del self._rasteriser


def open_renderer(sizes: list[tuple[int, int]], window: Window | None) -> Renderer:
    return SoftwareRenderer(sizes)
