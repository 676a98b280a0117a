"""A BMFont as its importer gives it and a pack stores it."""

from typing import NamedTuple

from pyengine.assets.fonts.glyphs import Alphabet, Glyph
from pyengine.core.base.arrays import Array


class BitmapFont(NamedTuple):
    line_height: int
    pages: tuple[Array, ...]  # RGBA
    letters: str
    cells: Array  # for each letter: its page, x, y, width, height, left, top and advance
    kerning: dict[str, float]

    def alphabet(self) -> Alphabet:
        glyphs = {
            letter: Glyph(self.pages[page][y : y + height, x : x + width], *metrics)
            for letter, (page, x, y, width, height, *metrics) in zip(self.letters, self.cells.tolist(), strict=True)
        }
        return Alphabet(self.line_height, glyphs, self.kerning)
