"""Cuts letters from a grid in an image."""

from itertools import product

from pyengine.assets.fonts.glyphs import Alphabet, Glyph, blank
from pyengine.assets.textures.texture import Texture, texels_of
from pyengine.base import checks
from pyengine.core.scene.glyph_images import clear_background
from pyengine.errors import BadValueError


def read_grid(
    image: Texture, cell: tuple[int, int], letters: str, strict: bool, proportional: bool, size: int | None
) -> Alphabet:
    """In an image without transparency, the colour of the top left corner is the background."""
    if not hasattr(cell, "__len__") or len(cell) != 2:
        raise BadValueError(f"cell must be (width, height), got {cell!r}")
    width = checks.integer("a cell's width", cell[0], 1, image.size[0])
    height = checks.integer("a cell's height", cell[1], 1, image.size[1])
    columns, rows, letters = image.size[0] // width, image.size[1] // height, letters.replace("\n", "")
    if strict and len(letters) > columns * rows:
        raise BadValueError(f"{len(letters)} letters do not fit the image's {columns} x {rows} cells")
    pixels, alphabet = (
        texels_of(image),
        Alphabet(height, {}, {}, height / checks.integer("size", size, 1, 4096) if size is not None else 1),
    )
    if pixels[:, :, 3].min() == 255:
        clear_background(pixels := pixels.copy())
    for letter, (row, column) in zip(letters, product(range(rows), range(columns)), strict=False):
        glyph = Glyph(pixels[row * height :, column * width :][:height, :width], 0, 0, width).trimmed()
        if proportional:
            glyph = Glyph(
                glyph.pixels,
                0,
                glyph.top,
                glyph.pixels.shape[1] + alphabet.density if glyph.pixels.size else width // 2,
            )
        alphabet.glyphs.setdefault(letter, glyph)
    if not proportional:
        alphabet.glyphs.setdefault(" ", blank(width))
    return alphabet
