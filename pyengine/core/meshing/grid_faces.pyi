from pyengine.core.base.arrays import Array
from pyengine.core.buffers import Uint8s

def count_faces(cells: Uint8s) -> int:
    """Between a wall and a floor or a door."""

def first_open_floor(cells: Uint8s) -> tuple[int, int] | None:
    """The column and row of a floor that has nothing beside it."""

def wall_quads(cells: Uint8s, side: int) -> dict[int, tuple[Array, Array]]:
    """Each kind's positions and UVs, as seen by looking north (0), east, south or west. Faces in a line are joined."""

def level_quads(width: int, height: int, ceiling: bool) -> tuple[Array, Array]:
    """Positions and UVs."""
