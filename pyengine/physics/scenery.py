"""Few, simple meshes that stand for a track and its land."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.mesh import Mesh
from pyengine.core.meshing.heightfield import Heightfield
from pyengine.core.meshing.triangles import grid_triangles
from pyengine.core.road.road import Road
from pyengine.physics.body import Body

_TOLERANCE = np.array([0.08, 0.01, 0.08])  # metres that a dropped section may lie off; wheels feel height most
_LONGEST_SPAN = 16  # sections
_BARRIER = np.array([0, 2.0, 0])  # higher than it is drawn, so that cars stay in
_FOOTING = np.array([0, -0.5, 0])
_VERGE_GRIP, _LAND_GRIP = 0.7, 0.55
_MOST_LAND_CELLS = 2**13


def track_bodies(road: Road, obstacles: Sequence[Mesh], *, walls_only: bool) -> dict[str, Body]:
    centres, rights, halves, walls = map(np.asarray, (road.centres, road.rights, road.half_widths, road.walls))
    across = np.column_stack([-walls[:, 0], -halves, halves, walls[:, 1]])
    rails = centres[:, None] + rights[:, None] * across[..., None]
    left_wall, left, right, right_wall = rails[_needed_sections(rails)].transpose(1, 0, 2)
    fences = [_wall(left_wall[::-1]), _wall(right_wall)]
    if not road.closed:
        fences += [_wall(np.array([left_wall[0], right_wall[0]])), _wall(np.array([right_wall[-1], left_wall[-1]]))]
    bodies = {"barriers": Body.mesh(Mesh.merge(fences), friction=0.1)}
    if obstacles:
        bodies["obstacles"] = Body.mesh(Mesh.merge(obstacles))
    if not walls_only:
        bodies["road"] = Body.mesh(_strip(left, right), friction=0.8)
        if (walls > halves[:, None] + 0.01).any():
            verges = Mesh.merge([_strip(left_wall, left), _strip(right, right_wall)])
            bodies["verges"] = Body.mesh(verges, friction=0.8, grip=_VERGE_GRIP)
    return bodies


def terrain_bodies(levels: Sequence[Heightfield], road: Road | None) -> dict[str, Body]:
    """Beyond a road's barriers little lands, so there one of its coarser levels will do."""
    small = [level for level in levels if road is None or level.heights.size <= _MOST_LAND_CELLS]
    land = small[0] if small else levels[-1]
    mesh = Mesh(land.vertices()[0], grid_triangles(*land.heights.shape))
    return {"terrain": Body.mesh(mesh, friction=0.8, grip=_LAND_GRIP)}


def _needed_sections(rails: NDArray[np.float64]) -> list[int]:
    """Halves each span until the sections that it skips lie on it."""
    last = len(rails) - 1
    kept, spans = [last], [(first, min(first + _LONGEST_SPAN, last)) for first in range(0, last, _LONGEST_SPAN)]
    while spans:
        first, end = spans.pop()
        straight = np.linspace(rails[first], rails[end], end - first + 1)
        twist = np.diff(rails[end, :, 1] - rails[first, :, 1]) / 4  # how far a quad's diagonal lies off
        flat = (np.abs(rails[first : end + 1] - straight) <= _TOLERANCE).all() and np.abs(twist).max() <= _TOLERANCE[1]
        if flat or end - first == 1:
            kept.append(first)
        else:
            spans += [(first, (first + end) // 2), ((first + end) // 2, end)]
    return sorted(kept)


def _strip(left: NDArray[np.float64], right: NDArray[np.float64]) -> Mesh:
    """It faces up, for one who walks along it with `left` on the left."""
    first = 2 * np.arange(len(left) - 1)[:, None, None]
    return Mesh(np.stack([left, right], axis=1).reshape(-1, 3), (first + ((0, 1, 2), (1, 3, 2))).reshape(-1, 3))


def _wall(foot: NDArray[np.float64]) -> Mesh:
    """It faces the left of one who walks along it."""
    return _strip(foot + _FOOTING, foot + _BARRIER)
