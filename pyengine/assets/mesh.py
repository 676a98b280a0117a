"""Triangles in space."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from pyengine.assets.color import Color, color_bytes, rgba
from pyengine.assets.meshing import primitives
from pyengine.assets.meshing.mesh_arrays import MeshArrays, joined
from pyengine.base import checks
from pyengine.base.frozen import replace
from pyengine.core.base.matrices import Mat4
from pyengine.core.base.vectors import Vec3
from pyengine.core.meshing import surfaces
from pyengine.core.meshing.colors import tinted
from pyengine.core.meshing.triangles import separate_triangles, smooth_normals, transform_vertices
from pyengine.core.render.geometry import Geometry
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_FARTHEST = 1e15


class Mesh:
    """Immutable arrays of vertices, and the triangles between them. Front faces are counter-clockwise.

    `colors` are RGB or RGBA: integers from 0 to 255, or floats from 0 to 1. Without `normals`, each vertex
    gets the mean of its faces'. The primitives have size 1, are centred on the origin, and are shared:
    two calls of `Mesh.cube()` give one mesh.
    """

    __slots__ = ("__weakref__", "_arrays", "_geometry", "_name")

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
        points = checks.array("positions", positions, "float64", None, 3)
        corners, count = checks.array("triangles", triangles, "int32", None, 3), len(points)
        if not len(corners):
            raise BadValueError("a mesh needs at least one triangle")
        for index in (corners.min(), corners.max()):
            if not 0 <= index < count:
                raise BadValueError(f"a triangle uses vertex {index}, but there are {count} positions")
        if max(points.max(), -points.min()) > _FARTHEST:
            raise BadValueError(f"positions must be within {_FARTHEST:g} of the origin")
        self._arrays = MeshArrays(
            points,
            corners,
            None if uvs is None else checks.array("uvs", uvs, "float32", count, 2),
            checks.array(
                "normals", smooth_normals(points, corners) if normals is None else normals, "float32", count, 3
            ),
            None if colors is None else checks.array("colors", color_bytes("colors", colors), "uint8", count, 4),
        )
        self._name = None if name is None else checks.instance("name", name, str)
        self._geometry: Geometry | None = None

    @property
    def positions(self) -> NDArray[np.float64]:
        return self._arrays.positions.numpy()

    @property
    def triangles(self) -> NDArray[np.int32]:
        return self._arrays.triangles.numpy()

    @property
    def uvs(self) -> NDArray[np.float32] | None:
        return None if self._arrays.uvs is None else self._arrays.uvs.numpy()

    @property
    def normals(self) -> NDArray[np.float32]:
        return self._arrays.normals.numpy()

    @property
    def colors(self) -> NDArray[np.uint8] | None:
        """RGBA from 0 to 255."""
        return None if self._arrays.colors is None else self._arrays.colors.numpy()

    @property
    def name(self) -> str | None:
        return self._name

    def points(self) -> list[Vec3]:
        """Its positions, for a script that does without NumPy."""
        return [Vec3(*position) for position in self._arrays.positions.tolist()]

    def __reduce__(self) -> tuple[object, ...]:
        """Without its clusters, which are compiled."""
        return partial(Mesh, name=self._name), tuple(self._arrays)

    def __repr__(self) -> str:
        return f"<Mesh {self._name or 'unnamed'}, {len(self._arrays.triangles):,} triangles>"

    @staticmethod
    @lru_cache(1)
    def cube() -> Mesh:
        """With the whole texture on each face."""
        return Mesh(*primitives.cube(), name="cube")

    @staticmethod
    @lru_cache(1)
    def quad() -> Mesh:
        """Upright, facing +Z."""
        return Mesh(*primitives.face((0, 0, 1), (0, 1, 0), 0), name="quad")

    @staticmethod
    @lru_cache(8)
    def plane(cells: int = 1, repeat: float = 1.0) -> Mesh:
        """Level, facing up, with `cells` along each side and the texture `repeat` times."""
        arrays = surfaces.plane(checks.integer("cells", cells, 1, 2048), checks.number("repeat", repeat))
        return Mesh(*arrays, name="plane")

    @staticmethod
    @lru_cache(8)
    def sphere(segments: int = 16) -> Mesh:
        return Mesh(*primitives.sphere(checks.integer("segments", segments, 3, 2048)), name="sphere")

    @staticmethod
    @lru_cache(8)
    def cylinder(segments: int = 16) -> Mesh:
        return Mesh(*primitives.tapered(0.5, checks.integer("segments", segments, 3, 2048)), name="cylinder")

    @staticmethod
    @lru_cache(8)
    def cone(segments: int = 16) -> Mesh:
        return Mesh(*primitives.tapered(0.0, checks.integer("segments", segments, 3, 2048)), name="cone")

    @staticmethod
    def merge(meshes: Iterable[Mesh], *, name: str | None = None) -> Mesh:
        """One mesh from several, which is then one draw."""
        parts = [checks.instance("each of meshes", mesh, Mesh) for mesh in meshes]
        if not parts:
            raise BadValueError("there are no meshes to merge")
        return Mesh(*joined([part._arrays for part in parts]), name=name)

    def transformed(self, matrix: Mat4) -> Mesh:
        """A copy that is moved, turned or scaled. A mirrored copy still faces outwards."""
        positions, triangles, uvs, normals, colors = self._arrays
        positions, normals, mirrored = transform_vertices(matrix, positions, normals)
        return Mesh(positions, triangles[:, ::-1] if mirrored else triangles, uvs, normals, colors, name=self._name)

    def tinted(self, color: Color) -> Mesh:
        """A copy whose vertex colours are multiplied by a colour."""
        colors = tinted(self._arrays.colors_or_white(), rgba(color))
        return Mesh(*replace(self._arrays, colors=colors), name=self._name)

    def faceted(self) -> Mesh:
        """A copy in which each triangle has its own vertices and is lit flat."""
        positions, triangles, uvs, _, colors = self._arrays
        corners = triangles.reshape(-1)
        uvs, colors = (None if values is None else values.take(corners) for values in (uvs, colors))
        return Mesh(positions.take(corners), separate_triangles(len(triangles)), uvs, None, colors, name=self._name)

    def simplified(self, share: float) -> Mesh:
        """A copy with about that share of the triangles. Its outline, creases and texture seams are the last to go."""
        from pyengine.assets.meshing.simplifying import simplified

        return Mesh(*next(simplified([self._arrays], share)).arrays, name=self._name)


def arrays_of(mesh: Mesh) -> MeshArrays:
    """The public properties give NumPy's views of these."""
    return mesh._arrays


def geometry_of(mesh: Mesh) -> Geometry:
    """The mesh in clusters, built when it is first spawned."""
    if mesh._geometry is None:
        mesh._geometry = Geometry(*mesh._arrays)
    return mesh._geometry
