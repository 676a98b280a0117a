"""Makes the textures of a road from the colours in its style."""

import random
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.color import Color, rgba
from pyengine.assets.textures.texture import Texture, with_pixels
from pyengine.racing.road.style import Paint

_ROAD_SIDE, _TRIM_SIDE = 128, 32


def _texture(pixels: NDArray[np.int_], name: str) -> Texture:
    return Texture(pixels.clip(0, 255), name=name, filter="bilinear", mipmaps=True)


def _grained(paint: Paint, side: int, roughness: int) -> NDArray[np.int_]:
    """One colour, or two in the top and the bottom half."""
    colors = np.array(paint).reshape(-1, 1, 4)
    grain = np.frombuffer(random.Random(0).randbytes(side * side), np.uint8).reshape(side, side, 1).astype(int)
    pixels = np.repeat(colors, side // len(colors), axis=0) + (grain - 128) * roughness // 256 * (1, 1, 1, 0)
    return np.asarray(pixels)


@lru_cache(4)
def surface_texture(paint: Paint, lines: Color | None, lanes: int) -> Texture:
    """One square of paving, with worn lanes, edge lines and dashes between the lanes."""
    if isinstance(paint, Texture):
        if lines is None:
            return paint
        pixels = paint.pixels.astype(int).repeat(-(-_ROAD_SIDE // paint.size[0]), axis=1)  # room for thin lines
    else:
        pixels = _grained(paint, _ROAD_SIDE, 13)
        in_lane = (np.arange(_ROAD_SIDE) + 0.5) * lanes / _ROAD_SIDE % 1
        pixels[..., :3] -= np.maximum(7 - np.abs(np.abs(in_lane - 0.5) - 0.2) * 40, 0).astype(int)[:, None]
    if lines is not None:
        height, width = pixels.shape[:2]
        line = width // 64
        pixels[:, line : 2 * line] = pixels[:, -2 * line : -line] = rgba(lines)
        for lane in range(1, lanes):
            left = round(width * lane / lanes - line / 2)
            pixels[: height * 3 // 8, left : left + line] = rgba(lines)
    if isinstance(paint, Texture):
        return with_pixels(paint, pixels)
    return _texture(pixels, "road surface")


@lru_cache(16)
def trim_texture(part: str, paint: Paint) -> Texture:
    if isinstance(paint, Texture):
        return paint
    pixels = _grained(paint, _TRIM_SIDE, 26 if part == "verge" else 10)
    if part == "barrier":  # panels with two grooves
        pixels = pixels.swapaxes(0, 1)
        pixels[[10, 21], :, :3] = pixels[[10, 21], :, :3] * 3 // 4
    elif part in ("obstacle", "concrete"):  # blocks in a running bond
        joints = np.zeros((_TRIM_SIDE, _TRIM_SIDE), np.bool_)
        joints[::16] = joints[:16, 0] = joints[16:, 16] = True
        pixels[joints, :3] = pixels[joints, :3] * (5 if part == "obstacle" else 7) // 8
    return _texture(pixels, f"road {part}")
