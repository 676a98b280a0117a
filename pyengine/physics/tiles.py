"""What an engine is told of tile models. It would catch on the faces that lie between them."""

from collections import defaultdict
from dataclasses import replace
from itertools import product
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from pyengine.physics.body import Body

_CLOSE = 1e-4  # of a box's longest side
_MOST_CORNERS = 32  # of a tile whose seams the core looks for
_fillings: WeakKeyDictionary[Body, Body | None] = WeakKeyDictionary()  # many tiles share a body


def is_box(points: NDArray[np.float64]) -> bool:
    """Whether they are all the corners of a box, or of a rectangle, along their axes."""
    low, high = points.min(axis=0), points.max(axis=0)
    close = _CLOSE * (high - low).max()
    at_low, at_high = points - low <= close, high - points <= close
    corners = 1 << int((high - low > close).sum())
    return bool((at_low | at_high).all()) and len(set(map(tuple, at_low.tolist()))) == corners


def _normals(corners: NDArray[np.float64]) -> NDArray[np.float64]:
    """Each is twice as long as its triangle's area."""
    return np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])


def filling(body: Body, *, in_3d: bool) -> Body | None:
    """A solid in place of a mesh that is the whole outside of a box or a small convex shape, or all of a rectangle."""
    if body.triangles is None:
        return None
    if body not in _fillings:
        _fillings[body] = _box_for(body, body.triangles) or _hull_for(body, body.triangles)
    solid = _fillings[body]
    return solid if solid is None or in_3d or _is_prism(solid.points) else None


def _is_prism(points: NDArray[np.float64]) -> bool:
    """Along one of its axes, and with few enough corners for Box2D, which sees only the sides of a mesh."""
    size = np.ptp(points, axis=0)
    grid = np.rint((points - points.min(axis=0)) / (_CLOSE * size.max()))
    doubled = (2 * len({tuple(row) for row in np.delete(grid, axis, axis=1).tolist()}) for axis in range(3))
    return bool(size.min() > _CLOSE * size.max() and len(points) <= 16 and len(points) in doubled)


def _hull_for(body: Body, triangles: NDArray[np.int32]) -> Body | None:
    """If the mesh is closed, and every corner is behind every face."""
    if len(triangles) > 2 * _MOST_CORNERS - 4:
        return None
    corners = body.points[triangles]
    welded = [tuple(row) for row in corners.reshape(-1, 3).round(5).tolist()]
    edges = {(welded[i], welded[i + 1 if i % 3 < 2 else i - 2]) for i in range(len(welded))}
    if not edges or any((b, a) not in edges for a, b in edges):
        return None
    points, normals = np.array(sorted(set(welded))), _normals(corners)
    heights = ((points[:, None] - corners[:, 0]) * normals).sum(axis=2)
    close = _CLOSE * np.linalg.norm(normals, axis=1)
    if (heights > close).any() or not (heights < -close).any():
        return None
    return replace(body, shape="hull", points=points, triangles=None)


def _box_for(body: Body, triangles: NDArray[np.int32]) -> Body | None:
    low, high = body.points.min(axis=0), body.points.max(axis=0)
    size, corners = high - low, body.points[triangles]
    close, normals = _CLOSE * min(size.max(), 1), _normals(corners)
    if (np.sort(np.abs(normals))[:, 1] > _CLOSE * np.abs(normals).max(axis=1)).any():
        return None  # a slope
    if size.min() > close:
        corners = body.points[exposed(body.points, triangles)]
    at_low, at_high = (corners - low <= close).all(axis=1), (high - corners <= close).all(axis=1)
    areas, sides = np.abs(_normals(corners)) / 2, np.roll(size, 1) * np.roll(size, 2)
    covered = [(areas * at).sum(axis=0) for at in (at_low, at_high)]
    if not ((at_low | at_high).any(axis=1).all() and np.allclose(covered, sides, rtol=1e-5) and sides.any()):
        return None
    box = np.array(list(product(*zip(low, high, strict=True))))
    return replace(body, shape="box", points=box, triangles=None)


def exposed(points: NDArray[np.float64], triangles: NDArray[np.int32]) -> NDArray[np.int32]:
    """Without the faces that lie back to back behind another. A wall that merely has two sides stays."""
    corners = points[triangles]
    normals, middles = _normals(corners), corners.mean(axis=1)
    normals /= np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-30)
    # A corner and its direction are packed into one number, so that the opposite face is found by a sort.
    places = np.rint(corners * 1000).astype(np.int64) @ (1, 1 << 21, 1 << 42)
    facing = np.rint(normals * 500).astype(np.int64) @ np.array([1, 1 << 10, 1 << 20])[:, None] * 0x9E3779B97F4A7C1
    backed = np.asarray(np.isin(places - facing, places + facing).all(axis=1))
    if backed.all() or not backed.any():
        return triangles
    open_faces = defaultdict(list)
    for face, corner in np.argwhere(np.isin(places, places[backed]) & ~backed[:, None]).tolist():
        open_faces[places[face, corner]].append(face)
    pairs = [(face, cover) for face in np.flatnonzero(backed) for at in places[face] for cover in open_faces[at][:24]]
    faces, covers = np.array(pairs, np.intp).reshape(-1, 2).T
    apart = middles[covers] - middles[faces]
    behind = ((apart * normals[covers]).sum(axis=1) > 1e-4) & ((apart * normals[faces]).sum(axis=1) < -1e-4)
    return np.delete(triangles, faces[behind], axis=0)
