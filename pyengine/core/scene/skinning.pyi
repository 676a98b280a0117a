from typing import Any, Self, final

from numpy.typing import ArrayLike

from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Float32s, Float64s
from pyengine.core.render.geometry import Geometry

@final
class Skin:
    def __new__(
        cls,
        positions: Float64s,
        normals: Float32s,
        nodes: ArrayLike,
        binds: ArrayLike | None = None,
        joints: ArrayLike | None = None,
        weights: ArrayLike | None = None,
        normalised: bool = False,
        shape_nodes: ArrayLike | None = None,
        shape_rests: ArrayLike | None = None,
        shape_moves: ArrayLike | None = None,
    ) -> Self:
        """`joints` index `nodes` and their inverse bind matrices. Without them, the first carries every vertex.

        With `normalised`, weights that add up to 1 but for rounding are kept as they are.

        A shape key's weight is the X of its node, less its rest. For each key, a vertex has six `shape_moves`: how its
        position and its normal change at a weight of 1.
        """

    def arguments(self) -> dict[str, Any]:
        """Those that make the same skin again."""

    def posed(self, matrices: Float64s) -> tuple[Array, Array, Array]:
        """Positions, normals, and 1 for each vertex that is mirrored, for a skeleton's matrices."""

@final
class Deformer:
    """Rewrites a geometry to follow a skin. It must be one object's own, with its triangles not yet mirrored."""

    geometry: Geometry

    def __new__(cls, skin: Skin, geometry: Geometry) -> Self: ...
