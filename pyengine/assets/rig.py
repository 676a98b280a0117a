"""What lets a model move: its tree of nodes, its clips, and how each part is bound to the nodes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine import checks
from pyengine.assets.mesh import Mesh, geometry_of
from pyengine.core.matrices import Mat4
from pyengine.core.skeletons import Clip, Skeleton, decompose
from pyengine.core.skinning import Deformer, Skin
from pyengine.errors import BadValueError

ROOT = 0  # the nameless node that holds all others
NO_MOVE = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0)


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
    nodes: frozenset[int]
    numbers: int = 0  # of joints and weights that its vertices hold; none if it is rigid


@dataclass(frozen=True, eq=False)
class Rig:
    nodes: Sequence[RigNode]
    bindings: Sequence[Binding] = ()  # one for each part of the model
    clips: Sequence[RigClip] = ()

    @cached_property
    def skeleton(self) -> Skeleton:
        parents = np.array([node.parent for node in self.nodes], np.int32)
        return Skeleton(parents, np.array([node.pose for node in self.nodes], float))

    @property
    def node_names(self) -> tuple[str, ...]:
        return tuple(node.name for node in self.nodes if node.name)

    def find_node(self, name: str) -> int:
        if not self.node_names:
            raise BadValueError(f"the model names none of its nodes, so it has no node {name!r}")
        return [node.name for node in self.nodes].index(checks.choice("node", name, self.node_names))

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
        outer, rest = np.array(matrix.rows)[:3].T, self.skeleton.matrices()[ROOT]
        columns = rest[:, :1] * outer[0] + rest[:, 1:2] * outer[1] + rest[:, 2:] * outer[2]
        columns[3] += outer[3]
        rig = replace(self, nodes=[RigNode(None, -1, decompose(columns.copy())), *self.nodes[1:]])
        error = np.abs(rig.skeleton.matrices()[ROOT] - columns).max()
        return rig if error <= 1e-6 * np.abs(columns[:3]).max() else None


class PosedMesh(Mesh):
    """One object's own copy of a part. Its arrays stay at rest, while what is drawn follows the skin."""

    __slots__ = ("deformer",)

    def __init__(self, rest: Mesh, skin: Skin) -> None:
        for attribute in Mesh.__slots__:
            setattr(self, attribute, getattr(rest, attribute))
        self._geometry = None
        self.deformer = Deformer(skin, geometry_of(self))


def at_rest(mesh: Mesh, skin: Skin, matrices: NDArray[np.float64]) -> Mesh:
    """The mesh that `skin` was made from, in the model's space."""
    positions, normals, mirrored = skin.posed(matrices)
    triangles = mesh.triangles[:, ::-1] if mirrored else mesh.triangles
    return Mesh(positions, triangles, mesh.uvs, normals, mesh.colors, name=mesh.name)
