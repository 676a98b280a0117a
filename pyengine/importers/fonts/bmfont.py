"""Reads a font in BMFont's text format."""

import re
import sys
from pathlib import Path

from pyengine.assets.fonts.bitmap import BitmapFont
from pyengine.assets.fonts.glyphs import white
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.base import limits
from pyengine.base.files import find_beside, text_of, warn
from pyengine.base.storage import read_bytes
from pyengine.core.base.arrays import Array, array_of
from pyengine.errors import AssetError
from pyengine.importers.images import check_texels

_FIELD = re.compile(r'\b(\w+)\s*=\s*(?:"([^"]*)"|(\S+))')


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


def read_bmfont(path: Path) -> BitmapFont:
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
    places = {number: place for place, number in enumerate(pages)}
    cells, kerning, promised = dict[str, tuple[int, ...]](), dict[str, float](), 0
    for line in lines:
        if line.keyword == "chars":
            promised += line.number("count")
        elif line.keyword == "char":
            promised -= 1
            if letter := line.letter("id"):
                cell = _cell(line, pages)
                cells[letter] = places[line.number("page", 0)], *cell
        elif line.keyword == "kerning" and len(pair := line.letter("first") + line.letter("second")) == 2:
            kerning[pair] = line.number("amount")
    if not cells:
        raise AssetError(path, "has no letters: a font needs 'char' lines")
    if promised > 1:  # some tools count one too many
        warn(path, f"is cut short: {promised} of its letters are missing")
    rows = array_of(list(cells.values()), "int32")
    return BitmapFont(common.number("lineHeight"), tuple(pages.values()), "".join(cells), rows, kerning)


def _find_page(line: _Statement) -> Path:
    name = line.fields.get("file", "")
    if (found := find_beside(line.path, name)) is None:
        raise line.error(f"the page {name!r} is missing")
    return found


def _read_page(path: Path) -> Array:
    """A page without transparency is light letters on black."""
    pixels = texels_of(Texture(path))
    return white(array_of(pixels.numpy()[..., :3].max(axis=2))) if pixels[:, :, 3].min() == 255 else pixels


def _cell(line: _Statement, pages: dict[int, Array]) -> tuple[int, ...]:
    x, y, width, height = (line.number(key) for key in ("x", "y", "width", "height"))
    if (page := pages.get(line.number("page", 0))) is None:
        raise line.error(f"no 'page' line has the id {line.number('page', 0)}")
    if min(x, y, width, height) < 0 or x + width > page.shape[1] or y + height > page.shape[0]:
        raise line.error(f"the letter lies outside its page, which is {page.shape[1]} x {page.shape[0]}")
    return x, y, width, height, *(line.number(key) for key in ("xoffset", "yoffset", "xadvance"))
