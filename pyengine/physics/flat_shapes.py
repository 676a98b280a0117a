"""Shapes as they look along one axis."""

import math
from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

Pair = tuple[float, float]
Segment = tuple[Pair, Pair]

_EDGE_ON = 0.1  # the sine of the angle by which a wall may lean
_STRAIGHT = 0.001  # metres that a joint may lie off a line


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


def walls(points: NDArray[np.float64], triangles: NDArray[np.int32]) -> list[Segment]:
    """Segments for the triangles that are seen edge on. A point's third number is its depth."""
    corners = points[triangles]
    normals = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    edge_on = np.abs(normals[:, 2]) < _EDGE_ON * np.linalg.norm(normals, axis=1)
    flat = corners[edge_on, :, :2].round(3)
    edges = np.stack([flat, np.roll(flat, 1, axis=1)], axis=2)
    lengths = np.linalg.norm(edges[:, :, 0] - edges[:, :, 1], axis=2)
    longest = edges[np.arange(len(edges)), lengths.argmax(axis=1)]
    sides: dict[Segment, set[bool]] = defaultdict(set)
    for edge, normal in zip(longest.tolist(), normals[edge_on, :2].tolist(), strict=True):
        if math.dist(*edge) > 0.01:
            a, b = sorted(map(tuple, edge))
            sides[a, b].add(_area(a, b, (a[0] + normal[0], a[1] + normal[1])) > 0)
    left, right, both = (
        [segment for segment, faced in sides.items() if faced == kind] for kind in ({True}, {False}, {True, False})
    )
    faces = _joined(left) + [run[::-1] for run in _joined(right)]  # each faces its left
    seams = {joint: (run[0], run[-1]) for run in faces for joint in run[1:-1]}

    def is_buried(end: Pair, other: Pair) -> bool:
        """Two tiles lie back to back behind a face."""
        return end in seams and _area(*seams[end], other) < 0

    thin = [run for run in _joined(both) if not (is_buried(run[0], run[-1]) or is_buried(run[-1], run[0]))]
    return sorted((min(run[0], run[-1]), max(run[0], run[-1])) for run in faces + thin)


def _joined(segments: list[Segment]) -> list[list[Pair]]:
    """The points of each straight run. A body would catch on the joints of its pieces."""
    runs: dict[Pair, list[list[Pair]]] = defaultdict(list)  # by their last points
    for a, b in sorted(segments):
        run = next((run for run in runs[a] if abs(_area(run[0], a, b)) < _STRAIGHT * math.dist(a, b)), [a])
        if len(run) > 1:
            runs[a].remove(run)
        run.append(b)
        runs[b].append(run)
    return [run for ending in runs.values() for run in ending]
