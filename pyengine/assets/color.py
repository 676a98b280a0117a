"""Colours: names, "#rrggbb", or tuples from 0 to 255, each with or without alpha."""

from collections.abc import Sequence
from typing import TypeAlias

from pyengine import checks
from pyengine.errors import BadValueError

Color: TypeAlias = str | Sequence[float]
Rgba: TypeAlias = tuple[int, int, int, int]

WHITE: Rgba = (255, 255, 255, 255)


def rgba(color: Color, name: str = "color") -> Rgba:
    if isinstance(color, str):
        parts: Sequence[float] = WHITE if color == "white" else _named(color, name)  # the default needs no Pillow
    elif not hasattr(color, "__len__"):
        raise TypeError(f"{name} must be a name, '#rrggbb' or numbers from 0 to 255, got {color!r}")
    elif len(color) not in (3, 4):
        raise BadValueError(f"{name} must have 3 or 4 parts, got {len(color)}")
    else:
        parts = color
    red, green, blue, alpha, *_ = (round(checks.number(f"each part of {name}", p, 0, 255)) for p in (*parts, 255))
    return red, green, blue, alpha


def _named(color: str, name: str) -> Sequence[int]:
    from PIL import ImageColor

    try:
        return ImageColor.getrgb(color)
    except ValueError:
        raise BadValueError(f"unknown {name} {color!r}; {checks.suggestion(color, ImageColor.colormap)}") from None


def packed(color: Rgba) -> int:
    """As the core holds it: red in the lowest byte."""
    return int.from_bytes(bytes(color), "little")
