"""16.16 fixed point: from -32768 to just under 32768, in steps of 1/65536.

Every conversion, product and quotient rounds to the nearest step, halves upwards. A dot product or a
matrix row is rounded once. A result that is out of range saturates; it never wraps. The sine and cosine take
degrees, interpolate a table of quarter degrees, and are within one step of the true value.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from pyengine.base import checks
from pyengine.core.base.arrays import zeros
from pyengine.core.base.fixed import (
    Fixed,
    FixedMat4,
    FixedVec3,
    cos_degrees,
    gte_project_into,
    quantize_into,
    sin_degrees,
    transform_into,
)

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

__all__ = [
    "Fixed",
    "FixedMat4",
    "FixedVec3",
    "cos_degrees",
    "from_raw",
    "gte_project",
    "sin_degrees",
    "to_raw",
    "transform",
]


def to_raw(values: ArrayLike) -> NDArray[np.int32]:
    """Real numbers as 16.16 integers, in the same shape."""
    given = checks.numeric("values", values)
    raw = zeros("int32", given.size)
    quantize_into(checks.array("values", given.reshape(-1), "float64", None), raw)
    return raw.numpy().reshape(given.shape)


def from_raw(raw: ArrayLike) -> NDArray[np.float64]:
    values: NDArray[np.float64] = checks.numeric("raw", raw).copy("float64").numpy()
    return values / 65536


def transform(matrix: FixedMat4, vertices: ArrayLike) -> NDArray[np.int32]:
    """Transforms (n, 3) raw 16.16 points."""
    points = checks.array("vertices", vertices, "int32", None, 3).copy()
    transform_into(matrix, points, points)
    return points.numpy()


def gte_project(
    vertices: ArrayLike, rotation: ArrayLike, translation: ArrayLike, h: int, offset: ArrayLike
) -> NDArray[np.int32]:
    """The PS1's perspective transform, bit for bit, with its saturation: (n, 3) screen x, y and z.

    All are integers. Vertices and the 3x3 rotation (4096 is 1) have 16 bits; `h` and `offset` are in pixels.
    """
    points = checks.array("vertices", vertices, "int16", None, 3).copy("int32")
    registers = {
        "rotation": checks.array("rotation", rotation, "int16", 3, 3).reshape(-1).tolist(),
        "translation": checks.array("translation", translation, "int32", 3).tolist(),
        "h": checks.integer("h", h, 0, 65535),
        "offset": [pixels << 16 for pixels in checks.array("offset", offset, "int16", 2).tolist()],
    }
    screen = zeros("int32", *points.shape)
    gte_project_into(points, registers, screen)
    return screen.numpy()
