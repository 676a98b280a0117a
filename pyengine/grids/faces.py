"""A grid as meshes, for where it cannot be raycast."""

from collections.abc import Iterator

from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.core.base.arrays import Array
from pyengine.core.meshing.grid_faces import level_quads, wall_quads
from pyengine.core.meshing.triangles import repeated


def _quads(corners: Array, uvs: Array, name: str) -> Mesh:
    return Mesh(corners, repeated(arrays_of(Mesh.quad()).triangles, len(corners) // 4, 4), uvs, name=name)


def wall_meshes(cells: Array) -> Iterator[tuple[int, int, Mesh]]:
    """Yields (kind, side, mesh). Faces that nobody can see are left out."""
    for side in range(4):
        for kind, (corners, uvs) in wall_quads(cells, side).items():
            yield kind, side, _quads(corners, uvs, "walls")


def level_mesh(width: int, height: int, *, ceiling: bool) -> Mesh:
    return _quads(*level_quads(width, height, ceiling), "ceiling" if ceiling else "floor")
