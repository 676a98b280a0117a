from typing import Self, final

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Float64s, Int32s, Uint8s

@final
class Geometry:
    columns: Array
    """(9, slots): position on the mesh's grid; normal and uv, as float bits; colour."""
    corners: Array
    clusters: Array
    """(n, 4): first slot, vertices, first triangle, triangles."""
    sources: Array
    """The mesh's vertex in each slot."""

    def __new__(
        cls,
        positions: Float64s,
        triangles: Int32s,
        uvs: Float32s | None,
        normals: Float32s,
        colors: Uint8s | None,
    ) -> Self: ...
    def indices(self) -> Array:
        """(triangles, 3) slots, cluster by cluster."""
