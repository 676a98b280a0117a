"""The arrays of the simple shapes, each of size 1 about the origin."""

from math import pi

from pyengine.assets.meshing.mesh_arrays import MeshArrays, joined
from pyengine.core.base.arrays import array_of, full
from pyengine.core.base.scalars import cos, sin
from pyengine.core.base.vectors import Vec3
from pyengine.core.meshing import surfaces
from pyengine.core.meshing.triangles import grid_triangles

_SQUARE = (0, 0), (1, 0), (0, 1), (1, 1)  # a 2 x 2 grid of UVs


def face(normal: tuple[int, int, int], up: tuple[int, int, int], distance: float) -> MeshArrays:
    out, top = Vec3(*normal), Vec3(*up)
    corners = array_of([top.cross(out) * (u - 0.5) + top * (0.5 - v) + out * distance for u, v in _SQUARE])
    return MeshArrays(corners, grid_triangles(2, 2), array_of(_SQUARE, "float32"), full(normal, "float32", 4, 3))


def cube() -> MeshArrays:
    sides = [face(normal, (0, 1, 0), 0.5) for normal in ((0, 0, 1), (1, 0, 0), (0, 0, -1), (-1, 0, 0))]
    return joined([*sides, face((0, 1, 0), (0, 0, -1), 0.5), face((0, -1, 0), (0, 0, 1), 0.5)])


def _lathe(outline: list[tuple[float, float, float, float]], segments: int) -> MeshArrays:
    return MeshArrays(*surfaces.lathe(array_of(outline, "float64"), segments))


def sphere(segments: int) -> MeshArrays:
    rings = max(segments // 2, 2)
    rows = [(sin(pi * ring / rings) if ring < rings else 0.0, cos(pi * ring / rings)) for ring in range(rings + 1)]
    return _lathe([(out / 2, up / 2, out, up) for out, up in rows], segments)


def tapered(top_radius: float, segments: int) -> MeshArrays:
    """A cylinder or a cone, with its ends."""
    slope = 0.5 - top_radius
    parts = [
        _lathe([(top_radius, 0.5, 1, slope), (0.5, -0.5, 1, slope)], segments),
        _lathe([(0.5, -0.5, 0, -1), (0, -0.5, 0, -1)], segments),
    ]
    if top_radius:
        parts.append(_lathe([(0, 0.5, 0, 1), (top_radius, 0.5, 0, 1)], segments))
    return joined(parts)
