"""The cells of a grid map, with its player and its looks."""

from typing import NamedTuple

from pyengine.assets.textures.texture import Texture
from pyengine.base import limits
from pyengine.core.base.arrays import Array, full
from pyengine.core.meshing.grid_faces import count_faces

FLOOR, NOTHING, DOOR = 0, 254, 255
FACINGS = "NESW"


class Plan(NamedTuple):
    cells: Array  # uint8
    spawn: tuple[int, int] | None
    facing: str
    sides: tuple[Texture, ...] = ()  # in the order of FACINGS; a map with these has the colours too
    floor: tuple[int, ...] = ()
    ceiling: tuple[int, ...] = ()


def too_busy(cells: Array) -> str | None:
    """Each door becomes an object, and each face of a wall two triangles."""
    if (doors := cells.tobytes().count(DOOR)) > limits.DOORS:
        return f"the grid has {doors:,} doors; the limit is {limits.DOORS:,}"
    if (faces := count_faces(cells)) > limits.WALL_FACES:
        return f"the grid's walls have {faces:,} faces; the limit is {limits.WALL_FACES:,}"
    return None


def checkerboard() -> Texture:
    squares = full((110, 100, 130), "uint8", 4, 8, 32, 3)  # by rows of squares
    for left in range(0, 32, 8):
        squares[1 - left // 8 % 2 :: 2, :, left : left + 8] = 190, 190, 200
    return Texture(squares.reshape(32, 32, 3), name="checkerboard")
