"""Upright solids from outlines."""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyengine.assets.mesh import Mesh
from pyengine.base import checks
from pyengine.core.base.arrays import Array, array_of, concatenate, zeros
from pyengine.core.road.lines import extent
from pyengine.core.road.road import Road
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


def prisms_on(road: Road, obstacles: Sequence[Obstacle]) -> tuple[Array, Array]:
    """As a `Simulation` takes them."""
    found = [(number, *each) for number, obstacle in enumerate(obstacles) for each in _placed(road, obstacle)]
    rows = [(len(outline), base, top, number) for number, outline, base, top in found]
    corners = concatenate([zeros("float64", 0, 2), *(outline for _, outline, _, _ in found)])
    return (
        checks.array("the obstacles", rows, "float64", None, 4),
        checks.array("the obstacles' outlines", corners, "float64", None, 2),
    )


def _placed(road: Road, obstacle: Obstacle) -> Iterator[tuple[Array, float, float]]:
    """Its outline, base and top. On a shaped road they are in the road's own frame, and repeated across the start."""
    outline, base = obstacle._outline, obstacle.base
    if road.kinds is None:
        yield outline, base, base + obstacle.height
        return
    left, top, right, bottom = extent(outline)
    size, middle = right - left + bottom - top, ((left + right) / 2, base, (top + bottom) / 2)
    t, offset, height = road.locate(middle)
    centre, forward = road.at(t)[:2]
    if abs(offset) > road.walls.max() + size or max(abs(height), abs((centre - middle).dot(forward))) > 2 + size / 2:
        return
    corners = [road.locate((x, base - height, z), t) for x, z in outline.tolist()]
    period = 1 if road.closed else math.inf
    chart = [(offset, -(t + math.remainder(its - t, period)) * road.length) for its, offset, _ in corners]
    for lap in (0, round(t) * 2 - 1) if road.closed and min(t, 1 - t) * road.length < size + 50 else (0,):
        yield array_of([(x, z + lap * road.length) for x, z in chart]), min(height, 0), height + obstacle.height


def prism(outline: Array, base: float, top: float, repeat: float) -> Mesh:
    """With flat faces and no underside. The texture repeats every `repeat` metres."""
    return Mesh.merge([Mesh(*prism_sides(outline, base, top, repeat)), Mesh(*prism_lid(outline, top, repeat))])
