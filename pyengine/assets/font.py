"""Fonts for the HUD: TrueType, BMFont, a grid of letters in an image, and the built-in one."""

import os
from collections.abc import Callable
from functools import lru_cache, partial
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from pyengine import checks
from pyengine.assets.glyphs import Alphabet, Glyph, Sheet, pack, white
from pyengine.assets.texture import Texture
from pyengine.core.vectors import Vec2
from pyengine.errors import BadValueError
from pyengine.storage import FilePath

_ASCII = "".join(map(chr, range(32, 127)))
_LATIN_1 = _ASCII + "".join(map(chr, range(160, 256)))
_OUTLINES = (".ttf", ".otf", ".ttc")
_TALLEST_SHARP = 96  # texels; beyond it an outline font is magnified, to bound its texture


class Font:
    """A letter that it lacks shows in the other case, or else as "?". The widget's colour multiplies its own."""

    __slots__ = ("_draw", "_name", "_sharpest", "_sheets")

    def __init__(
        self,
        source: FilePath | Texture | ArrayLike,
        *,
        size: int | None = None,
        cell: tuple[int, int] | None = None,
        letters: str | None = None,
        proportional: bool = False,
    ) -> None:
        """`source` is one of three things.

        - A .ttf or .otf file, drawn `size` units to the em (16 unless given). `letters` are Latin-1 unless given.
        - A BMFont .fnt file in the text format.
        - An image with a letter in each `cell` (width, height). `letters` name them row by row; unless given they
          are ASCII from the space. With `proportional` each is as wide as its ink.
        """
        from pyengine.assets import font_files

        if letters is not None and not checks.instance("letters", letters, str):
            raise BadValueError("letters must not be empty")
        path = Path(source) if isinstance(source, (str, os.PathLike)) else None
        kind = "" if path is None else path.suffix.lower()
        if size is not None and kind not in _OUTLINES:
            raise BadValueError("only a TrueType font takes a size; magnify a bitmap font with the text's scale=")
        if (cell is not None or proportional) and kind in (*_OUTLINES, ".fnt"):
            raise BadValueError(f"cell and proportional are for a grid in an image, not for a {kind} file")
        name = "font" if path is None else path.name
        if path is not None and kind in _OUTLINES:
            size = checks.integer("size", 16 if size is None else size, 4, 256)
            draw = font_files.outline_font(path, size, letters or _LATIN_1)
            self._start(f"{name} {size}", draw, max(_TALLEST_SHARP // size, 1))
        elif path is not None and kind == ".fnt":
            self._start(name, lambda _: font_files.read_bmfont(path, letters))
        elif cell is None:
            raise BadValueError("a font is a .ttf, .otf or .fnt file, or an image with cell=(width, height)")
        else:
            image = source if isinstance(source, Texture) else Texture(source)
            read = partial(font_files.read_grid, image, cell, letters or _ASCII, letters is not None, proportional)
            self._start(image.name or name, lambda _: read())

    def _start(self, name: str, draw: Callable[[int], Alphabet], sharpest: int = 1) -> None:
        self._name, self._draw, self._sharpest = name, draw, sharpest
        self._sheets = {1: pack(draw(1), name)}

    def measure(self, text: str) -> Vec2:
        """Width and height, in units."""
        return Vec2(*self._sheets[1].typeface.measure(str(text)))

    def _sheet(self, pixels_a_unit: int) -> Sheet:
        """An outline font is drawn again for a finer screen."""
        scale = max(each for each in range(1, self._sharpest + 1) if pixels_a_unit % each == 0)
        if scale not in self._sheets:
            self._sheets[scale] = pack(self._draw(scale), self._name, scale)
        return self._sheets[scale]

    def __repr__(self) -> str:
        return f"<Font {self._name}>"


@lru_cache(1)
def default_font() -> Font:
    """Pillow's 6 x 11 bitmap font."""
    from PIL import Image, ImageDraw, ImageFont

    face, alphabet = ImageFont.load_default_imagefont(), Alphabet(11)
    for letter in _LATIN_1:
        ink = Image.new("L", (6, 11))
        ImageDraw.Draw(ink).text((0, 0), letter, fill=255, font=face)
        alphabet.glyphs[letter] = Glyph(white(np.asarray(ink)), 0, 0, 6)
    font = Font.__new__(Font)
    font._start("font", lambda _: alphabet)
    return font
