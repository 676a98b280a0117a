"""Heights on a grid, from an image, an array or noise."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from pyengine.assets.importing import import_file
from pyengine.base import checks
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.meshing.heightfield import fractal_noise, scale_heights
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_TALLEST = 1e9


class Heightmap:
    """Metres at each `[row, column]`. In a `Terrain`, columns go along X and rows along Z."""

    __slots__ = ("_heights", "_name")

    def __init__(self, heights: ArrayLike, *, name: str | None = None) -> None:
        self._heights = checks.array("heights", heights, "float32", None, None)
        if not self._heights.size:
            raise BadValueError("a heightmap needs at least one height")
        self._name = None if name is None else checks.instance("name", name, str)

    @classmethod
    def load(cls, path: FilePath, *, height: float) -> Heightmap:
        """From a grey image of 8 or 16 bits, which is not kept. Black is 0 and white is `height`."""
        height = checks.number("height", height, -_TALLEST, _TALLEST)
        levels, white = import_file("heightmap", locate(path))
        heights = levels.copy("float32")
        # Levels that are floats are scaled in their own precision.
        scale_heights(heights, array_of(height, "float32").tolist() if white == 1 else height / white)
        return cls(heights, name=Path(path).name)

    @classmethod
    def noise(cls, *, height: float, seed: int = 0, hills: int = 6, size: int = 256) -> Heightmap:
        """Rolling land from 0 to `height`, with about `hills` of the largest along each side of `size` points."""
        size, seed = checks.integer("size", size, 2, 4096), checks.integer("seed", seed) % 2**32
        hills, height = checks.integer("hills", hills, 1, 4096), checks.number("height", height, -_TALLEST, _TALLEST)
        return cls(fractal_noise(size, size, hills, seed, height))

    @property
    def heights(self) -> NDArray[np.float32]:
        return self._heights.numpy()

    @property
    def name(self) -> str | None:
        return self._name

    def __repr__(self) -> str:
        return f"<Heightmap {self._name or 'unnamed'} {self._heights.shape[1]}x{self._heights.shape[0]}>"


def heights_of(heightmap: Heightmap) -> Array:
    return checks.instance("heightmap", heightmap, Heightmap)._heights
