"""Draws letters with Pillow's FreeType, which fits them to the texels as the font's hints say."""

import io
from functools import cache

from PIL import Image, ImageDraw, ImageFont

from pyengine.assets.fonts.glyphs import check_room
from pyengine.assets.fonts.outline import SIZES, Drawn, OutlineFont
from pyengine.base.frozen import replace
from pyengine.core.base.arrays import array_of, over

_PROBED_SIZES = (9, 13, 16, 23)


class Hinter:
    def __init__(self, font: OutlineFont) -> None:
        data = font.outlines.data.tobytes()
        self._sized = cache(lambda em: ImageFont.truetype(io.BytesIO(data), em, layout_engine=ImageFont.Layout.BASIC))

    def draw(self, letter: str, em: int) -> Drawn:
        face = self._sized(em)
        left, top, right, bottom = map(int, face.getbbox(letter, anchor="ls"))
        check_room((right - left) * (bottom - top))
        ink = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(ink).text((-left, -top), letter, fill=255, font=face, anchor="ls")
        return over(ink.tobytes(), "uint8", ink.height, ink.width), left, top, self.advance(letter, em)

    def advance(self, letter: str, em: int) -> int:
        return round(self._sized(em).getlength(letter))


def with_hinted_advances(font: OutlineFont) -> OutlineFont:
    """For a pack. FreeType hints a font that has no hints by itself, and that makes some letters wider or narrower."""
    hinter, letters = Hinter(font), [chr(code) for code in range(256)]
    present = {letter for letter in letters if font.number(letter) and letter.isprintable()}
    if all(hinter.advance(letter, size) == font.advance(letter, size) for size in _PROBED_SIZES for letter in present):
        return font
    rows = [
        [hinter.advance(letter, size) if size >= SIZES[0] and letter in present else 0 for letter in letters]
        for size in range(SIZES[1] + 1)
    ]
    return replace(font, hinted_advances=array_of(rows, "int16"))
