"""Cuts land into squares that each choose their own level of detail."""

from collections.abc import Iterator
from itertools import product

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.lod import Lod
from pyengine.assets.mesh import Mesh
from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.meshing.triangles import grid_triangles

LEVELS = 4
_SIDE = 48  # cells; few large chunks, because a draw costs a small machine more than its triangles


def chunks(
    levels: list[Heightfield],
    normals: NDArray[np.float32],
    colors: NDArray[np.uint8],
    uvs: NDArray[np.float64] | None,
    detail: float,
) -> Iterator[Lod]:
    """The arrays are by row and column of the finest level. A skirt around each chunk hides the seams."""
    rows, columns = (side - 1 for side in levels[0].heights.shape)
    spread = _spread(levels)
    limits = [detail * 2**level for level in range(LEVELS - 1)] + [None]
    for top, left in product(range(0, rows, _SIDE), range(0, columns, _SIDE)):
        bottom, right = min(top + _SIDE, rows), min(left + _SIDE, columns)
        gaps = spread[top : bottom + 1, left : right + 1]
        skirt = max(gaps[[0, -1]].max(), gaps[:, [0, -1]].max()) + detail / 100
        meshes = []
        for level, field in enumerate(levels):
            positions, places, hem = field.chunk(top >> level, left >> level, bottom >> level, right >> level, skirt)
            surface = grid_triangles(((bottom - top) >> level) + 1, ((right - left) >> level) + 1).numpy()
            at = tuple(places << level)
            triangles = np.concatenate([surface, hem])
            meshes.append(Mesh(positions, triangles, None if uvs is None else uvs[at], normals[at], colors[at]))
        yield Lod(zip(meshes, limits, strict=True))


def _spread(levels: list[Heightfield]) -> NDArray[np.float64]:
    """At each point, how far apart the highest level and the lowest are."""
    points = levels[0].vertices()[0]
    spread: NDArray[np.float64] = np.ptp([field.heights_under(points) for field in levels], axis=0)
    return spread.reshape(levels[0].heights.shape)
