"""A map of square cells."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

from pyengine.assets.color import Color, rgba
from pyengine.assets.grid_plan import DOOR, FACINGS, FLOOR, Plan, checkerboard
from pyengine.assets.grid_rows import parse_rows
from pyengine.assets.ground import GridBase
from pyengine.assets.importing import import_file
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks, limits
from pyengine.base.home import locate
from pyengine.base.storage import FilePath
from pyengine.core.base.arrays import zeros
from pyengine.core.base.vectors import Vec2, Vec3
from pyengine.core.render.grids import Grid
from pyengine.errors import BadValueError, StateError
from pyengine.math.points import Point, Vector, vector

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

    from pyengine.grids.grid_system import GridSystem
    from pyengine.scene.objects import GameObject

Surface: TypeAlias = Texture | Color


class GridHit(NamedTuple):
    """What `GridMap.cast` returns. For a miss, the distance is infinite and the rest is None."""

    distance: float
    cell: tuple[int, int] | None
    side: str | None  # the way that the ray met it: "N" for the face that is seen by looking north
    point: Vec2 | None


def _on_plan(point: Point, name: str) -> Vec2:
    given = vector(point, name)
    return Vec2(given.x, given.z) if isinstance(given, Vec3) else given


def _cell(cell: tuple[int, int]) -> tuple[int, int]:
    column, row = (checks.integer("each part of cell", part) for part in checks.pair("cell", cell))
    return column, row


def _surface(surface: Surface, name: str) -> Surface:
    return surface if isinstance(surface, Texture) else rgba(surface, name)


class GridMap(GridBase):
    """A raycaster's maze. Cell (column, row) is the square at X = column, Z = row; walls are 1 high. North is -Z.

    `cells` is a 2D array in which 0 is floor, 1 to 253 are kinds of wall and `GridMap.DOOR` is a door; or text.
    `walls` gives a kind, or DOOR, its texture or colour, or a dict of them for looking "N", "E", "S" and "W".
    Points are (x, z), or 3D with the height ignored.
    """

    DOOR = DOOR

    __slots__ = ("_cells", "_core", "_even", "_levels", "_open", "_plan", "_system", "_top_down", "_walls", "name")

    def __init__(
        self,
        cells: ArrayLike | str | Sequence[str],
        *,
        walls: Mapping[int, Surface | Mapping[str, Surface]] | None = None,
        floor: Surface = (96, 96, 96),
        ceiling: Surface = (48, 48, 56),
        name: str = "grid",
    ) -> None:
        self.name, self._plan = checks.instance("name", name, str), _plan_of(cells)
        self._cells, self._open = self._plan.cells.frozen(), zeros("uint8", *self._plan.cells.shape)
        self._core = Grid(self._cells, self._open)
        self._levels = _surface(floor, "floor"), _surface(ceiling, "ceiling")
        self._walls: dict[int, list[Surface]] = {}
        for kind, given in checks.instance("walls", {} if walls is None else walls, Mapping).items():
            sides = given if isinstance(given, Mapping) else dict.fromkeys(FACINGS, given)
            if sorted(sides) != sorted(FACINGS):
                raise BadValueError(f"the sides of wall {kind} must be N, E, S and W, got {list(sides)}")
            self._walls[checks.integer("a kind of wall", kind, 1, DOOR)] = [
                _surface(sides[k], "a wall") for k in FACINGS
            ]
        self._walls.setdefault(1, [checkerboard()] * 4)
        self._system: GridSystem | None = None
        super().__init__()
        self._even = self._top_down = False

    @classmethod
    def load(cls, path: FilePath, **looks: Any) -> GridMap:
        """A .cub file with its textures, or any other as text. `looks` are the constructor's keywords."""
        plan = import_file("grid map", locate(path))
        if plan.sides:
            sides = dict(zip(FACINGS, plan.sides, strict=True))
            looks = {"walls": {1: sides}, "floor": plan.floor, "ceiling": plan.ceiling} | looks
        return cls(plan, **{"name": Path(path).name} | looks)  # type: ignore[arg-type]

    @property
    def cells(self) -> NDArray[np.uint8]:
        """Read-only, as [row, column]."""
        return self._cells.numpy()

    @property
    def width(self) -> int:
        return self._cells.shape[1]

    @property
    def height(self) -> int:
        return self._cells.shape[0]

    @property
    def spawn(self) -> tuple[int, int] | None:
        """The column and row that the map marks, or else its first floor cell."""
        if self._plan.spawn is None and (first := self._cells.tobytes().find(FLOOR)) >= 0:
            row, column = divmod(first, self.width)
            return column, row
        return self._plan.spawn

    @property
    def facing(self) -> str:
        return self._plan.facing

    def cast(self, origin: Point, direction: Point, limit: float | None = None) -> GridHit:
        """The first wall or door along a ray. From inside a wall, the distance is 0."""
        start, way = _on_plan(origin, "origin"), _on_plan(direction, "direction")
        hit = self._core.cast(start, way, math.inf if limit is None else checks.number("limit", limit, 0))
        if hit is None:
            return GridHit(math.inf, None, None, None)
        return GridHit(hit[0], hit[1:3], FACINGS[hit[3]], start + way.normalized() * hit[0])

    def line_of_sight(self, origin: Point, target: Point) -> bool:
        start = _on_plan(origin, "origin")
        way = _on_plan(target, "target") - start
        return self.cast(start, way if any(way) else (1, 0), way.length).cell is None

    def move(self, position: Point, step: Point, radius: float = 0.2) -> Vector:
        """Where a walker ends up, sliding along walls and shut doors. A 3D position keeps its height."""
        given = vector(position, "position")
        x, z = self._core.move(_on_plan(given, "position"), _on_plan(step, "step"), radius)
        return Vec3(x, given.y, z) if isinstance(given, Vec3) else Vec2(x, z)

    def is_door(self, cell: tuple[int, int]) -> bool:
        """Whether there is a door at this column and row, open or shut."""
        column, row = _cell(cell)
        return 0 <= column < self.width and 0 <= row < self.height and self._cells[row, column] == DOOR

    def door(self, cell: tuple[int, int]) -> float:
        """How far open it is, from 0 to 1."""
        column, row = self._door_cell(cell)
        return float(self._open[row, column] / 255)

    def slide_door(self, cell: tuple[int, int], amount: float = 1.0, seconds: float = 0.6) -> None:
        """Opens it to `amount`; 0 shuts it. `seconds` is the time for the whole way."""
        if self._system is None:
            raise StateError("spawn the grid before moving its doors")
        self._system.slide(
            self._door_cell(cell), checks.number("amount", amount, 0, 1), checks.number("seconds", seconds, 0)
        )

    def _door_cell(self, cell: tuple[int, int]) -> tuple[int, int]:
        column, row = _cell(cell)
        if not self.is_door((column, row)):
            raise BadValueError(f"there is no door in column {column}, row {row}")
        return column, row

    @property
    def even_angles(self) -> bool:
        """Spaces the rays by angle, as early games did, which bends walls. Meshes are not bent to match."""
        return self._even

    @even_angles.setter
    def even_angles(self, value: bool) -> None:
        self._even = bool(value)
        self._pass_options_on()

    @property
    def top_down(self) -> bool:
        """Shows the cells around the camera, and its fan of rays, in a corner of the screen."""
        return self._top_down

    @top_down.setter
    def top_down(self, value: bool) -> None:
        self._top_down = bool(value)
        self._pass_options_on()

    def _pass_options_on(self) -> None:
        if self._system is not None:
            self._system.core.set_options(self._even, self._top_down)

    def assemble(self, root: GameObject) -> None:
        """Called by `game.spawn`. Its doors start shut, and belong to the last game that spawned it."""
        from pyengine.grids.grid_system import GridSystem

        self._open = zeros("uint8", *self._cells.shape)
        self._core = Grid(self._cells, self._open)
        self._system = GridSystem(root, self._cells, self._open, self._walls, *self._levels)
        self._shown = self._system.shown
        self._pass_options_on()


def _plan_of(cells: Any) -> Plan:
    if isinstance(cells, Plan):
        return cells
    rows = cells.splitlines() or [""] if isinstance(cells, str) else cells
    if isinstance(rows, (list, tuple)) and rows and all(isinstance(row, str) for row in rows):
        return parse_rows("the grid", list(rows))
    given = checks.numeric("cells", cells.astype("uint8") if getattr(cells, "dtype", None) == "bool" else cells)
    if len(given.shape) != 2 or not 0 < min(given.shape) <= max(given.shape) <= limits.GRID_SIDE:
        raise BadValueError(f"cells must be 2D, with sides of 1 to {limits.GRID_SIDE}, got the shape {given.shape}")
    return Plan(checks.array("cells", given, "uint8", None, None), None, "N")
