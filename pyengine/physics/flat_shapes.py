"""Shapes as they look along one axis."""

import numpy as np
from numpy.typing import NDArray

Pair = tuple[float, float]

_EDGE_ON = 0.1  # the sine of the angle by which a wall may lean


def _area(a: Pair, b: Pair, c: Pair) -> float:
    return (b[0] - a[0]) * (c[1] - a[1]) - (b[1] - a[1]) * (c[0] - a[0])


def outline(points: NDArray[np.float64], most: int) -> list[Pair]:
    """The convex hull (Andrew), less the corners that add least area."""
    ordered = sorted({(x, y) for x, y in points.round(4).tolist()})
    hull: list[Pair] = []
    for side in (ordered, ordered[::-1]):
        chain: list[Pair] = []
        for point in side:
            while len(chain) > 1 and _area(chain[-2], chain[-1], point) <= 0:
                chain.pop()
            chain.append(point)
        hull += chain[:-1]
    while len(hull) > most:
        del hull[min(range(len(hull)), key=lambda i: _area(hull[i - 1], hull[i], hull[(i + 1) % len(hull)]))]
    return hull or ordered


def walls(points: NDArray[np.float64], triangles: NDArray[np.int32]) -> list[tuple[Pair, Pair]]:
    """A segment for each triangle that is seen edge on. A point's third number is its depth."""
    corners = points[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    flat = corners[np.abs(normals[:, 2]) < _EDGE_ON * np.linalg.norm(normals, axis=1), :, :2].round(3)
    edges = np.stack([flat, np.roll(flat, 1, axis=1)], axis=2)
    lengths = np.linalg.norm(edges[:, :, 0] - edges[:, :, 1], axis=2)
    longest = edges[np.arange(len(edges)), lengths.argmax(axis=1)][lengths.max(axis=1) > 0.01]
    return sorted({(min(a, b), max(a, b)) for a, b in (map(tuple, edge) for edge in longest.tolist())})
