"""Lines in the plan, as cubic Béziers, and how pieces of one are joined."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from pyengine.assets.drawing import Curves
from pyengine.core.road.splines import Spline

Points = NDArray[np.float64]  # (n, 2)

NEAR = 0.005  # of the length: ends this close were meant to meet


def level_spline(curves: Curves, closed: bool) -> Spline:
    """An SVG's x is X and its y is Z."""
    return Spline(np.insert(curves, 1, 0.0, axis=2), closed)


def length_of(pieces: Sequence[Curves]) -> float:
    return level_spline(np.concatenate(pieces), False).length


def sampled(curves: Curves, steps: int) -> Points:
    """At equal steps, with both ends."""
    return level_spline(curves, False).sample(steps)[:, ::2]


def norms(vectors: NDArray[np.float64]) -> NDArray[np.float64]:
    """Unlike hypot, this has the same bits on every CPU."""
    return np.sqrt(vectors[..., 0] * vectors[..., 0] + vectors[..., 1] * vectors[..., 1])


def area(points: Points) -> float:
    """Of a polygon; positive if it runs clockwise on the page."""
    (x, y), (next_x, next_y) = points.T, np.roll(points, -1, axis=0).T
    return math.fsum((x * next_y - next_x * y).tolist()) / 2


def through(points: Points) -> Curves:
    """A smooth line: each handle is parallel to the chord between its neighbours, and a third of its own chord."""
    points = points[np.append(True, norms(np.diff(points, axis=0)) > 0)]
    tangents, thirds = np.gradient(points, axis=0), norms(np.diff(points, axis=0))[:, None] / 3
    tangents /= np.maximum(norms(tangents), 1e-300)[:, None]
    starts, ends = points[:-1], points[1:]
    return np.stack([starts, starts + tangents[:-1] * thirds, ends - tangents[1:] * thirds, ends], axis=1)


def gap(before: Curves, after: Curves) -> float:
    return float(norms(before[-1, 3] - after[0, 0]))


def _weld(before: Curves, after: Curves) -> None:
    before[-1, 3] = after[0, 0] = (before[-1, 3] + after[0, 0]) / 2


def join(pieces: Sequence[Curves], near: float) -> tuple[Curves, bool, list[int]]:
    """Grows a chain from the last piece, turning others round to fit. Of two that fit alike, the earlier is taken.

    Also returns whether it is closed, and the numbers of the pieces in it.
    """
    left = list(range(len(pieces)))
    taken, chain = [left.pop()], [pieces[-1].copy()]
    # Four ways for each piece: as drawn after the chain or before it, and turned round after it or before it.
    ends = np.array([(piece[0, 0], piece[-1, 3], piece[-1, 3], piece[0, 0]) for piece in pieces[:-1]])
    while left:
        gaps = norms(ends - (chain[-1][-1, 3], chain[0][0, 0]) * 2)
        index, way = divmod(int(gaps.argmin()), 4)
        if gaps[index, way] > near or gap(chain[-1], chain[0]) <= gaps[index, way]:
            break
        taken.append(left.pop(index))
        piece, ends = pieces[taken[-1]].copy(), np.delete(ends, index, axis=0)
        turned, at_end = piece[::-1, ::-1] if way > 1 else piece, way % 2 == 0
        _weld(*((chain[-1], turned) if at_end else (turned, chain[0])))
        chain.insert(len(chain) if at_end else 0, turned)
    closed = gap(chain[-1], chain[0]) <= near
    if closed:
        _weld(chain[-1], chain[0])
    return np.concatenate(chain), closed, taken
