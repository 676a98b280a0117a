"""Reads the letters of a font from TrueType, or from BMFont's text format."""

import io
import re
import string
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache, lru_cache
from itertools import product
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

from pyengine.assets.fonts.glyphs import Alphabet, Glyph, NoRoomError, check_room, white
from pyengine.assets.textures.texture import Texture
from pyengine.base import limits
from pyengine.base.files import find_beside, text_of, warn
from pyengine.base.storage import read_bytes
from pyengine.errors import AssetError
from pyengine.importers.images import check_texels

_KERNED = string.ascii_letters + ".,"  # every pair is asked for, so these are few
_NO_LETTER = "\uffff"
_TELLING_SIZE = 64  # at which no letter looks like the sign for a missing one
_GLYPHS_KEPT = 1024
_FIELD = re.compile(r'\b(\w+)\s*=\s*(?:"([^"]*)"|(\S+))')


class OutlineFace:
    """A TrueType or OpenType font. Each letter is drawn when it is first asked for."""

    def __init__(self, path: Path, size: int) -> None:
        data = read_bytes(path)
        self._path, self._size = path, size
        self._sized = cache(lambda em: ImageFont.truetype(io.BytesIO(data), em, layout_engine=ImageFont.Layout.BASIC))
        self._glyph, self._kerning, self.has = lru_cache(_GLYPHS_KEPT)(self._draw), cache(self._kern), cache(self._has)
        with self._reading():
            self._above, self._below = self._sized(size).getmetrics()

    def alphabet(self, letters: Sequence[str], scale: int) -> Alphabet:
        """Its lines have the same height in units at any scale."""
        alphabet, texels = Alphabet(max(self._above + self._below, 1) * scale), 0
        with self._reading():
            for letter in letters:
                glyph = self._glyph(letter, self._size * scale)
                alphabet.glyphs[letter] = Glyph(
                    glyph.pixels, glyph.left, glyph.top + self._above * scale, glyph.advance
                )
                check_room(texels := texels + glyph.pixels.size // 4)
            for first, second in product([letter for letter in letters if letter in _KERNED], repeat=2):
                if shift := self._kerning(first + second, self._size * scale):
                    alphabet.kerning[first + second] = shift
        return alphabet

    def _has(self, letter: str) -> bool:
        """Pillow does not tell, but draws every missing letter alike."""
        with self._reading():
            pairs = ((self._glyph(letter, em), self._glyph(_NO_LETTER, em)) for em in (self._size, _TELLING_SIZE))
            return any(own[1:] != absent[1:] or not np.array_equal(own.pixels, absent.pixels) for own, absent in pairs)

    def _draw(self, letter: str, em: int) -> Glyph:
        """From the baseline."""
        face = self._sized(em)
        left, top, right, bottom = map(int, face.getbbox(letter, anchor="ls"))
        check_room((right - left) * (bottom - top))
        ink = Image.new("L", (right - left, bottom - top))
        ImageDraw.Draw(ink).text((-left, -top), letter, fill=255, font=face, anchor="ls")
        pixels = white(np.asarray(ink).reshape(bottom - top, right - left))
        return Glyph(pixels, left, top, round(face.getlength(letter)))

    def _kern(self, pair: str, em: int) -> int:
        length = self._sized(em).getlength
        return round(length(pair) - length(pair[0]) - length(pair[1]))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except NoRoomError:
            raise
        except (OSError, ValueError, Image.DecompressionBombError) as error:
            raise AssetError(self._path, f"is not a TrueType or OpenType font, or is damaged: {error}") from None


class _Statement:
    """One line of a BMFont file."""

    def __init__(self, path: Path, line: int, text: str) -> None:
        self.path, self.line, self.keyword = path, line, text.split()[0].lower()
        self.fields = {key.lower(): quoted or bare for key, quoted, bare in _FIELD.findall(text)}

    def error(self, cause: str) -> AssetError:
        return AssetError(self.path, cause, self.line)

    def number(self, key: str, default: int | None = None) -> int:
        text = self.fields.get(key.lower())
        if text is None and default is not None:
            return default
        if text is None or not re.fullmatch(r"[-+]?\d{1,7}(\.\d*)?", text):
            if re.fullmatch(r"[-+]?\d+,\d+", text or ""):
                raise self.error(f"{key}={text} has a comma; write numbers with a decimal point")
            raise self.error(f"'{self.keyword}' needs a number for {key}=, got {text or 'none'}")
        return round(float(text))

    def letter(self, key: str) -> str:
        """Empty for the id -1, with which some tools store a box for missing letters."""
        code = self.number(key)
        return chr(code) if 0 <= code <= sys.maxunicode else ""


def read_bmfont(path: Path) -> Alphabet:
    data = read_bytes(path, limits.TEXT_BYTES)
    if data.startswith(b"BMF") or (text := text_of(path, data)).lstrip().startswith(("<", "{")):
        raise AssetError(path, "is not in BMFont's text format; choose Text as the descriptor when you export it")
    lines = [_Statement(path, number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip()]
    common = next((line for line in lines if line.keyword == "common"), None)
    if common is None:
        raise AssetError(path, "is not a BMFont file: it has no 'common' line")
    if common.number("packed", 0):
        raise common.error("its letters are packed into colour channels; export it without that")
    if common.number("lineHeight") < 1:
        raise common.error("lineHeight= must be 1 or more")
    files = {line.number("id"): _find_page(line) for line in lines if line.keyword == "page"}
    check_texels(path, len(files), files.values())
    pages = {number: _read_page(file) for number, file in files.items()}
    alphabet, promised = Alphabet(common.number("lineHeight")), 0
    for line in lines:
        if line.keyword == "chars":
            promised += line.number("count")
        elif line.keyword == "char":
            promised -= 1
            if letter := line.letter("id"):
                alphabet.glyphs[letter] = _cut_out(line, pages)
        elif line.keyword == "kerning" and len(pair := line.letter("first") + line.letter("second")) == 2:
            alphabet.kerning[pair] = line.number("amount")
    if not alphabet.glyphs:
        raise AssetError(path, "has no letters: a font needs 'char' lines")
    if promised > 1:  # some tools count one too many
        warn(path, f"is cut short: {promised} of its letters are missing")
    return alphabet


def _find_page(line: _Statement) -> Path:
    name = line.fields.get("file", "")
    if (found := find_beside(line.path, name)) is None:
        raise line.error(f"the page {name!r} is missing")
    return found


def _read_page(path: Path) -> NDArray[np.uint8]:
    """A page without transparency is light letters on black."""
    pixels = Texture(path).pixels
    return white(pixels[..., :3].max(axis=2)) if pixels[..., 3].min() == 255 else pixels


def _cut_out(line: _Statement, pages: dict[int, NDArray[np.uint8]]) -> Glyph:
    x, y, width, height = (line.number(key) for key in ("x", "y", "width", "height"))
    if (page := pages.get(line.number("page", 0))) is None:
        raise line.error(f"no 'page' line has the id {line.number('page', 0)}")
    if min(x, y, width, height) < 0 or x + width > page.shape[1] or y + height > page.shape[0]:
        raise line.error(f"the letter lies outside its page, which is {page.shape[1]} x {page.shape[0]}")
    offsets = line.number("xoffset"), line.number("yoffset")
    return Glyph(page[y : y + height, x : x + width], *offsets, line.number("xadvance"))
