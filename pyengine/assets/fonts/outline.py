"""TrueType and OpenType fonts. Each letter is drawn when it is first asked for.

FreeType draws it, with the font's hints, where the tools are; a build keeps what its trial saw. Any other letter or
size in a built game is filled from its outline, without hints.
"""

import math
import struct
from bisect import bisect_left
from collections.abc import Sequence
from functools import lru_cache, partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from pyengine.assets.fonts.contours import Curve, Outlines
from pyengine.assets.fonts.glyphs import Alphabet, Glyph, NoRoomError, check_room, white
from pyengine.assets.packing.pack import prebaked
from pyengine.base import checks
from pyengine.core.base.arrays import Array, array_of, zeros
from pyengine.core.scene.glyph_images import fill_outline
from pyengine.errors import AssetError

SIZES = (4, 256)
_GLYPHS_KEPT = 1024

Drawn = tuple[Array, int, int, int]  # a letter's ink; its left and top, from the pen on the baseline; its advance


class OutlineFont(NamedTuple):
    """As its importer gives it and a pack stores it. Lengths are in the font's units."""

    digest: str  # of its file
    em: int
    ascent: int
    descent: int
    codes: Array  # of its letters, sorted
    numbers: Array  # of their glyphs
    advances: Array  # by glyph; the last serves for all that follow
    kerning: dict[str, int]  # by pair of letters
    outlines: Outlines
    hinted_advances: Array | None = None  # in texels, by size and Latin-1 code, if hints change them; only in a pack

    def number(self, letter: str) -> int:
        """0 if it is missing."""
        place = bisect_left(self.codes, ord(letter))
        return self.numbers[place] if place < len(self.codes) and self.codes[place] == ord(letter) else 0

    def texels(self, units: int, size: int) -> float:
        """To the nearest 64th, as FreeType has it."""
        return math.floor(64 * units * size / self.em + 0.5) / 64

    def advance(self, letter: str, size: int) -> int:
        if self.hinted_advances is not None and ord(letter) < self.hinted_advances.shape[1]:
            return int(self.hinted_advances[size, ord(letter)])
        return math.floor(self.texels(self.advances[min(self.number(letter), len(self.advances) - 1)], size) + 0.5)


class OutlineFace:
    def __init__(self, font: OutlineFont, path: Path, size: int) -> None:
        self._font, self._path, self._size = font, path, size
        self._glyph, self._hinter = lru_cache(_GLYPHS_KEPT)(self._draw), lru_cache(1)(self._open_hinter)
        self._above, self._below = (math.ceil(font.texels(side, size)) for side in (font.ascent, font.descent))

    def has(self, letter: str) -> bool:
        return bool(self._font.number(letter))

    def alphabet(self, letters: Sequence[str], scale: int) -> Alphabet:
        """Its lines have the same height in units at any scale."""
        glyphs, texels, em = {}, 0, self._size * scale
        for letter in letters:
            ink, left, top, advance = self._glyph(letter, em)
            check_room(texels := texels + ink.size)
            glyphs[letter] = Glyph(white(ink), left, top + self._above * scale, advance)
        pairs = (each for each in self._font.kerning.items() if each[0][0] in glyphs and each[0][1] in glyphs)
        kerning: dict[str, float] = {
            pair: shift for pair, units in pairs if (shift := round(self._font.texels(units, em)))
        }
        return Alphabet(max(self._above + self._below, 1) * scale, glyphs, kerning)

    def _draw(self, letter: str, em: int) -> Drawn:
        make = partial(self._draw_anew, letter, em)
        return prebaked("glyph 1", lambda: [self._font.digest, ord(letter), em], make, _checked)

    def _draw_anew(self, letter: str, em: int) -> Drawn:
        try:
            drawn: Drawn = (self._hinter() or self._fill)(letter, em)
        except NoRoomError:
            raise
        except (OSError, ValueError, LookupError, ArithmeticError, struct.error) as error:
            raise AssetError(self._path, f"is not a TrueType or OpenType font, or is damaged: {error}") from None
        return drawn

    def _open_hinter(self) -> Any:
        if not self._path.is_file():  # a pack stands in for it
            return None
        try:
            return import_module("pyengine.importers.fonts.hinting").Hinter(self._font).draw
        except ImportError:
            return None

    def _fill(self, letter: str, em: int) -> Drawn:
        font = self._font
        return *_filled(font.outlines.curves(font.number(letter)), em / font.em), font.advance(letter, em)


def _filled(curves: list[Curve], scale: float) -> tuple[Array, int, int]:
    if not curves:
        return zeros("uint8", 0, 0), 0, 0
    points = array_of(curves, "float64")
    xs, ys = points[:, 0::2], points[:, 1::2]
    left, top = math.floor(xs.min() * scale), math.floor(-ys.max() * scale)
    width, height = math.ceil(xs.max() * scale) - left, math.ceil(-ys.min() * scale) - top
    check_room((width + 1) * (height + 1))
    ink = zeros("uint8", height, width)
    fill_outline(points, scale, left, top, zeros("float32", height, width + 1), ink)
    return ink, left, top


def _checked(stored: Any) -> Drawn:
    ink, left, top, advance = stored
    return checks.array("ink", ink, "uint8", None, None), int(left), int(top), int(advance)
