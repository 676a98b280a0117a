"""Land from a heightmap, shaped around a road."""

import math
from collections.abc import Sequence
from typing import NamedTuple, cast

from pyengine.assets.color import WHITE, Color, rgba
from pyengine.assets.ground import Land, TerrainBase, TrackBase, road_of
from pyengine.assets.heightmap import Heightmap, heights_of
from pyengine.assets.material import Material
from pyengine.assets.textures.texture import Texture
from pyengine.base import checks
from pyengine.core.base.arrays import Array, array_of, concatenate
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.meshing.heightfield import Heightfield, resample
from pyengine.core.meshing.terrain_carving import level_with_road, press_under_road
from pyengine.core.render.passes import HIDDEN_FROM_SUN
from pyengine.core.road.road import Road
from pyengine.errors import BadValueError
from pyengine.math.points import Point
from pyengine.scene.hiding import hide
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import entry_of
from pyengine.world.chunks import LEVELS, chunks
from pyengine.world.light_baking import Light

_GAP = 0.25  # metres under the road, at the finest level; each coarser one is further off and gets more
_ROADSIDE_CELL = 8.0
_USUAL_CELLS, _MOST_CELLS = 2**18, 2**22
_LARGE = 1e7
_GRASS = (104, 156, 72)

_BEHIND = 30.0  # metres; where there is no depth buffer, this keeps the land under what stands on it


class Terrain(TerrainBase):
    """Land. `game.spawn(terrain)` shows it, with the game's sun baked in. In a `Scenery`, other things shade it too.

    The map is stretched over `size` metres of X and Z around `center`, with its 0 at the height `base`. By
    default that is the `road` and `margin` more each way, or else a metre for each pixel around the origin.
    The land is level with the road beside it, and its own again `blend` metres away.

    Vertices are about `cell` metres apart up to the distance `detail`, and twice as far each time the distance
    doubles. `colors` is one colour or (height, colour) pairs, and steep slopes turn to `cliff`. They multiply
    `texture`, which repeats every `repeat` metres, or covers the land once.
    """

    __slots__ = ("_center", "_mesher")

    name = "terrain"

    def __init__(
        self,
        heightmap: Heightmap,
        *,
        road: TrackBase | None = None,
        size: tuple[float, float] | None = None,
        center: Point | None = None,
        margin: float = 400.0,
        base: float = 0.0,
        blend: float = 60.0,
        cell: float | None = None,
        detail: float | None = None,
        colors: Color | Sequence[tuple[float, Color]] | None = None,
        cliff: Color | None = None,
        texture: Texture | None = None,
        repeat: float | None = None,
    ) -> None:
        heights = heights_of(heightmap)
        base, blend = checks.number("base", base, -_LARGE, _LARGE), checks.number("blend", blend, 0, _LARGE)
        margin = checks.number("margin", margin, 0, _LARGE)
        texture = None if texture is None else checks.instance("texture", texture, Texture)
        repeat = None if repeat is None else checks.number("repeat", repeat, 1e-3)
        bands = _bands((_GRASS if texture is None else WHITE) if colors is None else colors)
        cliff_color = None if cliff is None else array_of(rgba(cliff, "cliff"), "float64")

        around = None if road is None else road_of(road, "the road")
        across, down = (max(side - 1.0, 1.0) for side in heights.shape[::-1])
        (x, width), (z, depth) = ((0.0, across), (0.0, down)) if around is None else _room_for(around, margin)
        if size is not None:
            width, depth = (
                checks.number("size", side, 1e-3, _LARGE) for side in checks.array("size", size, "float64", 2)
            )
        if center is not None:
            x, _, z = as_vec3(center, "center")
        self._center, size = Vec3(x, base, z), (width, depth)

        if cell is None and road is None:
            cell = max(min(width / across, depth / down), math.sqrt(width * depth / _USUAL_CELLS))
        elif cell is None:  # a road's land is seen at speed, and must load at once
            cell = max(_ROADSIDE_CELL, math.sqrt(width * depth / (_USUAL_CELLS / 2)))
        columns, rows = _cells(size, checks.number("cell", cell, 1e-9))
        steps = width / columns, depth / rows
        finest = Heightfield(resample(heights, rows + 1, columns + 1, base), x - width / 2, z - depth / 2, *steps)
        detail = 12 * max(steps) if detail is None else checks.number("detail", detail, 1e-9, 1e12)
        super().__init__(Land(_levels(finest, around, blend), around))
        self._mesher = LandMesher(self._land.levels, size, bands, cliff_color, texture, repeat, detail)

    @property
    def center(self) -> Vec3:
        """At the height `base`."""
        return self._center

    @property
    def size(self) -> tuple[float, float]:
        return self._mesher.size

    def height_at(self, x: float, z: float) -> float:
        """The height of the surface as it is drawn near the camera. Beyond the land's edge, that of the edge."""
        return self._land.levels[0].height_at(checks.number("x", x), checks.number("z", z))

    def assemble(self, root: GameObject) -> None:
        mesher = self._mesher
        mesher.show(root, mesher.colors(Light(root.game.sun, [], mesher.levels[0])))

    def __repr__(self) -> str:
        return f"<Terrain {self.size[0]:,.0f} x {self.size[1]:,.0f} m>"


class LandMesher(NamedTuple):
    """Shows a terrain, in steps between which a `Scenery` adds its own shadows."""

    levels: list[Heightfield]
    size: tuple[float, float]
    bands: Array
    cliff: Array | None
    texture: Texture | None
    repeat: float | None
    detail: float

    def colors(self, light: Light) -> Array:
        finest = self.levels[0]
        return light.shade_land(finest, self.bands, self.cliff, self.size[0] / finest.heights.shape[1] / 4)

    def show(self, root: GameObject, colors: Array) -> None:
        entry_of(root).scene.charge(root, "terrain heights", 4 * self.levels[0].heights.size)
        repeat = self.size if self.repeat is None else (self.repeat, self.repeat)
        material = Material(texture=self.texture, lit="baked")
        for chunk in chunks(self.levels, colors, None if self.texture is None else repeat, self.detail):
            piece = root.game.spawn(chunk, material=material, name=Terrain.name, parent=root)
            piece.order_bias = _BEHIND
            hide(piece, HIDDEN_FROM_SUN, True)  # the shade of its hills is baked


def mesher_of(terrain: Terrain) -> LandMesher:
    return checks.instance("terrain", terrain, Terrain)._mesher


def _room_for(road: Road, margin: float) -> list[tuple[float, float]]:
    """The middle and the extent, along X and along Z."""
    centres = concatenate(each.centres for each in (road, *road.branches))
    ends = [(axis.min(), axis.max()) for axis in centres.transposed()[::2]]
    return [((low + high) / 2, high - low + 2 * (margin + road.walls.max())) for low, high in ends]


def _cells(size: tuple[float, float], cell: float) -> tuple[int, int]:
    """Along X and Z: a whole number of the coarsest level's."""
    coarsest = 2 ** (LEVELS - 1)
    columns, rows = (coarsest * max(math.ceil(side / cell / coarsest - 1e-9), 1) for side in size)
    if columns * rows > _MOST_CELLS:
        raise BadValueError(f"cell={cell:g} makes {columns * rows:,} cells, and the most is {_MOST_CELLS:,}")
    return columns, rows


def _levels(finest: Heightfield, road: Road | None, blend: float) -> list[Heightfield]:
    levels, roads = [finest], () if road is None else (*road.branches, road)
    for each in roads:
        level_with_road(finest, each, blend, _GAP)
    for level in range(LEVELS):
        if level:
            levels.append(levels[-1].coarser())
        for each in roads:
            press_under_road(levels[-1], each, _GAP * (1 + level))
    return levels


def _bands(colors: Color | Sequence[tuple[float, Color]]) -> Array:
    """Rising rows of height, red, green and blue."""
    if isinstance(colors, str) or not isinstance(colors, Sequence) or not colors or not hasattr(colors[0], "__len__"):
        return array_of([(0, *rgba(colors, "colors")[:3])], "float64")  # type: ignore[arg-type]
    rows = []
    for pair in colors:
        if not isinstance(pair, Sequence) or len(pair) != 2:
            raise BadValueError(f"colors must be one colour or (height, colour) pairs, got {pair!r}")
        height, color = cast(tuple[float, Color], pair)
        rows.append((checks.number("a colour's height", height), *rgba(color)[:3]))
    return array_of(sorted(rows, key=lambda row: row[0]), "float64")
