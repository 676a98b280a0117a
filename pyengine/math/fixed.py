"""16.16 fixed point: from -32768 to just under 32768, in steps of 1/65536.

Every conversion, product and quotient rounds to the nearest step, halves upwards. A dot product or a
matrix row is rounded once. A result that is out of range saturates; it never wraps. `sin` and `cos` take
degrees, interpolate a table of quarter degrees, and are within one step of the true value.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine import checks
from pyengine.core.fixed import Fixed, FixedMat4, FixedVec3, cos, quantize_into, sin, transform_into

__all__ = ["Fixed", "FixedMat4", "FixedVec3", "cos", "from_raw", "sin", "to_raw", "transform"]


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
