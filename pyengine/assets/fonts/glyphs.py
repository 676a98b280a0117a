"""The letters of a font, wherever they came from, and the texture that they are packed into."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import NamedTuple, Protocol

from pyengine.assets.textures.texture import Texture
from pyengine.base import limits
from pyengine.core.base.arrays import Array, array_of, full, zeros
from pyengine.core.scene.glyph_images import ink_box, is_colorless
from pyengine.core.scene.typefaces import Typeface
from pyengine.errors import BadValueError


class NoRoomError(BadValueError):
    def __str__(self) -> str:
        return "the font's letters do not fit one texture; ask for a smaller size, or fewer with letters="


class Glyph(NamedTuple):
    pixels: Array  # RGBA
    left: int  # from the pen
    top: int  # from the top of the line
    advance: float

    def trimmed(self) -> "Glyph":
        left, top, right, bottom = ink_box(self.pixels)
        return Glyph(self.pixels[top:bottom, left:right], self.left + left, self.top + top, self.advance)


class Alphabet(NamedTuple):
    """All in texels."""

    line_height: float
    glyphs: dict[str, Glyph]
    kerning: dict[str, float]  # by pair of letters
    density: float = 1  # texels in a unit, of a bitmap

    def has(self, letter: str) -> bool:
        return letter in self.glyphs

    def alphabet(self, letters: Sequence[str], scale: int) -> "Alphabet":
        """A bitmap font has one size."""
        glyphs = {letter: self.glyphs[letter] for letter in letters}
        kerning = {pair: shift for pair, shift in self.kerning.items() if pair[0] in glyphs and pair[1] in glyphs}
        return Alphabet(self.line_height, glyphs, kerning, self.density)


class Face(Protocol):
    """All the letters of a font."""

    def has(self, letter: str) -> bool: ...
    def alphabet(self, letters: Sequence[str], scale: int) -> Alphabet:
        """Some that it has, at `scale` texels a unit."""


class Sheet(NamedTuple):
    texture: Texture
    typeface: Typeface
    letters: frozenset[str]  # that it can set


def white(ink: Array) -> Array:
    pixels = full(255, "uint8", *ink.shape, 4)
    pixels[:, :, 3] = ink
    return pixels


def blank(advance: float) -> Glyph:
    return Glyph(zeros("uint8", 0, 0, 4), 0, 0, advance)


def typeface_of(rows: Mapping[str, Sequence[float]], kerning: Mapping[str, float], line_height: float) -> Typeface:
    letters, pairs = sorted(rows), sorted(kerning)
    return Typeface(
        array_of([ord(letter) for letter in letters], "int64"),
        array_of([rows[letter] for letter in letters], "float32"),
        array_of([ord(pair[0]) << 21 | ord(pair[1]) for pair in pairs], "int64"),
        array_of([kerning[pair] for pair in pairs], "float32"),
        line_height,
    )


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


def _pack(alphabet: Alphabet, sources: dict[str, str], name: str, scale: int) -> Sheet:
    texels_a_unit = scale * alphabet.density
    check_room(sum(glyph.pixels.size // 4 for glyph in alphabet.glyphs.values()))
    glyphs = {letter: glyph.trimmed() for letter, glyph in alphabet.glyphs.items()}
    glyphs.setdefault(" ", blank(round(alphabet.line_height / 3)))
    (width, height), places = _arrange({letter: glyph.pixels.shape[:2] for letter, glyph in glyphs.items()})
    pixels, rows = white(zeros("uint8", height, width)), {}
    for letter, (own, left, top, advance) in glyphs.items():
        (x, y), (tall, wide) = places[letter], own.shape[:2]
        pixels[y : y + tall, x : x + wide] = own
        box = [side / texels_a_unit for side in (left, top, left + wide, top + tall)]
        rows[letter] = (*box, x / width, y / height, (x + wide) / width, (y + tall) / height, advance / texels_a_unit)
    rows |= {letter: rows[source] for letter, source in sources.items()}
    kerning = {pair: shift / texels_a_unit for pair, shift in alphabet.kerning.items()}
    texture = Texture(pixels, name=name, format="a4" if is_colorless(pixels) else None)
    return Sheet(texture, typeface_of(rows, kerning, alphabet.line_height / texels_a_unit), frozenset([*rows, *"\t\n"]))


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
