"""Triangles in space."""

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets import primitives
from pyengine.assets.color import WHITE, Color, rgba
from pyengine.assets.textures.texture import color_bytes
from pyengine.base import checks
from pyengine.core.base.matrices import Mat4
from pyengine.core.meshing.triangles import smooth_normals, transform_vertices
from pyengine.core.render.geometry import Geometry
from pyengine.errors import BadValueError

_FARTHEST = 1e15


class Mesh:
    """Immutable arrays of vertices, and the triangles between them. Front faces are counter-clockwise.

    `colors` are RGB or RGBA: integers from 0 to 255, or floats from 0 to 1. Without `normals`, each vertex
    gets the mean of its faces'. The primitives have size 1, are centred on the origin, and are shared:
    two calls of `Mesh.cube()` give one mesh.
    """

    __slots__ = ("__weakref__", "_colors", "_geometry", "_name", "_normals", "_positions", "_triangles", "_uvs")

    def __init__(
        self,
        positions: ArrayLike,
        triangles: ArrayLike,
        uvs: ArrayLike | None = None,
        normals: ArrayLike | None = None,
        colors: ArrayLike | None = None,
        *,
        name: str | None = None,
    ) -> None:
        self._positions = checks.frozen(checks.array("positions", positions, np.float64, None, 3))
        self._triangles = checks.frozen(checks.array("triangles", triangles, np.int32, None, 3))
        count = len(self._positions)
        if not len(self._triangles):
            raise BadValueError("a mesh needs at least one triangle")
        for index in (self._triangles.min(), self._triangles.max()):
            if not 0 <= index < count:
                raise BadValueError(f"a triangle uses vertex {index}, but there are {count} positions")
        if np.abs(self._positions).max() > _FARTHEST:
            raise BadValueError(f"positions must be within {_FARTHEST:g} of the origin")
        if normals is None:
            normals = smooth_normals(self._positions, self._triangles)
        if colors is not None:
            colors = color_bytes("colors", colors)
        self._normals = checks.frozen(checks.array("normals", normals, np.float32, count, 3))
        self._uvs = None if uvs is None else checks.frozen(checks.array("uvs", uvs, np.float32, count, 2))
        self._colors = None if colors is None else checks.frozen(checks.array("colors", colors, np.uint8, count, 4))
        self._name = None if name is None else checks.instance("name", name, str)
        self._geometry: Geometry | None = None

    @property
    def positions(self) -> NDArray[np.float64]:
        return self._positions

    @property
    def triangles(self) -> NDArray[np.int32]:
        return self._triangles

    @property
    def uvs(self) -> NDArray[np.float32] | None:
        return self._uvs

    @property
    def normals(self) -> NDArray[np.float32]:
        return self._normals

    @property
    def colors(self) -> NDArray[np.uint8] | None:
        """RGBA from 0 to 255."""
        return self._colors

    @property
    def name(self) -> str | None:
        return self._name

    def __reduce__(self) -> tuple[object, ...]:
        """Without its clusters, which are compiled."""
        arrays = self._positions, self._triangles, self._uvs, self._normals, self._colors
        return partial(Mesh, name=self._name), arrays

    def __repr__(self) -> str:
        return f"<Mesh {self._name or 'unnamed'}, {len(self._triangles):,} triangles>"

    @staticmethod
    @lru_cache(1)
    def cube() -> "Mesh":
        """With the whole texture on each face."""
        return Mesh(*primitives.cube(), name="cube")

    @staticmethod
    @lru_cache(1)
    def quad() -> "Mesh":
        """Upright, facing +Z."""
        return Mesh(*primitives.face((0, 0, 1), (0, 1, 0), 0), name="quad")

    @staticmethod
    @lru_cache(8)
    def plane(cells: int = 1, repeat: float = 1.0) -> "Mesh":
        """Level, facing up, with `cells` along each side and the texture `repeat` times."""
        arrays = primitives.plane(checks.integer("cells", cells, 1, 2048), checks.number("repeat", repeat))
        return Mesh(*arrays, name="plane")

    @staticmethod
    @lru_cache(8)
    def sphere(segments: int = 16) -> "Mesh":
        return Mesh(*primitives.sphere(checks.integer("segments", segments, 3, 2048)), name="sphere")

    @staticmethod
    @lru_cache(8)
    def cylinder(segments: int = 16) -> "Mesh":
        return Mesh(*primitives.tapered(0.5, checks.integer("segments", segments, 3, 2048)), name="cylinder")

    @staticmethod
    @lru_cache(8)
    def cone(segments: int = 16) -> "Mesh":
        return Mesh(*primitives.tapered(0.0, checks.integer("segments", segments, 3, 2048)), name="cone")

    @staticmethod
    def merge(meshes: "Iterable[Mesh]", *, name: str | None = None) -> "Mesh":
        """One mesh from several, which is then one draw."""
        parts = [checks.instance("each of meshes", mesh, Mesh) for mesh in meshes]
        if not parts:
            raise BadValueError("there are no meshes to merge")
        starts = np.cumsum([0] + [len(part.positions) for part in parts[:-1]])
        uvs = colors = None
        if any(part.uvs is not None for part in parts):
            uvs = np.concatenate([np.zeros((len(p.positions), 2)) if p.uvs is None else p.uvs for p in parts])
        if any(part.colors is not None for part in parts):
            colors = np.concatenate([p._colors_or_white() for p in parts])
        positions, normals = (
            np.concatenate([p.positions for p in parts]),
            np.concatenate([p.normals for p in parts]),
        )
        triangles = np.concatenate([p.triangles + start for p, start in zip(parts, starts, strict=True)])
        return Mesh(positions, triangles, uvs, normals, colors, name=name)

    def transformed(self, matrix: Mat4) -> "Mesh":
        """A copy that is moved, turned or scaled. A mirrored copy still faces outwards."""
        positions, normals, mirrored = transform_vertices(matrix, self._positions, self._normals)
        triangles = self._triangles[:, ::-1] if mirrored else self._triangles
        return Mesh(positions, triangles, self._uvs, normals, self._colors, name=self._name)

    def tinted(self, color: Color) -> "Mesh":
        """A copy whose vertex colours are multiplied by a colour."""
        colors = (self._colors_or_white().astype(np.int32) * rgba(color) + 127) // 255
        return Mesh(self._positions, self._triangles, self._uvs, self._normals, colors, name=self._name)

    def faceted(self) -> "Mesh":
        """A copy in which each triangle has its own vertices and is lit flat."""
        corners = self._triangles.ravel()
        uvs, colors = (None if values is None else values[corners] for values in (self._uvs, self._colors))
        triangles = np.arange(len(corners)).reshape(-1, 3)
        return Mesh(self._positions[corners], triangles, uvs, None, colors, name=self._name)

    def _colors_or_white(self) -> NDArray[np.uint8]:
        return np.tile(np.array(WHITE, np.uint8), (len(self._positions), 1)) if self._colors is None else self._colors


def packed_mesh(mesh: Mesh) -> object:
    return [mesh.positions, mesh.triangles, mesh.uvs, mesh.normals, mesh.colors, mesh.name]


def unpacked_mesh(packed: Any) -> Mesh:
    *arrays, name = packed
    return Mesh(*arrays, name=name)


def geometry_of(mesh: Mesh) -> Geometry:
    """The mesh in clusters, built when it is first spawned."""
    if mesh._geometry is None:
        mesh._geometry = Geometry(mesh.positions, mesh.triangles, mesh.normals, mesh.uvs, mesh.colors)
    return mesh._geometry
