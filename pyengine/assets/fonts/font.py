"""Fonts for the HUD: TrueType, BMFont, a grid of letters in an image, and the built-in one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING

from pyengine.assets.fonts.atlas import Atlas
from pyengine.assets.fonts.built_in_letters import DRAWING
from pyengine.assets.fonts.glyphs import (
    Alphabet,
    Face,
    Glyph,
    NoRoomError,
    Sheet,
    pack_letters,
    stand_in,
    typeface_of,
    white,
)
from pyengine.assets.fonts.grid import read_grid
from pyengine.assets.importing import import_file
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.base import checks
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import Array, array_of, over, zeros
from pyengine.core.base.vectors import Vec2
from pyengine.core.scene.glyph_images import stroked
from pyengine.errors import AssetError, BadValueError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

_ASCII = "".join(map(chr, range(32, 127)))
_LATIN_1 = _ASCII + "".join(map(chr, range(160, 256)))
_OUTLINES = (".ttf", ".otf", ".ttc")
_MOST_USUAL = 512  # letters; a BMFont with more keeps only Latin-1 ready
_TALLEST_SHARP = 96  # texels; beyond it an outline font is magnified, to bound its texture
_SIDE = 128  # of the built-in font's texture
_DRAWN_A_ROW = 16
PEN = 0.56  # the radius of its strokes, in units


class Font:
    """A font for HUD text, tinted by the widget's colour. A letter that it lacks shows as a like one, or as "?"."""

    __slots__ = ("_atlas",)

    def __init__(
        self,
        source: FilePath | Texture | ArrayLike,
        *,
        size: int | None = None,
        cell: tuple[int, int] | None = None,
        letters: str | None = None,
        proportional: bool = False,
    ) -> None:
        """`source` is a .ttf or .otf file, drawn `size` units to the em (16 unless given); a BMFont .fnt file in the
        text format; or an image with a letter in each `cell` (width, height). For an image, `letters` names the cells
        row by row (by default ASCII, from the space), and with `proportional` each letter is as wide as its ink.
        A cell is `size` units high, which is by default its height in texels.

        Every letter of a font file is drawn. `letters` are those kept ready in one texture: Latin-1 unless given,
        or all of a small BMFont. A text with others gets a texture of its own.
        """
        if letters is not None and not checks.instance("letters", letters, str):
            raise BadValueError("letters must not be empty")
        path = Path(locate(source)) if isinstance(source, (str, os.PathLike)) else None
        kind = "" if path is None else path.suffix.lower()
        if size is not None and kind == ".fnt":
            raise BadValueError("a BMFont takes no size; magnify it with the text's scale=")
        if (cell is not None or proportional) and kind in (*_OUTLINES, ".fnt"):
            raise BadValueError(f"cell and proportional are for a grid in an image, not for a {kind} file")
        name = "font" if path is None else path.name
        if path is not None and kind in _OUTLINES:
            from pyengine.assets.fonts.outline import SIZES, OutlineFace

            size = checks.integer("size", 16 if size is None else size, *SIZES)
            outlines = OutlineFace(import_file("outline font", path), path, size)
            self._start(f"{name} {size}", outlines, letters or _LATIN_1, path, size)
        elif path is not None and kind == ".fnt":
            face = import_file("bitmap font", path).alphabet()
            self._start(
                name, face, letters or ("".join(face.glyphs) if len(face.glyphs) <= _MOST_USUAL else _LATIN_1), path
            )
        elif cell is None:
            raise BadValueError("a font is a .ttf, .otf or .fnt file, or an image with cell=(width, height)")
        else:
            image = source if isinstance(source, Texture) else Texture(source)
            face = read_grid(image, cell, letters or _ASCII, letters is not None, proportional, size)
            self._start(image.name or name, face, "".join(face.glyphs), path)

    def _start(self, name: str, face: Face, usual: str, path: Path | None, size: int = _TALLEST_SHARP) -> None:
        try:
            usual += "".join(letter for letter in usual.swapcase() if not face.has(letter))
            has, pack = lambda letter: bool(stand_in(face, letter)), partial(pack_letters, face, name)
            self._atlas = Atlas(name, has, pack, usual + " ?", max(_TALLEST_SHARP // size, 1))
        except NoRoomError as error:
            raise error if path is None else AssetError(path, str(error)) from None

    def measure(self, text: str) -> Vec2:
        """Width and height, in units."""
        return Vec2(*self._atlas.measure(str(text)))

    def __repr__(self) -> str:
        return f"<Font {self._atlas.name}>"


def atlas_of(font: Font) -> Atlas:
    return font._atlas


class BuiltInFont(Font):
    """It covers Latin-1. Its cells are all alike, so `Quads.add_text` can draw it too."""

    __slots__ = ("_letters", "glyphs", "texture")

    width, height = 6, 11

    def __init__(self) -> None:
        width, height = self.width, self.height
        levels = DRAWING.translate(bytes.maketrans(b"#. \n", b"\xff\0\0\0"))
        drawn = over(levels, "uint8", len(levels) // (height * _DRAWN_A_ROW * width), height, _DRAWN_A_ROW, width)
        ink, cells = zeros("uint8", _SIDE, _SIDE), {}
        for place, letter in enumerate(_LATIN_1):
            row, column = divmod(place, _SIDE // width)
            x, y = column * width, row * height
            row, column = divmod(place + (not letter.isascii()), _DRAWN_A_ROW)
            ink[y : y + height, x : x + width] = drawn[row, :, column]
            cells[letter] = x / _SIDE, y / _SIDE, (x + width) / _SIDE, (y + height) / _SIDE
        self.texture = Texture(white(ink), name="font", format="a4")
        self.glyphs = array_of([cells.get(chr(code), cells["?"]) for code in range(256)], "float32")  # u0, v0, u1, v1
        del cells["\xa0"], cells["\xad"]  # these go by their meaning
        rows = {letter: (0, 0, width * (letter != " "), height, *uvs, width) for letter, uvs in cells.items()}
        sheet = Sheet(self.texture, typeface_of(rows, {}, height), frozenset([*rows, *"\t\n"]))
        self._letters = sheet.letters

        def pack(letters: frozenset[str], scale: int) -> Sheet:
            return sheet if scale == 1 else pack_letters(self, "font", sheet.letters, scale)

        self._atlas = Atlas("font", self.has, pack, _LATIN_1, _TALLEST_SHARP // height)

    def has(self, letter: str) -> bool:
        return letter in self._letters

    def dots(self, letter: str) -> Array:
        left, top, right, bottom = (round(float(edge) * _SIDE) for edge in self.glyphs[ord(letter)])
        ink: Array = texels_of(self.texture)[top:bottom, left:right, 3]
        return ink

    def alphabet(self, letters: Sequence[str], scale: int) -> Alphabet:
        """On a finer screen its dots are joined into strokes."""
        inks = {letter: white(stroked(self.dots(letter), scale, PEN)) for letter in letters}
        return Alphabet(self.height * scale, {each: Glyph(inks[each], 0, 0, self.width * scale) for each in inks}, {})


@lru_cache(1)
def default_font() -> BuiltInFont:
    return BuiltInFont()
