"""What the kernels take: packed arrays of one type. The runtime passes its own, and the importers NumPy's."""

from typing import Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from pyengine.core.base.arrays import Array

DType: TypeAlias = Literal[
    "uint8", "int8", "uint16", "int16", "uint32", "int32", "uint64", "int64", "float32", "float64"
]
Uint8s: TypeAlias = Array | NDArray[np.uint8]
Int16s: TypeAlias = Array | NDArray[np.int16]
Int32s: TypeAlias = Array | NDArray[np.int32]
Int64s: TypeAlias = Array | NDArray[np.int64]
Float32s: TypeAlias = Array | NDArray[np.float32]
Float64s: TypeAlias = Array | NDArray[np.float64]
