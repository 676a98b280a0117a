"""Makes a glTF primitive into a mesh: its faces, its shape keys as they are set, and its copies."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.mesh import Mesh
from pyengine.assets.rig import NO_MOVE
from pyengine.base.files import check_limit
from pyengine.base.limits import MODEL_NUMBERS
from pyengine.core.scene.skeletons import Skeleton
from pyengine.core.scene.skinning import Skin
from pyengine.importers.gltf.container import Entry
from pyengine.importers.gltf.extensions import instance_count, instances
from pyengine.importers.gltf.materials import Surface, display_colors
from pyengine.importers.rigging import at_rest
from pyengine.importers.welding import flat_shaded

_POINTS, _LINES, _LINE_LOOP, _LINE_STRIP, _TRIANGLES, _STRIP, _FAN = range(7)


class Primitive(NamedTuple):
    mesh: Mesh
    sources: NDArray[np.int32]  # the file's vertex behind each of the mesh's


def has_faces(primitive: Entry) -> bool:
    if not 0 <= (mode := primitive.get("mode", int, _TRIANGLES)) <= _FAN:
        raise primitive.error(f"has the unknown mode {mode}")
    return mode >= _TRIANGLES


def per_vertex(primitive: Entry, owner: Entry, key: str, *widths: int) -> NDArray[np.float64]:
    """`owner` is its attributes, or one of its shape keys."""
    values = owner.file.reals(owner, key, *widths)
    if len(values) != (vertices := owner.file.extent(primitive.child("attributes"), "POSITION")[0]):
        raise owner.error(f"has {len(values):,} of {key} for {vertices:,} positions")
    return values


def set_weights(node: Entry, count: int) -> list[float]:
    """Of its shape keys, as the file leaves them."""
    return (
        (node if "weights" in node else node.follow("mesh", "meshes")).numbers("weights", *[0] * count) if count else []
    )


def shape_moves(primitive: Entry, read: Primitive) -> NDArray[np.float32]:
    """For each of the mesh's vertices and each key, how its position and its normal change."""
    targets = primitive.children("targets")
    check_limit(
        primitive.file.path, "numbers in a mesh's shape keys", 6 * len(targets) * len(read.sources), MODEL_NUMBERS
    )
    moves = np.zeros((len(read.sources), len(targets), 2, 3), np.float32)
    for number, target in enumerate(targets):
        for column, key in enumerate(("POSITION", "NORMAL")):
            if key in target and key in primitive.child("attributes"):
                moves[:, number, column] = per_vertex(primitive, target, key, 3)[read.sources]
    return moves.reshape(len(moves), -1)


def read_primitive(primitive: Entry, surface: Surface, node: Entry) -> Primitive | None:
    """In the node's own space. None if it has no triangles."""
    source, targets = node.follow("mesh", "meshes"), primitive.children("targets")
    weights = set_weights(node, len(targets))

    def attribute(key: str, *widths: int) -> NDArray[np.float64] | None:
        if key not in (attributes := primitive.child("attributes")):
            return None
        values = per_vertex(primitive, attributes, key, *widths)
        values = np.pad(values, [(0, 0), (0, max(widths) - values.shape[1])], constant_values=1)  # RGB's alpha
        for target, weight in zip(targets, weights, strict=True):
            if weight and key in target:
                change = per_vertex(primitive, target, key, *widths)
                values[:, : change.shape[1]] += weight * change
        return values

    positions = attribute("POSITION", 3)
    if positions is None or not len(triangles := _triangles(primitive, len(positions))):
        return None
    sources, normals = np.arange(len(positions), dtype=np.int32), attribute("NORMAL", 3)
    if normals is None and surface.material.lit:
        sources, triangles, normals = flat_shaded(positions, triangles)
    uvs, colors = attribute(surface.uv_attribute(), 2), attribute("COLOR_0", 3, 4)
    uvs = None if uvs is None else surface.mapped(uvs)[sources]
    colors_shown = None if colors is None else display_colors(colors)[sources]
    mesh = Mesh(positions[sources], triangles, uvs, normals, colors_shown, name=node.name or source.name)
    if not instances(node).values:
        return Primitive(mesh, sources)
    count = instance_count(node)
    return Primitive(_copied(mesh, instances(node), count), np.tile(sources, count)) if count else None


def edges_of(primitive: Entry) -> NDArray[np.float64]:
    """(n, 2, 3); none unless it is made of lines."""
    if has_faces(primitive) or (mode := primitive.get("mode", int)) == _POINTS:
        return np.zeros((0, 2, 3))
    positions = per_vertex(primitive, primitive.child("attributes"), "POSITION", 3)
    line = positions[_corners(primitive, len(positions))]
    if mode == _LINES:
        return line[: len(line) // 2 * 2].reshape(-1, 2, 3)
    return np.stack([line, np.roll(line, -1, 0)], 1)[: len(line) - (mode == _LINE_STRIP)]


def _corners(primitive: Entry, vertices: int) -> NDArray[np.int32]:
    if "indices" in primitive:
        return primitive.file.wholes(primitive, "indices", 1, vertices)[:, 0]
    return np.arange(vertices, dtype=np.int32)


def _triangles(primitive: Entry, vertices: int) -> NDArray[np.int32]:
    corners = _corners(primitive, vertices)
    if (mode := primitive.get("mode", int, _TRIANGLES)) == _TRIANGLES:
        if len(corners) % 3:
            raise primitive.error(f"has {len(corners):,} corners, which do not make whole triangles")
        return corners.reshape(-1, 3)
    first = np.arange(len(corners) - 2)
    odd = first % 2
    steps = (first, first + 1 + odd, first + 2 - odd) if mode == _STRIP else (first + 1, first + 2, 0 * first)
    return corners[np.column_stack(steps)]


def _copied(mesh: Mesh, places: Entry, count: int) -> Mesh:
    """All its instances as one mesh, so one draw. Each is placed as if by a joint of its own."""
    poses = np.tile(NO_MOVE, (count, 1))
    for key, start, end in (("TRANSLATION", 0, 3), ("ROTATION", 3, 7), ("SCALE", 7, 10)):
        if key in places:
            poses[:, start:end] = places.file.reals(places, key, end - start)
    copies, size = np.arange(count), len(mesh.positions)
    positions, normals = np.tile(mesh.positions, (count, 1)), np.tile(mesh.normals, (count, 1))
    uvs, colors = (None if each is None else np.tile(each, (count, 1)) for each in (mesh.uvs, mesh.colors))
    triangles = (mesh.triangles + size * copies[:, None, None]).reshape(-1, 3)
    skin = Skin(positions, normals, copies, None, copies.repeat(size)[:, None], np.ones((len(positions), 1)))
    matrices = Skeleton(np.full(count, -1, np.int32), poses).matrices()
    return at_rest(Mesh(positions, triangles, uvs, normals, colors, name=mesh.name), skin, matrices)
