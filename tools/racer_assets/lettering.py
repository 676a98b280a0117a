"""A slanted display face, as strokes on a grid 4 wide and 6 high. "04" is the point x 0, y 4."""

import numpy as np
from PIL import Image, ImageDraw

_O = "10 30 41 45 36 16 05 01 10"
_P = "06 00 30 41 42 33 03"
STROKES = {
    "A": "06 01 10 30 41 46,04 44", "B": f"{_P} 33 44 45 36 06", "C": "40 10 01 05 16 46", "D": "00 30 41 45 36 06 00",
    "E": "40 00 06 46,03 33", "F": "40 00 06,03 33", "G": "40 10 01 05 16 46 43 23", "H": "00 06,40 46,03 43",
    "I": "00 06", "J": "40 45 36 16 05", "K": "00 06,40 23 03,23 46", "L": "00 06 46", "M": "06 00 23 40 46",
    "N": "06 00 46 40", "O": _O, "P": _P, "Q": f"{_O},24 46", "R": f"{_P},23 46",
    "S": "40 10 01 02 13 33 44 45 36 06", "T": "00 40,20 26", "U": "00 05 16 36 45 40", "V": "00 02 26 42 40",
    "W": "00 06 23 46 40", "X": "00 46,40 06", "Y": "00 01 23 41 40,23 26", "Z": "00 40 06 46",
    "0": _O, "1": "11 20 26,06 46", "2": "00 30 41 42 33 13 04 06 46", "3": "00 30 41 42 33 13,33 44 45 36 06",
    "4": "00 04 44,30 36", "5": "40 00 03 33 44 45 36 06", "6": "30 10 01 05 16 36 45 44 33 03", "7": "00 40 41 16",
    "8": "13 02 01 10 30 41 42 33 13 04 05 16 36 45 44 33", "9": "16 36 45 41 30 10 01 02 13 43",
    ".": "06 06", ":": "02 02,05 05", "!": "00 03,06 06", "-": "03 33", "+": "03 43,21 25", "/": "30 06",
    "<": "31 03 35", ">": "01 33 05", "?": "00 30 41 42 23,26 26",
}  # fmt: skip
_FINE, _SLANT = 8, 0.2


def _draw(
    picture: Image.Image, letter: str, left: float, top: float, step: tuple[float, float], weight: float, color: str
) -> None:
    pen = ImageDraw.Draw(picture)
    for stroke in STROKES[letter].split(","):
        grid = [(int(x) * step[0], int(y) * step[1]) for x, y in stroke.split()]
        points = [((left + x + _SLANT * (6 * step[1] - y)) * _FINE, (top + y) * _FINE) for x, y in grid]
        pen.line(points, color, round(weight * _FINE))
        for point in points:
            pen.circle(point, weight * _FINE / 2 - 0.5, color)


def sheet(cell: int, step: tuple[float, float], weight: float, outline: bool = True, density: int = 1) -> Image.Image:
    """ASCII from the space to the underscore, 8 to a row, in white. `step` is the grid's, in units."""
    cell, step, weight = cell * density, (step[0] * density, step[1] * density), weight * density
    picture = Image.new("RGBA", (8 * cell * _FINE,) * 2)
    for letter in STROKES:
        row, column = divmod(ord(letter) - 32, 8)
        left, top = column * cell + weight / 2 + density, row * cell + (cell - 6 * step[1]) // 2
        if outline:
            _draw(picture, letter, left, top, step, weight + 2 * density, "black")
        _draw(picture, letter, left, top, step, weight, "white")
    return picture.reduce(_FINE).convert("LA")


def logo() -> Image.Image:
    def words(grow: float, drop: float = 0) -> Image.Image:
        mask = Image.new("L", (512 * _FINE, 256 * _FINE))
        for place, letter in enumerate("APEX"):
            _draw(mask, letter, 28 + 106 * place, 30 + drop, (17, 16), 26 + grow, "white")
        for place, letter in enumerate("EIGHT"):
            _draw(mask, letter, 130 + (0, 66, 96, 166, 232)[place], 172 + drop, (10, 8.5), 15 + grow, "white")
        return mask.reduce(_FINE)

    stops = {20: (255, 250, 190), 75: (255, 205, 50), 140: (255, 90, 40), 160: (230, 255, 255), 230: (40, 190, 255)}
    shades = np.column_stack([np.interp(range(256), list(stops), part) for part in zip(*stops.values(), strict=True)])
    picture = Image.new("RGBA", (512, 256), (20, 18, 42, 0))
    picture.paste("#ff3fa4", mask=words(12, 7))
    picture.paste("#14122a", mask=words(12))
    picture.paste(Image.fromarray(shades.astype(np.uint8)[:, None].repeat(512, 1)), mask=words(0))
    return picture.reduce(2)
