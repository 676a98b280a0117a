"""What lets a model move: its tree of nodes, its clips, and how each part is bound to the nodes."""

from collections.abc import Collection, Hashable, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.meshing.mesh_arrays import MeshArrays
from pyengine.base import checks
from pyengine.base.frozen import frozen, replace
from pyengine.core.base.arrays import Array, array_of, concatenate
from pyengine.core.base.matrices import Mat4
from pyengine.core.meshing.triangles import flipped
from pyengine.core.render.geometry import Geometry
from pyengine.core.scene.skeletons import Clip, Skeleton, decompose
from pyengine.core.scene.skinning import Deformer, Skin
from pyengine.errors import BadValueError

ROOT = 0  # the nameless node that holds all others
NO_MOVE = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0)
_OF_A_VERTEX = {"positions", "normals", "joints", "weights", "shape_moves"}  # among a skin's arguments


class RigNode(NamedTuple):
    name: str | None
    parent: int  # which comes before it
    pose: Sequence[float]  # position, rotation and scale


class RigClip(NamedTuple):
    name: str | None
    keys: Clip
    nodes: frozenset[int]  # that it moves
    numbers: int  # in its keys


class Binding(NamedTuple):
    """A part's vertices, before any node has moved them."""

    skin: Skin
    triangles: Array
    nodes: frozenset[int]
    numbers: int = 0  # the bytes of its vertices' joints, weights and shape keys


@frozen(eq=False)
class Rig:
    nodes: Sequence[RigNode]
    bindings: Sequence[Binding] = ()  # one for each part of the model
    clips: Sequence[RigClip] = ()
    shapes: Sequence[tuple[str, int]] = ()  # shape keys: each one's name, and the node whose X is its weight

    @cached_property
    def skeleton(self) -> Skeleton:
        parents = array_of([node.parent for node in self.nodes], "int32")
        return Skeleton(parents, array_of([node.pose for node in self.nodes], "float64"))

    @property
    def node_names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes if node.name)

    def find_node(self, name: str) -> int:
        if not self.node_names:
            raise BadValueError(f"the model names none of its nodes, so it has no node {name!r}")
        return [node.name for node in self.nodes].index(checks.choice("node", name, self.node_names))

    def find_shape(self, name: str) -> list[int]:
        """Several meshes may have a key of one name."""
        if not self.shapes:
            raise BadValueError(f"the model has no shape keys, so none called {name!r}")
        checks.choice("shape key", name, [*dict(self.shapes)])
        return [node for each, node in self.shapes if each == name]

    def find_clip(self, clip: str | int) -> int:
        if not self.clips:
            raise BadValueError(f"the model has no animation, so no clip {clip!r}")
        if not isinstance(clip, str):
            return checks.integer("the clip's index", clip, 0, len(self.clips) - 1)
        names = [each.name for each in self.clips]
        if clip not in names:
            known = ", ".join(repr(name or index) for index, name in enumerate(names))
            raise BadValueError(f"unknown clip {clip!r}; choose from {known}")
        return names.index(clip)

    def parts_moved_by(self, nodes: Collection[int]) -> list[int]:
        moved = set(nodes)
        for index, node in enumerate(self.nodes):
            if node.parent in moved:
                moved.add(index)
        return [part for part, binding in enumerate(self.bindings) if not moved.isdisjoint(binding.nodes)]

    def transformed(self, matrix: Mat4) -> "Rig | None":
        """None if the matrix shears, which no node can."""
        rows, rest = matrix.rows[:3], self.skeleton.matrices()[ROOT].tolist()
        columns = [[x * row[0] + y * row[1] + z * row[2] for row in rows] for x, y, z in rest]
        columns[3] = [at + row[3] for at, row in zip(columns[3], rows, strict=True)]
        wanted = array_of(columns)
        rig = Rig([RigNode(None, -1, decompose(wanted)), *self.nodes[1:]], self.bindings, self.clips, self.shapes)
        pairs = zip(rig.skeleton.matrices()[ROOT].reshape(-1), wanted.reshape(-1), strict=True)
        return rig if max(abs(a - b) for a, b in pairs) <= 1e-6 * max(wanted[:3].max(), -wanted[:3].min()) else None

    def simplified(self, parts: Sequence[MeshArrays], share: float) -> "tuple[list[tuple[int, MeshArrays]], Rig]":
        """The parts that are left, by number. Those that are bound alike move as one, and are simplified as one."""
        from pyengine.assets.meshing.simplifying import simplified

        groups: dict[Hashable, list[int]] = {}
        skins, matrices, left = [each.skin.arguments() for each in self.bindings], self.skeleton.matrices(), []
        for number, given in enumerate(skins):
            influences = given["joints"].shape[1] if "joints" in given else 0
            bound = (bytes(given.get(key, b"")) for key in ("nodes", "binds", "shape_nodes"))
            groups.setdefault((*bound, influences), []).append(number)
        for numbers in groups.values():
            shared = skins[numbers[0]]
            whole = {key: concatenate(array_of(skins[n][key]) for n in numbers) for key in _OF_A_VERTEX & shared.keys()}
            for part, arrays, vertices, places in simplified([parts[number] for number in numbers], share):
                own: dict[str, Any] = {key: whole[key].take(vertices if key == "normals" else places) for key in whole}
                skin, number = Skin(**shared | own), numbers[part]
                triangles = flipped(arrays.triangles, skin.posed(matrices)[2])
                held = sum(each * own[key].size for key, each in (("joints", 2), ("shape_moves", 4)) if key in own)
                left.append((number, arrays, Binding(skin, triangles, self.bindings[number].nodes, held)))
        left.sort(key=lambda each: each[0])
        return [each[:2] for each in left], Rig(self.nodes, [each[2] for each in left], self.clips, self.shapes)


class PosedMesh(Mesh):
    """One object's own copy of a part. Its arrays stay at rest, while what is drawn follows the skin."""

    __slots__ = ("deformer",)

    def __init__(self, rest: Mesh, binding: Binding) -> None:
        self._arrays, self._name = arrays_of(rest), rest.name
        self._geometry = Geometry(*replace(self._arrays, triangles=binding.triangles))
        self.deformer = Deformer(binding.skin, self._geometry)
