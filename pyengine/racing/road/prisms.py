"""Upright solids from outlines."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyengine.assets.mesh import Mesh
from pyengine.core.base.arrays import Array
from pyengine.core.road.strips import prism_lid, prism_sides

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Obstacle:
    """An upright prism that stands on the road."""

    name: str
    t: float
    _outline: Array
    base: float
    height: float

    @property
    def outline(self) -> NDArray[np.float64]:
        """(k, 2) of X and Z; it may be concave."""
        return self._outline.numpy()


def outline_of(obstacle: Obstacle) -> Array:
    return obstacle._outline


def prism(outline: Array, base: float, top: float, repeat: float) -> Mesh:
    """With flat faces and no underside. The texture repeats every `repeat` metres."""
    return Mesh.merge([Mesh(*prism_sides(outline, base, top, repeat)), Mesh(*prism_lid(outline, top, repeat))])
