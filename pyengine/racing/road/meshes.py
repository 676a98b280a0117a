"""Draws a road and its branches: one mesh for each material."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import TypeAlias

from pyengine.assets.color import rgba
from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.textures.texture import texels_of
from pyengine.core.base.arrays import Array
from pyengine.core.road.junctions import cut_away, patch_surface
from pyengine.core.road.layout import bend_room
from pyengine.core.road.strips import Strips, prism_sides
from pyengine.racing.road.style import Paint, RoadStyle
from pyengine.racing.road.textures import chevron_texture, surface_texture, trim_texture
from pyengine.racing.road.ways import Way

Surface: TypeAlias = tuple[Array, ...]

_CONCRETE_REPEAT, _CHEVRON_REPEAT = 4.0, 3.0  # metres
_PATCH_LIFT = 0.06  # metres, which is more than the paving's quads stray from the road


class RoadMesher:
    def __init__(self, ways: Sequence[Way]) -> None:
        self._ways = ways
        self._strips = [Strips(way.road, way.kerbed, way.junction, way.width) for way in ways]

    def parts(self, style: RoadStyle, name: str) -> list[tuple[Mesh, Material]]:
        """The paving comes first."""
        pavings: dict[tuple[Paint, int], list[Surface]] = {}
        for number, way in enumerate(self._ways):
            paint = rgba(way.surface) if way.surface else style.surface
            pavings.setdefault((paint, way.lanes), []).extend(self._paving(number))
        parts = [
            (_merged(surfaces, name), Material(texture=surface_texture(paint, style.lines, lanes), lit=style.lit))
            for (paint, lanes), surfaces in pavings.items()
        ]
        trims = {
            "kerb": self._trims(Strips.kerbs),
            "verge": self._trims(lambda strips: strips.verges(style.kerb is not None)),
            "barrier": self._barriers(style.barrier_height),
            "concrete": [*self._trims(Strips.decks), *self._piers()],
        }
        for part, surfaces in trims.items():
            if surfaces and (paint := getattr(style, part)) is not None:
                texture, is_barrier = trim_texture(part, paint), part == "barrier"
                has_holes = is_barrier and texels_of(texture)[:, :, 3].min() < 128
                material = Material(
                    texture=texture, lit=style.lit, two_sided=is_barrier, flip_normals=not is_barrier, cutout=has_holes
                )
                parts.append((_merged(surfaces, f"{name} {part}"), material))
        if patches := list(self._patches(boosts=False)):
            texture = trim_texture("patch", (240, 240, 240, 255))
            parts.append((Mesh.merge(patches, name=f"{name} patches"), Material(texture=texture, lit=style.lit)))
        if pads := list(self._patches(boosts=True)):
            material = Material(texture=chevron_texture(), lit=False, scroll=(0, 2))
            parts.append((Mesh.merge(pads, name=f"{name} boost pads"), material))
        return parts

    def solids(self, barrier_height: float) -> dict[str, Mesh]:
        paving = [surface for number in range(len(self._ways)) for surface in self._paving(number)]
        verges = self._trims(lambda strips: strips.verges(False))
        found = {"road": paving, "verges": verges, "barriers": self._barriers(barrier_height)}
        return {name: _merged(surfaces, name) for name, surfaces in found.items() if surfaces}

    def sweep(self, profile: Array, repeat: float, name: str) -> Mesh:
        road, stations = self._ways[0].road, self._strips[0].stations
        room = bend_room(road.centres.take(stations), road.forwards.take(stations), road.closed)
        return Mesh(*self._strips[0].sweep(profile, room, repeat), name=name)

    # Where roads overlap, one surface is kept: paving before trim, and of two alike, the earlier road's.

    def _paving(self, number: int) -> list[Surface]:
        return self._outside(self._strips[number].paving(), ((other, True) for other in range(number)))

    def _trims(self, make: Callable[[Strips], Sequence[Surface]]) -> list[Surface]:
        return self._each(make, lambda number, other: other > number)

    def _barriers(self, height: float) -> list[Surface]:
        return self._each(lambda strips: strips.barriers(height), lambda number, other: False)

    def _each(self, make: Callable[[Strips], Sequence[Surface]], paved: Callable[[int, int], bool]) -> list[Surface]:
        found, numbers = [], range(len(self._ways))
        for number, strips in enumerate(self._strips):
            found += self._outside(make(strips), ((n, paved(number, n)) for n in numbers if n != number))
        return found

    def _outside(self, surfaces: Sequence[Surface], others: Iterable[tuple[int, bool]]) -> list[Surface]:
        """Of each other way: of its paving if that is said, or else of its barriers."""
        for other, paving in others:
            road = self._ways[other].road
            surfaces = [*filter(None, (cut_away(a, b, c, d, road, paving) for a, b, c, d in surfaces))]
        return list(surfaces)

    def _piers(self) -> Iterator[Surface]:
        for way, strips in zip(self._ways, self._strips, strict=True):
            yield from (prism_sides(*pier, _CONCRETE_REPEAT) for pier in strips.piers(way.overhead))

    def _patches(self, *, boosts: bool) -> Iterator[Mesh]:
        for way in self._ways:
            for first, spans, _, _, boost, color in way.patches:
                if color is not None and bool(boost) == boosts:
                    lift = _PATCH_LIFT * (1 + boosts)  # a pad may lie on a patch
                    yield Mesh(*patch_surface(way.road, first, spans, lift, _CHEVRON_REPEAT)).tinted(color)


def _merged(surfaces: Sequence[Surface], name: str) -> Mesh:
    return Mesh.merge((Mesh(*arrays) for arrays in surfaces), name=name)
