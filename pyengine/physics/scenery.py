"""Few, simple meshes that stand for a track and its land."""

from collections.abc import Sequence

from pyengine.assets.ground import TrackBase, obstacle_meshes_of, road_of, solid_meshes_of
from pyengine.assets.mesh import Mesh
from pyengine.core.base.arrays import Array, array_of
from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.core.road.road import Road
from pyengine.core.road.solids import band, has_verges, rails
from pyengine.physics.body import Body

_BARRIER, _FOOTING = 2.0, -0.5  # metres; it is higher than it is drawn, so that cars stay in
_VERGE_GRIP, _LAND_GRIP = 0.7, 0.55
_MOST_LAND_CELLS = 2**13


def track_bodies(track: TrackBase, *, walls_only: bool) -> dict[str, Body]:
    road, obstacles = road_of(track), obstacle_meshes_of(track)
    meshes = _plain_meshes(road) if road.kinds is None else solid_meshes_of(track, _BARRIER)
    bodies = {"barriers": Body.mesh(meshes["barriers"], friction=0.1)} if "barriers" in meshes else {}
    if obstacles:
        bodies["obstacles"] = Body.mesh(Mesh.merge(obstacles))
    if not walls_only:
        bodies["road"] = Body.mesh(meshes["road"], friction=0.8)
        if "verges" in meshes:
            bodies["verges"] = Body.mesh(meshes["verges"], friction=0.8, grip=_VERGE_GRIP)
    return bodies


def _plain_meshes(road: Road) -> dict[str, Mesh]:
    left_wall, left, right, right_wall = rails(road)
    fences = [_wall(left_wall[::-1]), _wall(right_wall)]
    if not road.closed:
        fences += [_wall(array_of([left_wall[0], right_wall[0]])), _wall(array_of([right_wall[-1], left_wall[-1]]))]
    meshes = {"barriers": Mesh.merge(fences), "road": _strip(left, right)}
    if has_verges(road):
        meshes["verges"] = Mesh.merge([_strip(left_wall, left), _strip(right, right_wall)])
    return meshes


def terrain_bodies(levels: Sequence[Heightfield], *, coarse: bool) -> dict[str, Body]:
    """Beyond a road's barriers little lands, so there a physics engine does with one of its coarser levels."""
    small = [level for level in levels if not coarse or level.heights.size <= _MOST_LAND_CELLS]
    land = small[0] if small else levels[-1]
    mesh = Mesh(land.vertices()[0], grid_triangles(*land.heights.shape))
    return {"terrain": Body.mesh(mesh, friction=0.8, grip=_LAND_GRIP)}


def _strip(left: Array, right: Array) -> Mesh:
    return Mesh(*band(left, right, 0, 0))


def _wall(foot: Array) -> Mesh:
    """It faces the left of one who walks along it."""
    return Mesh(*band(foot, foot, _FOOTING, _BARRIER))
