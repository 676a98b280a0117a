from collections.abc import Sequence
from typing import final

from pyengine.core.base.arrays import Array
from pyengine.core.base.vectors import _Numbers
from pyengine.core.buffers import Float32s, Float64s, Int32s, Uint8s
from pyengine.core.meshing.heightfield import Heightfield

def place_copies(positions: Float64s, normals: Float32s, places: Float64s) -> tuple[Array, Array]:
    """One copy after another. A place is x, y, z, yaw and a positive scale."""

def ground_quads(
    places: Float64s,
    land: Heightfield,
    away_x: float,
    away_z: float,
    offset: float,
    half_length: float,
    half_width: float,
) -> Array:
    """Four corners for each place, just above the land: a rectangle that lies `offset` away, scaled as the place is."""

def box_around_copies(
    positions: Float64s, places: Float64s
) -> tuple[tuple[float, float, float], tuple[float, float, float]]:
    """Its lowest and highest corners. It may be larger than it need be."""

@final
class Sunlight:
    """A shadow map of the box from `low` to `high`."""

    def __new__(
        cls, direction: _Numbers, direct: _Numbers, ambient: _Numbers, low: _Numbers, high: _Numbers
    ) -> Sunlight: ...
    def cast(self, positions: Float64s, triangles: Int32s, places: Float64s) -> None: ...
    def cast_land(self, land: Heightfield) -> None: ...
    def shade(
        self,
        positions: Float64s,
        normals: Float32s,
        colors: Uint8s,
        tint: Sequence[int],
        spread: float,
        lit: bool,
    ) -> Array:
        """Colours times tint times light. Shadows blur by `spread` metres, and are all that an unlit surface gets."""
