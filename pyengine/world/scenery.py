"""All that stands still, lit once and merged into few draws."""

import math
from collections import defaultdict
from typing import TypeAlias

from pyengine.assets.color import rgba
from pyengine.assets.ground import TrackBase
from pyengine.assets.lod import Lod, Sides
from pyengine.assets.material import Material, blend_of
from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.model import Model
from pyengine.base import checks
from pyengine.core.base.arrays import Array, full
from pyengine.core.base.scalars import atan2
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.meshing.light_baking import place_copies
from pyengine.core.meshing.triangles import repeated
from pyengine.core.render.passes import HIDDEN_FROM_SUN
from pyengine.errors import BadValueError
from pyengine.game import runtime_of
from pyengine.math.points import Point
from pyengine.scene.appearance import Visual, appearance_of
from pyengine.scene.hiding import hide
from pyengine.scene.objects import GameObject
from pyengine.world.ground_shadows import spawn_ground_shadows
from pyengine.world.light_baking import Caster, Light, baked, stays_lit
from pyengine.world.places import Places, rows_of
from pyengine.world.terrain import Terrain, mesher_of

Part: TypeAlias = tuple[Mesh, Material]

# Metres. With no depth buffer, this keeps a road under its cars. What stands beside the road must go back as far, or it
# would cover the barrier; and so must the ground, which only a terrain is known to do.
_BEHIND_TRAFFIC = 6.0


class Scenery:
    """Collects static things; `game.spawn(scenery)` then shows them and the terrain, under the game's sun.

    Meshes and models become one mesh for each material, with light and shadow in the vertices. What changes
    with the camera (a `Lod`, a billboard) becomes a static crowd, which casts shadows but receives none.
    Where the sun has real shadows by then, none are baked.
    """

    __slots__ = ("_blobs", "_casting", "_crowds", "_fixed", "_has_road", "_terrain", "name")

    def __init__(self, terrain: Terrain | None = None, *, name: str = "scenery") -> None:
        self._terrain = None if terrain is None else mesher_of(terrain)
        self.name = checks.instance("name", name, str)
        self._has_road = False
        self._blobs: list[tuple[tuple[Vec3, Vec3], Places]] = []
        self._fixed: list[tuple[Part, Places, bool]] = []
        self._casting: list[tuple[Part, Places]] = []
        self._crowds: list[tuple[Model | Lod | Sides, Material | None, Places, bool]] = []

    def add(
        self,
        visual: Visual,
        places: Places | None = None,
        *,
        position: Point = (0, 0, 0),
        yaw: float = 0.0,
        scale: float = 1.0,
        material: Material | None = None,
        casts: bool = True,
        blobs: bool = False,
    ) -> None:
        """A copy at each of `places`, or else one at `position`. An unlit material takes shadows only.

        With `blobs`, each copy also gets a soft shadow on the terrain, whose cells are too coarse for a tree's.
        """
        single = Places(
            [tuple(as_vec3(position, "position"))], checks.number("yaw", yaw), checks.positive("scale", scale)
        )
        if places is None:
            places = single
        elif rows_of(single).tolist() != [[0, 0, 0, 0, 1]]:
            raise BadValueError("give either places, or a position, yaw and scale")
        appearance, name = appearance_of(visual, material)
        if appearance.parallax is not None:
            raise BadValueError("a backdrop moves with the camera, so it is not scenery: spawn it by itself")
        if not len(checks.instance("places", places, Places)):
            return
        self._has_road |= isinstance(visual, TrackBase)
        nearest = appearance.levels[0]
        if blobs:
            self._blobs.append((Model(nearest.parts).bounds(), places))
        if casts:
            solid = [part for part in nearest.parts if blend_of(part[1]) == "opaque"]
            self._casting += [(part, places) for part in (solid[:1] if nearest.sides else solid)]
        if isinstance(visual, (Lod, Sides)):
            self._crowds.append((visual, material, places, casts))
            return
        self._fixed += [(part, places, casts) for part in nearest.parts if part[1].billboard is None]
        if turning := [part for part in nearest.parts if part[1].billboard is not None]:
            self._crowds.append((Model(turning, name=name), None, places, casts))

    def assemble(self, root: GameObject) -> None:
        """It makes the same objects on either renderer, so that a recording plays on both."""
        game = root.game
        bakes = not runtime_of(game).screens.draws_shadows
        casters = [_caster(part, places, game.sun.direction) for part, places in self._casting if bakes]
        light = Light(game.sun, casters, None if self._terrain is None else self._terrain.levels[0])
        ground = None if self._terrain is None else self._terrain.colors(light)
        by_material = defaultdict(list)
        for (mesh, material), places, casts in self._fixed:
            by_material[baked(material), not (casts and game.sun.shadows)].append(
                _baked_copies(mesh, material, places, light)
            )
        del light  # its shadow map is the largest thing in loading a world
        if self._terrain is not None and ground is not None:
            self._terrain.show(root, ground)
        bias = _BEHIND_TRAFFIC if game.retro.ordering_table and self._has_road and self._terrain is not None else 0.0
        for (material, hidden), meshes in by_material.items():
            names = {mesh.name for mesh in meshes}
            name = (names.pop() if len(names) == 1 else None) or self.name
            whole = meshes[0] if len(meshes) == 1 else Mesh.merge(meshes)
            piece = game.spawn(whole, material=material, name=name, parent=root)
            piece.order_bias = bias
            hide(piece, HIDDEN_FROM_SUN, bakes or hidden)
        for visual, instead, places, casts in self._crowds:
            rows = rows_of(places)
            crowd = game.spawn_many(
                visual,
                rows[:, :3],
                yaws=rows[:, 3],
                scales=rows[:, 4],
                material=instead,
                static=True,
                parent=root,
            )
            crowd.order_bias = bias
            hide(crowd, HIDDEN_FROM_SUN, bakes or not casts)
        if self._blobs and self._terrain is not None:
            shadows = spawn_ground_shadows(root, self._blobs, self._terrain.levels[0])
            shadows.order_bias = bias
            if not bakes:
                shadows.show(None)


def _caster(part: Part, places: Places, direction: Point) -> Caster:
    """A billboard faces the sun, or its shadow could be a line."""
    (mesh, material), rows = part, rows_of(places)
    if material.billboard is not None:
        rows = rows.copy()
        rows[:, 3] = math.degrees(atan2(direction[0], direction[2]))
    return Caster(arrays_of(mesh).positions, arrays_of(mesh).triangles, rows)


def _baked_copies(mesh: Mesh, material: Material, places: Places, light: Light) -> Mesh:
    one, copies = arrays_of(mesh), len(places)
    positions, normals = place_copies(one.positions, one.normals, rows_of(places))
    colors = _copies_of(one.colors_or_white(), copies)
    colors = light.shade(
        positions, normals, colors, rgba(material.color), material.lit is True and not stays_lit(material)
    )
    textured = material.texture or material.emissive_texture
    uvs = None if one.uvs is None or not textured else _copies_of(one.uvs, copies)
    return Mesh(positions, repeated(one.triangles, copies, len(one.positions)), uvs, normals, colors, name=mesh.name)


def _copies_of(rows: Array, copies: int) -> Array:
    return full(rows, rows.dtype, copies, *rows.shape).reshape(-1, rows.shape[1])
