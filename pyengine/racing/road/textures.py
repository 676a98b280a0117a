"""Makes the textures of a road from the colours in its style."""

import random
from functools import lru_cache

from pyengine.assets.color import Color, rgba
from pyengine.assets.textures.texture import Texture, texels_of, with_pixels
from pyengine.core.base.arrays import Array, array_of, full, over
from pyengine.core.textures.patterns import grained
from pyengine.core.textures.texels import resized
from pyengine.racing.road.style import Paint

_ROAD_SIDE, _TRIM_SIDE = 128, 32


def _texture(texels: Array, name: str) -> Texture:
    return Texture(texels, name=name, filter="bilinear", mipmaps=True)


def _grained(paint: Paint, roughness: int, eighths: Array, lanes: int = 0) -> Array:
    """One colour, or two in the top and the bottom half."""
    grain = over(random.Random(0).randbytes(eighths.size), "uint8", *eighths.shape)
    return grained(array_of(paint, "uint8").reshape(-1, 4), grain, roughness, eighths, lanes)


def _with_lines(texels: Array, color: Color, lanes: int) -> Array:
    height, width, _ = texels.shape
    line = width // 64
    texels[:, line : 2 * line] = texels[:, -2 * line : -line] = rgba(color)
    for lane in range(1, lanes):
        left = round(width * lane / lanes - line / 2)
        texels[: height * 3 // 8, left : left + line] = rgba(color)
    return texels


@lru_cache(4)
def surface_texture(paint: Paint, lines: Color | None, lanes: int) -> Texture:
    """One square of paving, with worn lanes, edge lines and dashes between the lanes."""
    if not isinstance(paint, Texture):
        texels = _grained(paint, 13, full(8, "uint8", _ROAD_SIDE, _ROAD_SIDE), lanes)
        return _texture(texels if lines is None else _with_lines(texels, lines, lanes), "road surface")
    if lines is None:
        return paint
    width, height = paint.size
    texels = resized(texels_of(paint), width * -(-_ROAD_SIDE // width), height, "nearest")  # room for thin lines
    return with_pixels(paint, _with_lines(texels, lines, lanes))


@lru_cache(16)
def trim_texture(part: str, paint: Paint) -> Texture:
    if isinstance(paint, Texture):
        return paint
    eighths = full(8, "uint8", _TRIM_SIDE, _TRIM_SIDE)
    if part == "barrier":  # panels with two grooves, painted on their side
        eighths[:, 10] = eighths[:, 21] = 6
    elif part in ("obstacle", "concrete"):  # blocks in a running bond
        eighths[::16] = eighths[:16, 0] = eighths[16:, 16] = 5 if part == "obstacle" else 7
    texels = _grained(paint, 26 if part == "verge" else 10, eighths)
    return _texture(texels.transposed() if part == "barrier" else texels, f"road {part}")


@lru_cache(1)
def chevron_texture() -> Texture:
    """A white arrow that points to the top, on grey."""
    texels = full((70, 70, 70, 255), "uint8", _TRIM_SIDE, _TRIM_SIDE, 4)
    for x in range(_TRIM_SIDE):
        top = abs(2 * x + 1 - _TRIM_SIDE) // 2
        texels[top : top + _TRIM_SIDE // 2, x] = 255
    return _texture(texels, "boost pad")
