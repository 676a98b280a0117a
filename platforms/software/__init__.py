"""The software renderer. It needs no GPU, display or system library."""

import numpy as np
from numpy.typing import NDArray

from pyengine.core.geometry import Geometry
from pyengine.core.raster import Rasteriser
from pyengine.core.skinning import Deformer
from pyengine.device.backends import Frame, Renderer, Window


class SoftwareRenderer:
    name = "software"

    def __init__(self, sizes: list[tuple[int, int]]) -> None:
        self._rasteriser = Rasteriser(sizes)

    def load_mesh(self, geometry: Geometry) -> int:
        return 0  # it draws straight from the geometry

    def follow(self, handle: int, deformer: Deformer) -> None:
        pass

    def unload_mesh(self, handle: int) -> None:
        pass

    def load_texture(self, levels: list[NDArray[np.uint8]], bilinear: bool) -> int:
        return self._rasteriser.load_texture(levels, bilinear)

    def unload_texture(self, handle: int) -> None:
        self._rasteriser.unload_texture(handle)

    def draw(self, frame: Frame) -> None:
        for each in frame:
            self._rasteriser.draw(each)

    def finish(self) -> None:
        pass

    def read(self, screen: int = 0) -> NDArray[np.uint8]:
        return self._rasteriser.screens[screen].pixels

    def close(self) -> None:
        del self._rasteriser


def open_renderer(sizes: list[tuple[int, int]], window: Window | None) -> Renderer:
    return SoftwareRenderer(sizes)
