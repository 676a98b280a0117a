"""Upright solids from outlines."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.mesh import Mesh
from pyengine.core.meshing.triangles import triangulate


@dataclass(frozen=True, eq=False)
class Obstacle:
    """An upright prism that stands on the road."""

    name: str
    t: float
    outline: NDArray[np.float64]  # (k, 2) of X and Z; it may be concave
    base: float
    height: float


def prism(outline: NDArray[np.float64], base: float, top: float, repeat: float, *, capped: bool = True) -> Mesh:
    """With flat faces and no underside. The texture repeats every `repeat` metres."""
    edges = np.roll(outline, -1, axis=0) - outline
    if (outline[:, 0] * edges[:, 1] - outline[:, 1] * edges[:, 0]).sum() > 0:  # clockwise from above
        outline = outline[::-1]
        edges = np.roll(outline, -1, axis=0) - outline
    count, lengths = len(outline), np.sqrt((edges * edges).sum(axis=1))
    lower, upper = (np.insert(outline, 1, y, axis=1) for y in (base, top))
    positions = np.stack([lower, np.roll(lower, -1, axis=0), np.roll(upper, -1, axis=0), upper], axis=1)
    u = np.cumsum(lengths)[:, None] - lengths[:, None] * (1, 0, 0, 1)
    uvs = np.stack(np.broadcast_arrays(u, (top - base) * np.array([1, 1, 0, 0])), axis=2) / repeat
    triangles = 4 * np.arange(count)[:, None] + (0, 1, 2, 0, 2, 3)
    sides = Mesh(positions.reshape(-1, 3), triangles.reshape(-1, 3), uvs.reshape(-1, 2))
    if not capped:
        return sides
    lid = triangulate(
        np.ascontiguousarray(upper), np.arange(count, dtype=np.int32), np.array([count], np.int32)
    ).numpy()
    return Mesh.merge([sides, Mesh(upper, lid, (outline - outline[0]) / repeat, np.tile((0, 1, 0), (count, 1)))])
