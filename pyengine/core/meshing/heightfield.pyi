from typing import final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.core.buffers import Float32s, Float64s

def fractal_noise(rows: int, columns: int, features: int, seed: int) -> NDArray[np.float64]:
    """From 0 to 1, with about `features` of its largest bumps along a side. It tiles."""

def scale_heights(heights: Float32s, factor: float) -> None: ...
def resample(source: Float32s, rows: int, columns: int) -> NDArray[np.float64]:
    """Bilinear, with the corners on the corners."""

def paint_ground(
    positions: Float64s,
    normals: Float32s,
    bands: Float64s,
    cliff: Float64s | None,
) -> NDArray[np.uint8]:
    """RGBA from rising rows of (height, red, green, blue), turning to `cliff` where it is steep."""

@final
class Heightfield:
    def __new__(cls, heights: ArrayLike, west: float, north: float, step_x: float, step_z: float) -> Heightfield: ...
    @property
    def heights(self) -> NDArray[np.float64]: ...
    def height_at(self, x: float, z: float) -> float: ...
    def heights_under(self, points: Float64s) -> NDArray[np.float64]: ...
    def coarser(self) -> Heightfield:
        """Every other point."""

    def vertices(self) -> tuple[NDArray[np.float64], NDArray[np.float32]]:
        """Positions and normals, row by row."""

    def chunk(
        self, top: int, left: int, bottom: int, right: int, skirt: float
    ) -> tuple[NDArray[np.float64], NDArray[np.int32], NDArray[np.int32]]:
        """Positions row by row and then the skirt's; their rows and their columns; the skirt's triangles."""
