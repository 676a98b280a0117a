"""Draws letters with Pillow's FreeType, which fits them to the texels as the font's hints say."""

import io
from functools import cache
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

from pyengine.assets.fonts.glyphs import check_room
from pyengine.assets.fonts.outline import Drawn
from pyengine.base.storage import read_bytes
from pyengine.core.base.arrays import over


class Hinter:
    def __init__(self, path: Path) -> None:
        data = read_bytes(path)
        self._sized = cache(lambda em: ImageFont.truetype(io.BytesIO(data), em, layout_engine=ImageFont.Layout.BASIC))

    def draw(self, letter: str, em: int) -> Drawn:
        face = self._sized(em)
        left, top, right, bottom = map(int, face.getbbox(letter, anchor="ls"))
        check_room((right - left) * (bottom - top))
        ink = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(ink).text((-left, -top), letter, fill=255, font=face, anchor="ls")
        return over(ink.tobytes(), "uint8", ink.height, ink.width), left, top, round(face.getlength(letter))
