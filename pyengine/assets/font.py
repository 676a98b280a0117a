"""The built-in font: Pillow's 6 x 11 bitmap font, which covers Latin-1."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.texture import Texture

_ATLAS_SIDE = 128


@dataclass(frozen=True)
class Font:
    """Every letter has the same cell."""

    texture: Texture
    glyphs: NDArray[np.float32]  # u0, v0, u1, v1 for each of 256 codes
    width: int
    height: int

    def measure(self, text: str) -> tuple[int, int]:
        lines = text.split("\n")
        return max(map(len, lines)) * self.width, len(lines) * self.height


@lru_cache(1)
def default_font() -> Font:
    from PIL import Image, ImageDraw, ImageFont

    face, (width, height) = ImageFont.load_default_imagefont(), (6, 11)
    ink = Image.new("L", (_ATLAS_SIDE, _ATLAS_SIDE))
    cells = np.zeros((256, 4))
    codes = [*range(32, 127), *range(160, 256)]
    for place, code in enumerate(codes):
        row, column = divmod(place, _ATLAS_SIDE // width)
        x, y = column * width, row * height
        letter = Image.new("L", (width, height))
        ImageDraw.Draw(letter).text((0, 0), chr(code), fill=255, font=face)
        ink.paste(letter, (x, y))
        cells[code] = x, y, x + width, y + height
    cells[np.setdiff1d(np.arange(256), codes)] = cells[ord("?")]
    pixels = np.full((_ATLAS_SIDE, _ATLAS_SIDE, 4), 255, np.uint8)
    pixels[..., 3] = np.asarray(ink)
    return Font(Texture(pixels, name="font", format="a4"), (cells / _ATLAS_SIDE).astype(np.float32), width, height)
