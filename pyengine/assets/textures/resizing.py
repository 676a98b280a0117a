"""Resizes images."""

from typing import Any

import numpy as np
from numpy.typing import NDArray


def resized(pixels: NDArray[np.uint8], size: tuple[int, int], method: str) -> NDArray[np.uint8]:
    """RGBA, by "nearest", "bilinear" or "box". Colour is weighed by alpha, but survives where all is clear."""
    from PIL import Image

    def scaled(values: NDArray[Any]) -> NDArray[Any]:
        return np.array(Image.fromarray(values).resize(size, Image.Resampling[method.upper()]))

    if method == "nearest" or pixels[..., 3].min() == 255:
        return scaled(pixels)
    weights = pixels[..., 3] + np.float32(1e-3)  # Pillow's own weighing has 8 bits, and blackens what is clear
    total = scaled(weights)
    colors = [scaled(pixels[..., k] * weights) / total for k in range(3)]
    return np.asarray(np.rint(np.dstack([*colors, total])).clip(0, 255), np.uint8)
