"""Builds a model's rig from the nodes that a file gives."""

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.mesh import Mesh, arrays_of
from pyengine.assets.rig import Binding, RigNode
from pyengine.core.base.arrays import Array
from pyengine.core.meshing.triangles import flipped
from pyengine.core.scene.skeletons import decompose
from pyengine.core.scene.skinning import Skin

_LEAST_SHEAR = 1e-4  # the cosine between two axes; less is a file's rounding


def rigid(mesh: Mesh, node: int) -> Binding:
    arrays = arrays_of(mesh)
    return Binding(Skin(arrays.positions, arrays.normals, [node]), arrays.triangles, frozenset([node]))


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


def at_rest(mesh: Mesh, skin: Skin, matrices: Array) -> Mesh:
    """The mesh that `skin` was made from, in the model's space."""
    (positions, normals, mirrored), (_, triangles, uvs, _, colors) = skin.posed(matrices), arrays_of(mesh)
    return Mesh(positions, flipped(triangles, mirrored), uvs, normals, colors, name=mesh.name)
