"""The letters of a font, wherever they came from, and the texture that they are packed into."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.textures.texture import Texture
from pyengine.base import limits
from pyengine.core.scene.typefaces import Typeface
from pyengine.errors import BadValueError


class NoRoomError(BadValueError):
    def __str__(self) -> str:
        return "the font's letters do not fit one texture; ask for a smaller size, or fewer with letters="


class Glyph(NamedTuple):
    pixels: NDArray[np.uint8]  # RGBA
    left: int  # from the pen
    top: int  # from the top of the line
    advance: float

    def trimmed(self) -> "Glyph":
        rows, columns = (np.flatnonzero(self.pixels[..., 3].any(axis=axis)) for axis in (1, 0))
        if not len(rows):
            return self._replace(pixels=self.pixels[:0, :0])
        pixels = self.pixels[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        return Glyph(pixels, self.left + int(columns[0]), self.top + int(rows[0]), self.advance)


@dataclass
class Alphabet:
    """All in texels."""

    line_height: float
    glyphs: dict[str, Glyph] = field(default_factory=dict)
    kerning: dict[str, float] = field(default_factory=dict)  # by pair of letters

    def has(self, letter: str) -> bool:
        return letter in self.glyphs

    def alphabet(self, letters: Sequence[str], scale: int) -> "Alphabet":
        """A bitmap font has one size."""
        glyphs = {letter: self.glyphs[letter] for letter in letters}
        kerning = {pair: shift for pair, shift in self.kerning.items() if pair[0] in glyphs and pair[1] in glyphs}
        return Alphabet(self.line_height, glyphs, kerning)


class Face(Protocol):
    """All the letters of a font."""

    @property
    def has(self) -> Callable[[str], bool]: ...
    def alphabet(self, letters: Sequence[str], scale: int) -> Alphabet:
        """Some that it has, at `scale` texels a unit."""


class Sheet(NamedTuple):
    texture: Texture
    typeface: Typeface
    letters: frozenset[str]  # that it can set


def white(ink: NDArray[np.uint8]) -> NDArray[np.uint8]:
    pixels = np.full((*ink.shape, 4), 255, np.uint8)
    pixels[..., 3] = ink
    return pixels


def check_room(texels: int) -> None:
    """Before letters are drawn or trimmed; the margin is for those that are mostly empty."""
    if texels > 2 * limits.TEXTURE_SIDE**2:
        raise NoRoomError


def stand_in(face: Face, letter: str) -> str:
    """The letter, or its other case in a font that has only that, or nothing."""
    return next((each for each in (letter, letter.swapcase()) if len(each) == 1 and face.has(each)), "")


def pack_letters(face: Face, name: str, letters: frozenset[str], scale: int) -> Sheet:
    """What is too large for a texture at `scale` texels a unit is packed at one."""
    sources = {each: own for each in letters - {"\t", "\n"} | {" "} if (own := stand_in(face, each))}
    try:
        return _pack(face.alphabet(sorted(set(sources.values())), scale), sources, name, scale)
    except NoRoomError:
        if scale == 1:
            raise
        return pack_letters(face, name, letters, 1)


def _pack(alphabet: Alphabet, sources: dict[str, str], name: str, texels_a_unit: int) -> Sheet:
    check_room(sum(glyph.pixels.size // 4 for glyph in alphabet.glyphs.values()))
    glyphs = {letter: glyph.trimmed() for letter, glyph in alphabet.glyphs.items()}
    glyphs.setdefault(" ", Glyph(np.zeros((0, 0, 4), np.uint8), 0, 0, round(alphabet.line_height / 3)))
    (width, height), places = _arrange({letter: glyph.pixels.shape[:2] for letter, glyph in glyphs.items()})
    pixels, rows = white(np.zeros((height, width), np.uint8)), {}
    for letter, (own, left, top, advance) in glyphs.items():
        (x, y), (tall, wide) = places[letter], own.shape[:2]
        pixels[y : y + tall, x : x + wide] = own
        box = [side / texels_a_unit for side in (left, top, left + wide, top + tall)]
        rows[letter] = (*box, x / width, y / height, (x + wide) / width, (y + tall) / height, advance / texels_a_unit)
    rows |= {letter: rows[source] for letter, source in sources.items()}
    letters, pairs = sorted(rows), sorted(alphabet.kerning)
    typeface = Typeface(
        np.array([ord(letter) for letter in letters], np.int64),
        np.array([rows[letter] for letter in letters], np.float32),
        np.array([ord(pair[0]) << 21 | ord(pair[1]) for pair in pairs], np.int64),
        np.array([alphabet.kerning[pair] / texels_a_unit for pair in pairs], np.float32),
        alphabet.line_height / texels_a_unit,
    )
    colorless = bool((pixels[pixels[..., 3] > 0, :3] == 255).all())
    return Sheet(Texture(pixels, name=name, format="a4" if colorless else None), typeface, frozenset([*rows, *"\t\n"]))


def _arrange(shapes: dict[str, tuple[int, ...]]) -> tuple[tuple[int, int], dict[str, tuple[int, int]]]:
    """Shelves, tallest first and a texel apart, in the smallest texture whose sides are powers of two."""
    order = sorted(shapes, key=shapes.__getitem__, reverse=True)
    for doublings in count(6):
        width, height = 1 << (doublings + 1) // 2, 1 << doublings // 2
        if width > limits.TEXTURE_SIDE:
            break
        places, x, y, shelf_end = {}, 0, 0, 0
        for letter in order:
            tall, wide = shapes[letter]
            if x + wide > width:
                x, y = 0, shelf_end + 1
            if wide > width or y + tall > height:
                break
            places[letter], x, shelf_end = (x, y), x + wide + 1, max(shelf_end, y + tall)
        else:
            return (width, height), places
    raise NoRoomError
