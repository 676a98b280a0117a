"""Heights on a grid, from an image, an array or noise."""

from functools import partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.importing import import_file
from pyengine.assets.pack import prebaked
from pyengine.base import checks, numpy_checks
from pyengine.base.home import locate
from pyengine.base.storage import FilePath, read_bytes
from pyengine.core.meshing.heightfield import fractal_noise
from pyengine.errors import BadValueError

_TALLEST = 1e9


class Heightmap:
    """Metres at each `[row, column]`. In a `Terrain`, columns go along X and rows along Z."""

    __slots__ = ("_heights", "_name")

    def __init__(self, heights: ArrayLike, *, name: str | None = None) -> None:
        self._heights = numpy_checks.frozen(numpy_checks.array("heights", heights, np.float32, None, None))
        if not self._heights.size:
            raise BadValueError("a heightmap needs at least one height")
        self._name = None if name is None else checks.instance("name", name, str)

    @classmethod
    def load(cls, path: FilePath, *, height: float) -> "Heightmap":
        """From a grey image of 8 or 16 bits, which is not kept. Black is 0 and white is `height`."""
        height = checks.number("height", height, -_TALLEST, _TALLEST)
        path, made = locate(path), partial(cls, name=Path(path).name)
        return prebaked(
            "heights 2",
            lambda: (read_bytes(path), height),
            lambda: made(import_file("heightmap", path, height)),
            made,
            lambda heightmap: heightmap.heights,
        )

    @classmethod
    def noise(cls, *, height: float, seed: int = 0, hills: int = 6, size: int = 256) -> "Heightmap":
        """Rolling land from 0 to `height`, with about `hills` of the largest along each side of `size` points."""
        size, seed = checks.integer("size", size, 2, 4096), checks.integer("seed", seed) % 2**32
        shares = fractal_noise(size, size, checks.integer("hills", hills, 1, 4096), seed)
        return cls(shares * checks.number("height", height, -_TALLEST, _TALLEST))

    @property
    def heights(self) -> NDArray[np.float32]:
        return self._heights

    @property
    def name(self) -> str | None:
        return self._name

    def __repr__(self) -> str:
        return f"<Heightmap {self._name or 'unnamed'} {self._heights.shape[1]}x{self._heights.shape[0]}>"
