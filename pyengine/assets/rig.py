"""What lets a model move: its tree of nodes, its clips, and how each part is bound to the nodes."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.mesh import Mesh
from pyengine.base import checks
from pyengine.core.base.matrices import Mat4
from pyengine.core.render.geometry import Geometry
from pyengine.core.scene.skeletons import Clip, Skeleton, decompose
from pyengine.core.scene.skinning import Deformer, Skin
from pyengine.errors import BadValueError

ROOT = 0  # the nameless node that holds all others
NO_MOVE = (0.0, 0.0, 0.0, 0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1.0)

_LEAST_SHEAR = 1e-4  # the cosine between two axes; less is a file's rounding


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
    triangles: NDArray[np.int32]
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

    def __init__(self, rest: Mesh, binding: Binding) -> None:
        for attribute in set(Mesh.__slots__) - {"__weakref__"}:
            setattr(self, attribute, getattr(rest, attribute))
        self._geometry = Geometry(rest.positions, binding.triangles, rest.normals, rest.uvs, rest.colors)
        self.deformer = Deformer(binding.skin, self._geometry)


def rigid(mesh: Mesh, node: int) -> Binding:
    return Binding(Skin(mesh.positions, mesh.normals, [node]), mesh.triangles, frozenset([node]))


def add_node(nodes: list[RigNode], name: str | None, parent: int, columns: NDArray[np.float64]) -> int:
    """From a (4, 3) transform, and returns its index. No pose can shear, but a stretch between two turns does."""
    axes = columns[:3]
    products = (axes[:, None] * axes).sum(axis=2)
    lengths = np.sqrt(products.diagonal())
    if (np.abs(np.triu(products, 1)) > _LEAST_SHEAR * lengths[:, None] * lengths).any():
        first_turn, stretch, last_turn = np.linalg.svd(axes)
        nodes.append(RigNode(None, parent, decompose(np.vstack([stretch[:, None] * last_turn, columns[3]]))))
        parent, columns = len(nodes) - 1, np.vstack([first_turn, np.zeros(3)])
    nodes.append(RigNode(name, parent, decompose(columns.copy())))
    return len(nodes) - 1


def at_rest(mesh: Mesh, skin: Skin, matrices: NDArray[np.float64]) -> Mesh:
    """The mesh that `skin` was made from, in the model's space."""
    positions, normals, mirrored = skin.posed(matrices)
    triangles = mesh.triangles
    if mirrored.any():
        triangles = np.where(mirrored[triangles].sum(axis=1, keepdims=True) >= 2, triangles[:, ::-1], triangles)
    return Mesh(positions, triangles, mesh.uvs, normals, mesh.colors, name=mesh.name)
