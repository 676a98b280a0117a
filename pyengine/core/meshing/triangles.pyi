from pyengine.core.base.arrays import Array
from pyengine.core.base.matrices import Mat4
from pyengine.core.buffers import Float32s, Float64s, Int32s, Uint8s

def smooth_normals(positions: Float64s, triangles: Int32s) -> Array:
    """The mean of each vertex's faces, weighed by area; up for one that has none."""

def transform_vertices(matrix: Mat4, positions: Float64s, normals: Float32s) -> tuple[Array, Array, bool]:
    """The new positions and normals, and whether the matrix mirrors."""

def extent_along(positions: Float64s, x: float, y: float, z: float) -> float:
    """From the first of them to the last, along a direction of length 1."""

def cylinder_around(positions: Float64s, triangles: Int32s) -> tuple[float, float, float]:
    """Its radius about the y axis, its bottom and its top, for the vertices that a triangle uses."""

def box_around(positions: Float64s, triangles: Int32s) -> tuple[tuple[float, float, float], tuple[float, float, float]]:
    """The lowest and the highest corner, of the vertices that a triangle uses."""

def shifted(triangles: Int32s, by: int) -> Array:
    """For vertices that now follow `by` others."""

def repeated(triangles: Int32s, copies: int, vertices: int) -> Array:
    """For copies of a mesh that lie one after another."""

def separate_triangles(count: int) -> Array:
    """That share no vertex: (0, 1, 2), (3, 4, 5) and so on."""

def grid_triangles(rows: int, columns: int) -> Array:
    """For points in rows. They face a viewer who sees the rows go down and the columns go right."""

def triangulate(positions: Float64s, vertices: Int32s, sizes: Int32s) -> Array:
    """Cuts polygons of `sizes` corners into corners - 2 triangles each. The result indexes `vertices`."""

def flipped(triangles: Int32s, mirrored: Uint8s) -> Array:
    """Each that has most of its vertices `mirrored` runs the other way round."""
