from typing import Self, final

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.core.render.geometry import Geometry

@final
class Skin:
    def __new__(
        cls,
        positions: NDArray[np.float64],
        normals: NDArray[np.float32],
        nodes: ArrayLike,
        binds: ArrayLike | None = None,
        joints: ArrayLike | None = None,
        weights: ArrayLike | None = None,
    ) -> Self:
        """`joints` index `nodes` and their inverse bind matrices. Without them, the first carries every vertex."""

    def posed(
        self, matrices: NDArray[np.float64]
    ) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.uint8]]:
        """Positions, normals, and 1 for each vertex that is mirrored, for a skeleton's matrices."""

@final
class Deformer:
    """Rewrites a geometry to follow a skin. It must be one object's own, with its triangles not yet mirrored."""

    geometry: Geometry

    def __new__(cls, skin: Skin, geometry: Geometry) -> Self: ...
