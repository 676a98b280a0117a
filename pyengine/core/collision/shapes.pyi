from typing import Self, final

from pyengine.core.buffers import Float64s, Int32s

@final
class Shape:
    """All within `radius` of the hull of the points; or else those of the triangles that have an area."""

    def __new__(cls, points: Float64s, radius: float, triangles: Int32s | None = None) -> Self: ...
    @property
    def nbytes(self) -> int: ...
