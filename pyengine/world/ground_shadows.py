"""Soft shadows for what stands still on a terrain, all in one mesh."""

from collections.abc import Sequence

from pyengine.assets.material import Material
from pyengine.assets.mesh import Mesh
from pyengine.core.base.arrays import array_of, concatenate, full
from pyengine.core.base.vectors import Vec2, Vec3
from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.meshing.light_baking import ground_quads
from pyengine.core.meshing.triangles import grid_triangles, repeated
from pyengine.scene.objects import GameObject
from pyengine.world.places import Places, rows_of
from pyengine.world.sprites import blob

_LONGEST = 1.5  # times a thing's height, however low the sun
_SHADE = (0, 8, 24, 130)


def spawn_ground_shadows(
    root: GameObject, things: Sequence[tuple[tuple[Vec3, Vec3], Places]], land: Heightfield
) -> GameObject:
    """Each of `things` is a box, and the places of its copies."""
    x, y, z = root.game.sun.direction
    away = Vec2(x, z).normalized() if x or z else Vec2(1, 0)
    stretch, corners = min(Vec2(x, z).length / max(-y, 1e-6), _LONGEST), []
    for (low, high), places in things:
        radius, thrown = 0.65 * max(high.x - low.x, high.z - low.z), 0.35 * high.y * stretch
        corners.append(ground_quads(rows_of(places), land, away[0], away[1], thrown, thrown + radius, radius))
    positions = concatenate(corners)
    count = len(positions) // 4
    uvs = full(array_of([(0, 0), (1, 0), (0, 1), (1, 1)], "float32"), "float32", count, 4, 2).reshape(-1, 2)
    mesh = Mesh(positions, repeated(grid_triangles(2, 2), count, 4), uvs, name="ground shadows")
    material = Material(color=_SHADE, texture=blob(), lit=False, blend="alpha", depth_prepass=False)
    return root.game.spawn(mesh, material=material, parent=root)
