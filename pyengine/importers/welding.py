"""Decides which corners of a mesh's faces can be one vertex."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from pyengine.core.meshing.triangles import smooth_normals


def distinct_rows(*columns: NDArray[Any]) -> tuple[NDArray[np.intp], NDArray[np.int32]]:
    """Where each distinct row first stands, and which of them each row is. `np.unique` is slow on rows."""
    order = np.lexsort(columns[::-1])
    is_new = np.arange(len(order)) == 0
    for column in columns:
        is_new[1:] |= np.diff(column[order]) != 0
    shared = np.empty(len(order), np.int32)
    shared[order] = np.cumsum(is_new) - 1
    return order[is_new], shared


def flat_shaded(
    positions: NDArray[np.float64], triangles: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int32], NDArray[np.float64]]:
    """Splits each vertex where its faces differ in slope. Gives each new vertex's old one, triangles and normals."""
    corners = triangles.ravel()
    normals = smooth_normals(positions[corners], np.arange(len(corners), dtype=np.int32).reshape(-1, 3)).numpy()
    first, shared = distinct_rows(corners, *normals.round(4).T)
    return corners[first], shared.reshape(-1, 3), normals[first]
