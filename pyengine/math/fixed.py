"""16.16 fixed point: from -32768 to just under 32768, in steps of 1/65536.

Every conversion, product and quotient rounds to the nearest step, halves upwards. A dot product or a
matrix row is rounded once. A result that is out of range saturates; it never wraps. The sine and cosine take
degrees, interpolate a table of quarter degrees, and are within one step of the true value.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.base import checks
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
    raw = np.empty(given.size, np.int32)
    quantize_into(checks.array("values", given.ravel(), np.float64, None), raw)
    return raw.reshape(given.shape)


def from_raw(raw: ArrayLike) -> NDArray[np.float64]:
    return checks.numeric("raw", raw).astype(np.float64) / 65536


def transform(matrix: FixedMat4, vertices: ArrayLike) -> NDArray[np.int32]:
    """Transforms (n, 3) raw 16.16 points."""
    points = checks.array("vertices", vertices, np.int32, None, 3)
    transform_into(matrix, points, points)
    return points


def gte_project(
    vertices: ArrayLike, rotation: ArrayLike, translation: ArrayLike, h: int, offset: ArrayLike
) -> NDArray[np.int32]:
    """The PS1's perspective transform, bit for bit, with its saturation: (n, 3) screen x, y and z.

    All are integers. Vertices and the 3x3 rotation (4096 is 1) have 16 bits; `h` and `offset` are in pixels.
    """
    points = checks.array("vertices", vertices, np.int16, None, 3).astype(np.int32)
    registers = {
        "rotation": checks.array("rotation", rotation, np.int16, 3, 3).ravel().tolist(),
        "translation": checks.array("translation", translation, np.int32, 3).tolist(),
        "h": checks.integer("h", h, 0, 65535),
        "offset": [pixels << 16 for pixels in checks.array("offset", offset, np.int16, 2).tolist()],
    }
    screen = np.empty_like(points)
    gte_project_into(points, registers, screen)
    return screen
