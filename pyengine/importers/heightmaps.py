"""Reads heights from a grey image, keeping all 16 bits where it has them."""

from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL.Image import Image

from pyengine.assets.textures.pillow import upright
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, array_of
from pyengine.errors import AssetError
from pyengine.importers.images import opened_image

_LOW_BYTES = {"RGB;16B": "RGB;16L", "RGBA;16B": "RGBA;16L", "LA;16B": "RGBA"}


def read_heights(path: FilePath) -> tuple[Array, int]:
    """The grey levels, and that of white."""
    with opened_image(path, heights=True) as image, opened_image(path, heights=True) as again:
        low, high = _low_bytes(again), upright(image)
        levels, white = _grey_levels(high) if low is None else (_deep_grey(high, upright(low)), 65535)
    if not (levels.min() >= 0 and levels.max() <= white):
        raise AssetError(path, f"holds values from {levels.min()} to {levels.max()}; black is 0 and white {white}")
    return array_of(levels, "float32" if white == 1 else "uint8" if white == 255 else "uint16"), white


def _deep_grey(high: Image, low: Image) -> NDArray[np.number]:
    """From the two bytes of red, green and blue, weighed as Pillow does those of 8 bits."""
    levels = np.zeros((high.height, high.width), np.uint32)
    for band, share in zip("RGB", (299, 587, 114), strict=True):
        levels += share * (np.asarray(high.getchannel(band), np.uint32) << 8 | np.asarray(low.getchannel(band)))
    return (levels + 500) // 1000


def _grey_levels(image: Image) -> tuple[NDArray[np.number], int]:
    """And the level of white."""
    if image.mode.startswith("I"):  # 16 bits, which Pillow's conversion would clip
        return np.asarray(image), 65535
    if image.mode == "F":
        return np.asarray(image), 1
    return np.asarray((image.convert("RGBA") if image.mode == "P" else image).convert("L")), 255


def _low_bytes(image: Image) -> Image | None:
    """Pillow keeps only the high bytes of a 16-bit PNG that is not plain grey. This decodes the others, as RGB."""
    tiles: list[Any] = getattr(image, "tile", [])
    if image.format != "PNG" or not tiles or tiles[0].args not in _LOW_BYTES:
        return None
    layout = tiles[0].args
    tiles[0] = tiles[0]._replace(args=_LOW_BYTES[layout])
    return image.getchannel("G").convert("RGB") if layout.startswith("LA") else image.convert("RGB")
