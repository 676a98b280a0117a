"""A grid in a scene: its paints for the raycaster, its meshes for elsewhere, and its moving doors."""

import re
from collections.abc import Sequence
from typing import Any

from pyengine.assets.color import WHITE, Color, packed, rgba
from pyengine.assets.grid_plan import DOOR, too_busy
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.model import Model
from pyengine.assets.textures.alpha import without_alpha
from pyengine.assets.textures.texture import Texture
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.render.grids import Doors, Grid
from pyengine.errors import BadValueError
from pyengine.grids.faces import level_mesh, wall_meshes
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import entry_of, living
from pyengine.scene.systems import Call

_SIDE_SHADE = 0.75  # of the faces seen by looking east or west, which makes corners readable
_ALWAYS_BEHIND = 1e6  # an order bias: from inside, nothing is under the floor or over the ceiling


def _material(surface: Texture | Color, side: int = 0, *, two_sided: bool = False) -> Material:
    texture, color = (surface, WHITE) if isinstance(surface, Texture) else (None, rgba(surface))
    shaded = [round(part * (_SIDE_SHADE if side % 2 else 1)) for part in color[:3]]
    return Material(color=shaded, texture=texture and without_alpha(texture), lit="baked", two_sided=two_sided)


class GridSystem:
    def __init__(
        self,
        root: GameObject,
        cells: Array,
        openings: Array,
        walls: dict[int, list[Texture | Color]],
        floor: Texture | Color,
        ceiling: Texture | Color,
    ) -> None:
        if fault := too_busy(cells):
            raise BadValueError(fault)
        self.core, self._doors, self._root, self._dt = Grid(cells, openings), Doors(openings), root, root.game.dt
        kinds = cells.tobytes()
        self._door_cells = array_of([door.start() for door in re.finditer(bytes([DOOR]), kinds)], "int32")
        self._openings, self.advance = openings.reshape(-1), self._doors.advance
        entry = self._entry = entry_of(root)
        entry.scene.charge(root, f"{root.name} cells", 2 * cells.size)
        materials = {}
        self.shown: list[tuple[GameObject, Model]] = []
        for kind in (kind for kind in range(256) if kind in kinds):
            for side, surface in enumerate(walls.get(kind, walls[1]) if kind else ()):
                materials[kind, side] = _material(surface, side)
                self.core.paint_wall(kind, side, *self._paint(materials[kind, side]))

        parts = [(mesh, materials[kind, side]) for kind, side, mesh in wall_meshes(cells)]
        levels = []
        for is_ceiling, surface in ((False, floor), (True, ceiling)):
            self.core.paint_level(is_ceiling, *self._paint(_material(surface)))
            levels.append((level_mesh(cells.shape[1], cells.shape[0], ceiling=is_ceiling), _material(surface)))
        for group, bias in ((parts, 0), (levels, _ALWAYS_BEHIND)):
            if group:
                self._show(Model(group), name=root.name).order_bias = bias
        for row, column in (divmod(cell, cells.shape[1]) for cell in self._door_cells.tolist()):
            self._add_door(column, row, walls.get(DOOR, walls[1]))
        if len(self._door_cells):
            entry.scene.systems[self] = None
            entry.cleanup.add(entry.scene.systems.pop, self)

    def _show(self, model: Model, **options: Any) -> GameObject:
        thing: GameObject = self._root.game.spawn(model, parent=self._root, **options)
        self.core.stand_in_for(thing)
        self.shown.append((thing, model))
        return thing

    def _paint(self, material: Material) -> tuple[int, int]:
        entry = self._entry
        return entry.scene.cache.texture(entry.cleanup, material.texture, self._root.name), packed(rgba(material.color))

    def _add_door(self, column: int, row: int, surfaces: list[Texture | Color]) -> None:
        spans_x = self.core.door_spans_x(column, row)
        side = 0 if spans_x else 1
        door = Model([(Mesh.quad(), _material(surfaces[side], side, two_sided=True))])
        panel = self._show(door, position=(column + 0.5, 0.5, row + 0.5), yaw=-90 * side, name="door")
        self._doors.add(column, row, panel, spans_x)

    def slide(self, cell: tuple[int, int], amount: float, seconds: float) -> None:
        living(self._root)
        self._doors.slide(cell, amount, self._dt / max(seconds, self._dt))

    @property
    def work(self) -> dict[str, int]:
        return {}

    def dispatch(self, events: Sequence[Any], call: Call) -> None:
        """Doors raise none."""

    def state(self) -> bytes:
        return self._openings.take(self._door_cells).tobytes()
