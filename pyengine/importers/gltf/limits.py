"""Holds a glTF file to the limits before any of it is read: a few bytes can ask for any number of zeros or copies."""

from collections import Counter
from collections.abc import Sequence

from pyengine.base import limits
from pyengine.base.files import check_limit
from pyengine.importers.gltf.container import Entry, GltfFile
from pyengine.importers.gltf.extensions import instance_count

_ENTRY = 64  # what Python spends on one attribute, shape key, joint or channel, counted as so many numbers


def checked_primitives(file: GltfFile, nodes: Sequence[Entry]) -> list[Entry]:
    """Those of the nodes' meshes, each once."""
    primitives, parts, vertices, triangles, numbers = [], 0, 0, 0, 0
    joints = {}
    copies = Counter[tuple[int, int | None]]()
    for node in nodes:
        copies[_mesh_and_skin(node)] += max(instance_count(node), 1)
    for (index, skin), uses in Counter(map(_mesh_and_skin, nodes)).items():
        if skin is not None and skin not in joints:
            entry = file.entry("skins", skin)
            binds = file.extent(entry, "inverseBindMatrices")[1] if "inverseBindMatrices" in entry else 0
            joints[skin] = _ENTRY * len(entry.get("joints", list, [])) + binds
        own = file.entry("meshes", index).children("primitives")
        check_limit(file.path, "parts", parts := parts + uses * len(own), limits.PARTS)
        shown = copies[index, skin]
        for primitive in own:
            its_vertices, its_triangles, its_numbers = _size(file, primitive)
            check_limit(file.path, "vertices", vertices := vertices + shown * its_vertices, limits.VERTICES)
            check_limit(file.path, "triangles", triangles := triangles + shown * its_triangles, limits.TRIANGLES)
            numbers += shown * its_numbers + uses * (0 if skin is None else joints[skin])
            check_limit(file.path, "numbers in its meshes and skins", numbers, limits.MODEL_NUMBERS)
        primitives += own
    for animation in file.root.children("animations"):
        sizes = [
            file.extent(each, "input")[1] + file.extent(each, "output")[1] for each in animation.children("samplers")
        ]
        used = (channel.count("sampler") for channel in animation.children("channels"))
        numbers += sum(_ENTRY + sizes[sampler] for sampler in used if sampler < len(sizes))
        check_limit(file.path, "numbers in its meshes and clips", numbers, limits.MODEL_NUMBERS)
    return primitives


def _mesh_and_skin(node: Entry) -> tuple[int, int | None]:
    return node.index("mesh", "meshes"), node.index("skin", "skins") if "skin" in node else None


def _size(file: GltfFile, primitive: Entry) -> tuple[int, int, int]:
    """Its vertices, triangles and numbers."""
    attributes, targets = primitive.child("attributes"), primitive.children("targets")
    vertices = file.extent(attributes, "POSITION")[0] if "POSITION" in attributes else 0
    corners = file.extent(primitive, "indices")[0] if "indices" in primitive else vertices
    triangles = corners if primitive.get("mode", int, 4) in (5, 6) else corners // 3
    numbers = corners + _ENTRY * len(targets)
    if "NORMAL" not in attributes:  # flat faces may each need vertices of their own, with all their joints
        numbers += 3 * triangles * 8 * sum(key.startswith("JOINTS_") for key in attributes.values)
    for owner in (attributes, *targets):
        numbers += sum(_ENTRY + file.extent(owner, key)[1] for key in owner.values if key in owner)
    return vertices, triangles, numbers
