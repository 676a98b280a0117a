"""Heights on a grid, from an image, an array or noise."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.pack import prebaked
from pyengine.base import checks
from pyengine.base.home import locate
from pyengine.base.storage import FilePath, read_bytes
from pyengine.core.meshing.heightfield import fractal_noise
from pyengine.errors import AssetError, BadValueError
from pyengine.importers.images import low_bytes, opened_image, upright

if TYPE_CHECKING:
    from PIL.Image import Image

_TALLEST = 1e9


class Heightmap:
    """Metres at each `[row, column]`. In a `Terrain`, columns go along X and rows along Z."""

    __slots__ = ("_heights", "_name")

    def __init__(self, heights: ArrayLike, *, name: str | None = None) -> None:
        self._heights = checks.frozen(checks.array("heights", heights, np.float32, None, None))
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
            lambda: made(_read_heights(path, height)),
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


def _read_heights(path: FilePath, height: float) -> NDArray[np.number]:
    with opened_image(path, heights=True) as image, opened_image(path, heights=True) as again:
        low, high = low_bytes(again), upright(image)
        levels, white = _grey_levels(high) if low is None else (_deep_grey(high, upright(low)), 65535)
    if not (levels.min() >= 0 and levels.max() <= white):
        raise AssetError(path, f"holds values from {levels.min()} to {levels.max()}; black is 0 and white {white}")
    return levels * (height / white)


def _deep_grey(high: "Image", low: "Image") -> NDArray[np.number]:
    """From the two bytes of red, green and blue, weighed as Pillow does those of 8 bits."""
    levels = np.zeros((high.height, high.width), np.uint32)
    for band, share in zip("RGB", (299, 587, 114), strict=True):
        levels += share * (np.asarray(high.getchannel(band), np.uint32) << 8 | np.asarray(low.getchannel(band)))
    return (levels + 500) // 1000


def _grey_levels(image: "Image") -> tuple[NDArray[np.number], int]:
    """And the level of white."""
    if image.mode.startswith("I"):  # 16 bits, which Pillow's conversion would clip
        return np.asarray(image), 65535
    if image.mode == "F":
        return np.asarray(image), 1
    return np.asarray((image.convert("RGBA") if image.mode == "P" else image).convert("L")), 255
