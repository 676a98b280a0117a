"""Colours: names, "#rrggbb", or tuples from 0 to 255, each with or without alpha."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from pyengine.assets.color_notation import named_colors, parse_color
from pyengine.base import checks
from pyengine.core.base.arrays import Array, full
from pyengine.core.meshing.colors import shares_as_bytes
from pyengine.errors import BadValueError

if TYPE_CHECKING:
    from numpy.typing import ArrayLike

Color: TypeAlias = str | Sequence[float]
Rgba: TypeAlias = tuple[int, int, int, int]

WHITE: Rgba = (255, 255, 255, 255)


def rgba(color: Color, name: str = "color") -> Rgba:
    if isinstance(color, str):
        parts: Sequence[float] = _written(color, name)
    elif not hasattr(color, "__len__"):
        raise TypeError(f"{name} must be a name, '#rrggbb' or numbers from 0 to 255, got {color!r}")
    elif len(color) not in (3, 4):
        raise BadValueError(f"{name} must have 3 or 4 parts, got {len(color)}")
    else:
        parts = color
    red, green, blue, alpha, *_ = (round(checks.number(f"each part of {name}", p, 0, 255)) for p in (*parts, 255))
    if max(red, green, blue) <= 1 or alpha <= 1:
        _refuse_shares(parts, name)
    return red, green, blue, alpha


def _refuse_shares(parts: Sequence[float], name: str) -> None:
    """Floats up to 1 were surely meant as shares, unless they are what is left at the end of a fade."""
    floats = [float(part) for part in parts if not hasattr(part, "__index__")]
    if floats and 0.01 <= max(parts[:3]) <= 1:
        meant = tuple(round(float(part) * (255 if part <= 1 else 1)) for part in parts)
    elif len(parts) == 4 and 0.01 <= parts[3] <= 1 and round(float(parts[3]), 2) in floats[-1:]:
        meant = (*(round(float(part)) for part in parts[:3]), round(255 * float(parts[3])))
    else:
        return
    raise BadValueError(
        f"the parts of {name} go from 0 to 255, and not from 0 to 1: write {meant}, or round() the parts if they are "
        "meant to be so small"
    )


def _written(color: str, name: str) -> Sequence[int]:
    if (parts := parse_color(color)) is None:
        raise BadValueError(f"unknown {name} {color!r}; {checks.suggestion(color, named_colors())}")
    return parts


def color_bytes(name: str, values: "ArrayLike | Array") -> Array:
    """Integers from 0 to 255, or floats from 0 to 1, with alpha added to a last axis of three."""
    given = checks.numeric(name, values)
    top = 1 if given.dtype.startswith("float") else 255
    if given.size and given.dtype != "uint8" and not (given.min() >= 0 and given.max() <= top):
        raise BadValueError(
            f"{name} must be integers from 0 to 255 or floats from 0 to 1; "
            f"these are {given.dtype} from {given.min()} to {given.max()}"
        )
    if len(given.shape) < 2 or given.shape[-1] not in (3, 4):
        raise BadValueError(f"the last axis of {name} must be RGB or RGBA, got the shape {given.shape}")
    *sides, channels = given.shape
    if top == 1:
        given = shares_as_bytes(given.reshape(-1)).reshape(*given.shape)
    if given.dtype == "uint8" and channels == 4:
        return given.packed()
    result = full(255, "uint8", given.size // channels, 4)
    result[:, :channels] = given.reshape(-1, channels)
    return result.reshape(*sides, 4)


def packed(color: Rgba) -> int:
    """As the core holds it: red in the lowest byte."""
    return int.from_bytes(bytes(color), "little")
