"""A mesh's vertices and triangles, as the engine works on them."""

from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from pyengine.assets.color import WHITE
from pyengine.core.base.arrays import Array, concatenate, full, zeros
from pyengine.core.meshing.triangles import extent_along, shifted


class MeshArrays(NamedTuple):
    """In the order that `Mesh` takes them. A `Mesh`'s own have the types that are given here."""

    positions: Array  # float64
    triangles: Array  # int32
    uvs: Array | None  # float32
    normals: Array  # float32
    colors: Array | None = None  # uint8, RGBA

    def colors_or_white(self) -> Array:
        return full(WHITE, "uint8", len(self.positions), 4) if self.colors is None else self.colors

    def longest_side(self) -> float:
        """Of the box around its positions."""
        return max(extent_along(self.positions, *axis) for axis in ((1, 0, 0), (0, 1, 0), (0, 0, 1)))


def joined(parts: Sequence[MeshArrays]) -> MeshArrays:
    starts = accumulate((len(part.positions) for part in parts[:-1]), initial=0)
    uvs = colors = None
    if any(part.uvs is not None for part in parts):
        uvs = concatenate(zeros("float32", len(p.positions), 2) if p.uvs is None else p.uvs for p in parts)
    if any(part.colors is not None for part in parts):
        colors = concatenate(part.colors_or_white() for part in parts)
    return MeshArrays(
        concatenate(part.positions for part in parts),
        concatenate(shifted(part.triangles, start) for part, start in zip(parts, starts, strict=True)),
        uvs,
        concatenate(part.normals for part in parts),
        colors,
    )
