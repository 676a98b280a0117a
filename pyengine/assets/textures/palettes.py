"""Reduces an image to a palette of 15-bit colours, each of them clear, half clear or solid."""

import numpy as np
from numpy.typing import NDArray

from pyengine.base import numpy_checks
from pyengine.core.meshing.texels import quantize

_HALF = 128


def through_palette(pixels: NDArray[np.uint8], entries: int) -> NDArray[np.uint8]:
    """RGBA as it reads back. An image with few enough 15-bit colours keeps them all."""
    stored = quantize(pixels, (5, 5, 5, 8), False)
    alpha = stored[..., 3]
    alpha[:] = np.where(alpha < 64, 0, np.where(alpha < 192, _HALF, 255))
    stored[alpha == 0] = 0
    half, solid = (len(numpy_checks.distinct(stored.view(np.uint32)[alpha == level, 0])) for level in (_HALF, 255))
    room = entries - bool((alpha == 0).any())
    if half + solid > room:
        for_half = min(max(room * half // (half + solid), 1), half)
        for level, share in ((_HALF, for_half), (255, room - for_half)):
            if (chosen := alpha == level).any():
                stored[chosen, :3] = _reduced(stored[chosen, :3], share)
    return quantize(stored, (5, 5, 5, 8), False)


def _reduced(colors: NDArray[np.uint8], most: int) -> NDArray[np.uint8]:
    from PIL import Image

    row = Image.fromarray(colors[None]).quantize(most, Image.Quantize.MEDIANCUT, dither=Image.Dither.NONE)
    return np.asarray(row.convert("RGB")).reshape(-1, 3)
