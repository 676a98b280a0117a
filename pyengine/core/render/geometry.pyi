from typing import Self, final

import numpy as np
from numpy.typing import NDArray

@final
class Geometry:
    columns: NDArray[np.int32]
    """(9, slots): position on the mesh's grid; normal and uv, as float bits; colour."""
    corners: NDArray[np.int32]
    clusters: NDArray[np.int32]
    """(n, 4): first slot, vertices, first triangle, triangles."""
    sources: NDArray[np.int32]
    """The mesh's vertex in each slot."""

    def __new__(
        cls,
        positions: NDArray[np.float64],
        triangles: NDArray[np.int32],
        normals: NDArray[np.float32],
        uvs: NDArray[np.float32] | None,
        colors: NDArray[np.uint8] | None,
    ) -> Self: ...
    def indices(self) -> NDArray[np.uint32]:
        """(triangles, 3) slots, cluster by cluster."""
