from typing import TypeAlias

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Float64s, Int32s
from pyengine.core.road.road import Road

_Surface: TypeAlias = tuple[Array, Array, Array, Array]  # positions, triangles, UVs and normals

def cut_away(
    positions: Float64s, triangles: Int32s, uvs: Float32s, normals: Float32s, other: Road, paving: bool
) -> _Surface | None:
    """What is left of a surface outside the other road's paving, or else outside its barriers, at its junctions."""

def spans_of(road: Road, outline: Float64s) -> tuple[int, Array]:
    """The first section under an outline of (s, d), and its left and right edge at each from there."""

def patch_surface(road: Road, first: int, spans: Float64s, lift: float, repeat: float) -> _Surface: ...
