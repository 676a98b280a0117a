"""Draws a laid-out road: one mesh for each material."""

from collections.abc import Sequence

from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.assets.textures.texture import texels_of
from pyengine.core.base.arrays import Array
from pyengine.core.road.layout import bend_room
from pyengine.core.road.strips import Strips, prism_sides
from pyengine.racing.road.layout import Layout
from pyengine.racing.road.style import RoadStyle
from pyengine.racing.road.textures import surface_texture, trim_texture

_CONCRETE_REPEAT = 4.0  # metres


class RoadMesher:
    def __init__(self, layout: Layout) -> None:
        self._road, self._overhead = layout.road, layout.overhead
        self._strips = Strips(layout.road, layout.kerbed, layout.junction, layout.design.width)

    def parts(self, style: RoadStyle, lanes: int, name: str) -> list[tuple[Mesh, Material]]:
        """The paving comes first."""
        strips = self._strips
        piers = [prism_sides(*pier, _CONCRETE_REPEAT) for pier in strips.piers(self._overhead)]
        trims: dict[str, Sequence[tuple[Array, ...]]] = {
            "kerb": strips.kerbs(),
            "verge": strips.verges(style.kerb is not None),
            "barrier": strips.barriers(style.barrier_height),
            "concrete": [*strips.decks(), *piers],
        }
        paving = Material(texture=surface_texture(style.surface, style.lines, lanes), lit=style.lit)
        parts = [(_merged(strips.paving(), name), paving)]
        for part, surfaces in trims.items():
            if surfaces and (paint := getattr(style, part)) is not None:
                texture, is_barrier = trim_texture(part, paint), part == "barrier"
                has_holes = is_barrier and texels_of(texture)[:, :, 3].min() < 128
                material = Material(
                    texture=texture, lit=style.lit, two_sided=is_barrier, flip_normals=not is_barrier, cutout=has_holes
                )
                parts.append((_merged(surfaces, f"{name} {part}"), material))
        return parts

    def sweep(self, profile: Array, repeat: float, name: str) -> Mesh:
        road, stations = self._road, self._strips.stations
        room = bend_room(road.centres.take(stations), road.forwards.take(stations), road.closed)
        return Mesh(*self._strips.sweep(profile, room, repeat), name=name)


def _merged(surfaces: Sequence[tuple[Array, ...]], name: str) -> Mesh:
    return Mesh.merge((Mesh(*arrays) for arrays in surfaces), name=name)
