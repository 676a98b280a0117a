import numpy as np
from numpy.typing import NDArray

from pyengine.core.base.matrices import Mat4

def smooth_normals(positions: NDArray[np.float64], triangles: NDArray[np.int32]) -> NDArray[np.float64]:
    """The mean of each vertex's faces, weighed by area; up for one that has none."""

def transform_vertices(
    matrix: Mat4, positions: NDArray[np.float64], normals: NDArray[np.float32]
) -> tuple[NDArray[np.float64], NDArray[np.float64], bool]:
    """The new positions and normals, and whether the matrix mirrors."""

def grid_triangles(rows: int, columns: int) -> NDArray[np.int32]:
    """For points in rows. They face a viewer who sees the rows go down and the columns go right."""

def triangulate(
    positions: NDArray[np.float64], vertices: NDArray[np.int32], sizes: NDArray[np.int32]
) -> NDArray[np.int32]:
    """Cuts polygons of `sizes` corners into corners - 2 triangles each. The result indexes `vertices`."""
