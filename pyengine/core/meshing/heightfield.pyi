from collections.abc import Sequence
from typing import final

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Float64s, Int32s

def fractal_noise(rows: int, columns: int, features: int, seed: int, height: float = 1.0) -> Array:
    """From 0 to `height`, with about `features` of its largest bumps along a side. It tiles."""

def scale_heights(heights: Float32s, factor: float) -> None: ...
def resample(source: Float32s, rows: int, columns: int, base: float) -> Array:
    """Bilinear, with the corners on the corners, and raised by `base`."""

def paint_ground(
    positions: Float64s,
    normals: Float32s,
    bands: Float64s,
    cliff: Float64s | None,
) -> Array:
    """RGBA from rising rows of (height, red, green, blue), turning to `cliff` where it is steep."""

def widest_seam(levels: Sequence[Heightfield], top: int, left: int, bottom: int, right: int) -> float:
    """The most by which the levels differ in height, on the rim of a window of the first."""

@final
class Heightfield:
    def __new__(cls, heights: Float64s, west: float, north: float, step_x: float, step_z: float) -> Heightfield: ...
    @property
    def heights(self) -> Array: ...
    def height_at(self, x: float, z: float) -> float: ...
    def coarser(self) -> Heightfield:
        """Every other point."""

    def bounds(self) -> tuple[tuple[float, float, float], tuple[float, float, float]]: ...
    def vertices(self, top: int = 0, bottom: int = ...) -> tuple[Array, Array]:
        """Positions and normals, row by row, stopping short of `bottom`."""

    def normals_of(self, points: Int32s) -> Array:
        """Points are numbered row by row."""

    def uvs_of(self, points: Int32s, across: float, down: float) -> Array:
        """For a texture that covers so many metres."""

    def chunk(
        self, top: int, left: int, bottom: int, right: int, skirt: float, level: int
    ) -> tuple[Array, Array, Array]:
        """Positions row by row and then the skirt's; their points, `level` levels finer; the skirt's triangles."""
