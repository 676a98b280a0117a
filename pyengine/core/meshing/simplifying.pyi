from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Float64s, Int32s, Uint8s

def simplify(
    positions: Float64s,
    triangles: Int32s,
    uvs: Float32s | None,
    colors: Uint8s | None,
    parts: Int32s | None,
    wanted: int,
) -> tuple[Array, Array]:
    """The triangles that are left, and for each vertex the one whose position it now has.

    A line where UVs, colours or parts jump is kept as a border is. Triangles with no area may all go.
    """

def used_vertices(triangles: Int32s, low: int, high: int) -> tuple[Array, Array]:
    """The triangles among the vertices from `low` up to `high`, renumbered, and the vertices that they use."""
