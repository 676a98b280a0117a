"""The sun, worked into vertex colours once, so that drawing needs no lighting."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from pyengine.assets.color import WHITE, rgba
from pyengine.assets.material import Material, blend_of
from pyengine.assets.packing.pack import digest, prebaked
from pyengine.base import checks
from pyengine.base.frozen import replace
from pyengine.core.base.allocator import return_free_memory
from pyengine.core.base.arrays import Array, zeros
from pyengine.core.meshing.heightfield import Heightfield, paint_ground
from pyengine.core.meshing.light_baking import Sunlight, box_around_copies
from pyengine.scene.atmosphere import Sun

_ROWS_AT_ONCE = 32  # of land; all its vertices would take nine times the memory of its colours


class Caster(NamedTuple):
    positions: Array
    triangles: Array
    places: Array  # rows of x, y, z, yaw and scale


class Light:
    """A sun and what stands in it. The shadow map is drawn only for what was not baked."""

    def __init__(self, sun: Sun, casters: Iterable[Caster], land: Heightfield | None) -> None:
        self._direction, self._casters, self._land = tuple(sun.direction), list(casters), land
        self._direct, self._ambient = ([part / 255 for part in rgba(color)[:3]] for color in (sun.color, sun.ambient))

    def shade(self, positions: Array, normals: Array, colors: Array, tint: Sequence[int], lit: bool) -> Array:
        surface = positions, normals, colors, tint, 0.0, bool(lit)
        return self._baked(surface, len(positions), lambda: self._shadow_map.shade(*surface))

    def shade_land(self, land: Heightfield, bands: Array, cliff: Array | None, spread: float) -> Array:
        """Paints and lights each point of the land that it was given."""
        rows, columns = land.heights.shape

        def make() -> Array:
            colors = zeros("uint8", rows * columns, 4)
            for top in range(0, rows, _ROWS_AT_ONCE):
                positions, normals = land.vertices(top, top + _ROWS_AT_ONCE)
                paint = paint_ground(positions, normals, bands, cliff)
                shaded = self._shadow_map.shade(positions, normals, paint, WHITE, spread, True)
                colors[top * columns : (top + _ROWS_AT_ONCE) * columns] = shaded
            return colors

        return self._baked((bands, cliff, spread), rows * columns, make)

    def _baked(self, surface: object, count: int, make: Callable[[], Array]) -> Array:
        return prebaked(
            "light 2",
            lambda: (self._digest, surface),
            make,
            lambda shaded: checks.array("colors", shaded, "uint8", count, 4),
        )

    @cached_property
    def _digest(self) -> str:
        land = self._land and (self._land.heights, self._land.bounds())
        return digest((self._direction, self._direct, self._ambient, self._casters, land))

    @cached_property
    def _shadow_map(self) -> Sunlight:
        boxes = [box_around_copies(caster.positions, caster.places) for caster in self._casters]
        boxes += [] if self._land is None else [self._land.bounds()]
        axes = list(zip(*([corner for box in boxes for corner in box] or [(0, 0, 0)]), strict=True))
        return_free_memory()  # the map is the peak of a load, and cannot use the heap's free pages
        light = Sunlight(self._direction, self._direct, self._ambient, [*map(min, axes)], [*map(max, axes)])
        for caster in self._casters:
            light.cast(*caster)
        if self._land is not None:
            light.cast_land(self._land)
        return light


def stays_lit(material: Material) -> bool:
    """A vertex has one colour, so where a face's two sides differ in light, only shadows are baked."""
    return material.lit is True and material.two_sided and material.flip_normals


def baked(material: Material) -> Material:
    """What is left of a material once its colour and light are in the vertices."""
    lit = stays_lit(material) or (material.lit and "baked")
    return replace(material, color="white", lit=lit, blend=blend_of(material))
