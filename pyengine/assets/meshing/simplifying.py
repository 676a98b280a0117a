"""Takes triangles out of meshes that touch, without opening the joins between them."""

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

from pyengine.assets.meshing.mesh_arrays import MeshArrays, joined
from pyengine.base import checks
from pyengine.core.base.arrays import Array, concatenate, full
from pyengine.core.meshing.simplifying import simplify, used_vertices


class Simplified(NamedTuple):
    """What is left of a part. Its vertices are numbered among those of all the parts, laid end to end."""

    part: int
    arrays: MeshArrays
    vertices: Array  # whose attributes it has
    places: Array  # whose positions


def simplified(parts: Sequence[MeshArrays], share: float) -> Iterator[Simplified]:
    """A part that has no triangle left is skipped, but one always stays."""
    share, whole = checks.number("share", share, 0, 1), joined(parts)
    sizes = [len(part.positions) for part in parts]
    numbers = concatenate(full(number, "int32", size) for number, size in enumerate(sizes))
    wanted = round(share * len(whole.triangles))
    left, places = simplify(whole.positions, whole.triangles, whole.uvs, whole.colors, numbers, wanted)
    if not len(left):  # none had any area
        left = whole.triangles[:1]
    for number, (low, high) in enumerate(pairwise(accumulate(sizes, initial=0))):
        triangles, vertices = used_vertices(left, low, high)
        if len(triangles):
            part, at = parts[number], places.take(vertices)
            uvs = None if part.uvs is None or whole.uvs is None else whole.uvs.take(vertices)
            colors = None if part.colors is None or whole.colors is None else whole.colors.take(vertices)
            arrays = MeshArrays(whole.positions.take(at), triangles, uvs, whole.normals.take(vertices), colors)
            yield Simplified(number, arrays, vertices, at)
