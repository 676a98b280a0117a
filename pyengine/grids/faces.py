"""A grid as meshes, for where it cannot be raycast."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.grid_plan import DOOR, FLOOR
from pyengine.assets.mesh import Mesh

_AHEAD = ((0, -1), (1, 0), (0, 1), (-1, 0))  # the column and row steps of looking north, east, south and west
_TILE = 16  # cells; longer quads would lose precision in their UVs


def _quads(corners: NDArray[np.float64], uvs: NDArray[np.float64], name: str) -> Mesh:
    """Each has its top left, top right, bottom left and bottom right."""
    triangles = np.arange(len(corners))[:, None, None] * 4 + Mesh.quad().triangles
    return Mesh(corners.reshape(-1, 3), triangles.reshape(-1, 3), uvs.reshape(-1, 2), name=name)


def wall_meshes(cells: NDArray[np.uint8]) -> Iterator[tuple[int, int, Mesh]]:
    """Yields (kind, side, mesh). Faces in a line are joined, and those that nobody can see are left out."""
    walkable = np.pad((cells == FLOOR) | (cells == DOOR), 1)
    for side, (dx, dz) in enumerate(_AHEAD):
        seen_from = np.roll(walkable, (dz, dx), (0, 1))[1:-1, 1:-1]
        kinds = np.where(seen_from & (cells != DOOR), cells, FLOOR)
        kinds = kinds.T if dx else kinds  # so that faces run along the rows
        before = np.pad(kinds, ((0, 0), (1, 1)))
        breaks = (before[:, 1:] != before[:, :-1]) | (np.arange(kinds.shape[1] + 1) % _TILE == 0)
        (line, start), (_, end) = np.nonzero(breaks & (before[:, 1:] > 0)), np.nonzero(breaks & (before[:, :-1] > 0))
        left, right = (start, end) if side < 2 else (end, start)
        along, at = np.column_stack([left, right] * 2), np.repeat(line[:, None] + (dx + dz < 0), 4, axis=1)
        heights = np.broadcast_to([1.0, 1.0, 0.0, 0.0], along.shape)
        corners = np.dstack([at, heights, along] if dx else [along, heights, at])
        uvs = np.dstack([np.abs(along - left[:, None]), 1 - heights])
        for kind in np.unique(kinds[line, start]):
            chosen = kinds[line, start] == kind
            yield int(kind), side, _quads(corners[chosen], uvs[chosen], "walls")


def level_mesh(width: int, height: int, *, ceiling: bool) -> Mesh:
    xs, zs = (np.append(np.arange(0, side, _TILE), side).astype(float) for side in (width, height))
    (left, top), (right, bottom) = np.meshgrid(xs[:-1], zs[:-1]), np.meshgrid(xs[1:], zs[1:])
    x = np.column_stack([left.ravel(), right.ravel()] * 2)
    z = np.repeat(np.column_stack([top.ravel(), bottom.ravel()])[:, :: -1 if ceiling else 1], 2, axis=1)
    uvs = np.dstack([x - left.reshape(-1, 1), z - top.reshape(-1, 1)])
    return _quads(np.dstack([x, np.full(x.shape, float(ceiling)), z]), uvs, "ceiling" if ceiling else "floor")
