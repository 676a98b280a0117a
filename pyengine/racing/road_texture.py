"""The road's default look."""

import random
from functools import lru_cache

import numpy as np

from pyengine.assets.texture import Texture

_SIDE = 128


@lru_cache(1)
def road_texture() -> Texture:
    """One square of road, kerb to kerb: asphalt with two worn lanes, edge lines and a dashed centre line."""
    grain = np.frombuffer(random.Random(0).randbytes(_SIDE * _SIDE), np.uint8).reshape(_SIDE, _SIDE, 1) // 20
    from_edge = np.minimum(np.arange(_SIDE), np.arange(_SIDE)[::-1])
    wear = np.maximum(9 - np.abs(from_edge - 36) // 2, 0)[None, :, None]
    pixels = np.array([78, 81, 90]) + grain - wear
    pixels[:, (from_edge >= 10) & (from_edge < 12)] = 232
    pixels[: _SIDE * 3 // 8, from_edge == _SIDE // 2 - 1] = 225
    red_rows = (np.arange(_SIDE) // (_SIDE // 4) % 2 == 0)[:, None, None]
    pixels[:, from_edge < 7] = np.where(red_rows, (214, 48, 44), (238, 238, 232))
    return Texture(pixels, name="asphalt", filter="bilinear", mipmaps=True)
