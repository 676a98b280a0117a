"""The arrays of the simple shapes, each of size 1 about the origin."""

from math import pi
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.core.base.scalars import cos, sin
from pyengine.core.meshing.triangles import grid_triangles

_SQUARE = np.array([(0, 0), (1, 0), (0, 1), (1, 1)], np.float64)  # a 2 x 2 grid of UVs


class Arrays(NamedTuple):
    positions: NDArray[np.float64]
    triangles: NDArray[np.int32]
    uvs: NDArray[np.float64]
    normals: NDArray[np.float64]


def _joined(parts: list[Arrays]) -> Arrays:
    starts = np.cumsum([0] + [len(part.positions) for part in parts[:-1]])
    shifted = [p._replace(triangles=p.triangles + start) for p, start in zip(parts, starts, strict=True)]
    return Arrays(*(np.concatenate(column) for column in zip(*shifted, strict=True)))


def face(normal: tuple[int, int, int], up: tuple[int, int, int], distance: float) -> Arrays:
    right = np.cross(up, normal)
    positions = np.outer(_SQUARE[:, 0] - 0.5, right) + np.outer(0.5 - _SQUARE[:, 1], up)
    normals = np.tile(np.array(normal, np.float64), (4, 1))
    return Arrays(positions + normals * distance, grid_triangles(2, 2), _SQUARE, normals)


def cube() -> Arrays:
    sides = [face(normal, (0, 1, 0), 0.5) for normal in ((0, 0, 1), (1, 0, 0), (0, 0, -1), (-1, 0, 0))]
    return _joined([*sides, face((0, 1, 0), (0, 0, -1), 0.5), face((0, -1, 0), (0, 0, 1), 0.5)])


def plane(cells: int, repeat: float) -> Arrays:
    u, v = (each.ravel() for each in np.meshgrid(*[np.arange(cells + 1) / cells] * 2))
    positions = np.column_stack([u - 0.5, np.zeros_like(u), v - 0.5])
    normals = np.tile([0.0, 1.0, 0.0], (len(u), 1))
    return Arrays(positions, grid_triangles(cells + 1, cells + 1), np.column_stack([u, v]) * repeat, normals)


def _lathe(outline: list[tuple[float, float, float, float]], segments: int) -> Arrays:
    """Spins rows of (radius, y, outward normal, upward normal), top first, about the y axis."""
    turns = [2 * pi * (step % segments) / segments for step in range(segments + 1)]
    x, z = np.array([-sin(turn) for turn in turns]), np.array([-cos(turn) for turn in turns])
    radius, y, outward, upward = (column[:, None] for column in np.array(outline).T)
    positions = np.dstack(np.broadcast_arrays(radius * x, y, radius * z)).reshape(-1, 3)
    normals = np.dstack(np.broadcast_arrays(outward * x, upward, outward * z)).reshape(-1, 3)
    u, v = np.meshgrid(np.arange(segments + 1) / segments, np.arange(len(outline)) / (len(outline) - 1))
    triangles = grid_triangles(len(outline), segments + 1)
    on_axis = np.repeat(radius[:, 0] == 0, segments + 1)
    has_area = on_axis[triangles].sum(axis=1) < 2
    return Arrays(positions, triangles[has_area], np.column_stack([u.ravel(), v.ravel()]), normals)


def sphere(segments: int) -> Arrays:
    rings = max(segments // 2, 2)
    rows = [(sin(pi * ring / rings) if ring < rings else 0.0, cos(pi * ring / rings)) for ring in range(rings + 1)]
    return _lathe([(out / 2, up / 2, out, up) for out, up in rows], segments)


def tapered(top_radius: float, segments: int) -> Arrays:
    """A cylinder or a cone, with its ends."""
    slope = 0.5 - top_radius
    parts = [
        _lathe([(top_radius, 0.5, 1, slope), (0.5, -0.5, 1, slope)], segments),
        _lathe([(0.5, -0.5, 0, -1), (0, -0.5, 0, -1)], segments),
    ]
    if top_radius:
        parts.append(_lathe([(0, 0.5, 0, 1), (top_radius, 0.5, 0, 1)], segments))
    return _joined(parts)
