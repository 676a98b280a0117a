"""The cells of a grid map, with its player and its looks."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.textures.texture import Texture
from pyengine.base import limits

FLOOR, NOTHING, DOOR = 0, 254, 255
FACINGS = "NESW"


@dataclass
class Plan:
    cells: NDArray[np.uint8]
    spawn: tuple[int, int] | None
    facing: str
    sides: list[Texture] = field(default_factory=list)  # in the order of FACINGS
    colors: dict[str, tuple[int, ...]] = field(default_factory=dict)


def too_busy(cells: NDArray[np.uint8]) -> str | None:
    """Each door becomes an object, and each face of a wall two triangles."""
    if (doors := np.count_nonzero(cells == DOOR)) > limits.DOORS:
        return f"the grid has {doors:,} doors; the limit is {limits.DOORS:,}"
    walls = (cells != FLOOR) & (cells != DOOR)
    faces = np.count_nonzero(walls[1:] != walls[:-1]) + np.count_nonzero(walls[:, 1:] != walls[:, :-1])
    if faces > limits.WALL_FACES:
        return f"the grid's walls have {faces:,} faces; the limit is {limits.WALL_FACES:,}"
    return None


def checkerboard() -> Texture:
    squares = (np.indices((32, 32)) // 8).sum(axis=0) % 2
    return Texture(np.where(squares[..., None], (190, 190, 200), (110, 100, 130)), name="checkerboard")
