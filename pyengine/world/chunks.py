"""Cuts land into squares that each choose their own level of detail."""

from collections.abc import Iterator
from itertools import product

from pyengine.assets.lod import Lod
from pyengine.assets.mesh import Mesh
from pyengine.core.base.arrays import Array, concatenate
from pyengine.core.meshing.heightfield import Heightfield, widest_seam
from pyengine.core.meshing.triangles import grid_triangles

LEVELS = 4
_SIDE = 48  # cells; few large chunks, because a draw costs a small machine more than its triangles


def chunks(
    levels: list[Heightfield], colors: Array, repeat: tuple[float, float] | None, detail: float
) -> Iterator[Lod]:
    """`colors` are the finest level's, and a texture covers `repeat` metres. Each chunk's skirt hides the seams."""
    finest = levels[0]
    rows, columns = (side - 1 for side in finest.heights.shape)
    limits = [detail * 2**level for level in range(LEVELS - 1)] + [None]
    for top, left in product(range(0, rows, _SIDE), range(0, columns, _SIDE)):
        bottom, right = min(top + _SIDE, rows), min(left + _SIDE, columns)
        skirt = widest_seam(levels, top, left, bottom, right) + detail / 100
        meshes = []
        for level, field in enumerate(levels):
            window = top >> level, left >> level, bottom >> level, right >> level
            positions, points, hem = field.chunk(*window, skirt, level)
            surface = grid_triangles(((bottom - top) >> level) + 1, ((right - left) >> level) + 1)
            uvs = None if repeat is None else finest.uvs_of(points, *repeat)
            triangles = concatenate([surface, hem])
            meshes.append(Mesh(positions, triangles, uvs, finest.normals_of(points), colors.take(points)))
        yield Lod(zip(meshes, limits, strict=True))
