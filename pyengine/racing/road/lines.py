"""Lines in the plan, as cubic Béziers, and how pieces of one are joined."""

import math
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from pyengine.assets.drawing import Curves, end_of, start_of
from pyengine.core.base.arrays import Array, array_of, concatenate, zeros
from pyengine.core.road.lines import best_fit, stretched
from pyengine.core.road.splines import Spline

Points: TypeAlias = Array  # (n, 2)

NEAR = 0.005  # of the length: ends this close were meant to meet


def level_spline(curves: Curves, closed: bool) -> Spline:
    """An SVG's x is X and its y is Z."""
    controls = zeros("float64", len(curves), 4, 3)
    controls[:, :, ::2] = curves
    return Spline(controls, closed)


def length_of(pieces: Sequence[Curves]) -> float:
    return level_spline(concatenate(pieces), False).length


def sampled(curves: Curves, steps: int) -> Points:
    """At equal steps, with both ends."""
    points: Points = level_spline(curves, False).sample(steps)[:, ::2]
    return points


def in_metres(curves: Curves, scale: float) -> Curves:
    return stretched(curves.reshape(-1, 2), scale, scale).reshape(-1, 4, 2)


def starting_at(ring: Array, first: int) -> Array:
    return concatenate([ring[first:], ring[:first]])


def ends_of(pieces: Iterable[Curves]) -> Array:
    return array_of([(start_of(piece), end_of(piece)) for piece in pieces])


def gap(before: Curves, after: Curves) -> float:
    """Unlike hypot, this has the same bits on every CPU."""
    (x, y), (next_x, next_y) = end_of(before), start_of(after)
    return math.sqrt((x - next_x) * (x - next_x) + (y - next_y) * (y - next_y))


def _weld(before: Curves, after: Curves) -> None:
    before[-1, 3] = after[0, 0] = [(a + b) / 2 for a, b in zip(end_of(before), start_of(after), strict=True)]


def join(pieces: Sequence[Curves], near: float) -> tuple[Curves, bool, list[int]]:
    """Grows a chain from the last piece, turning others round to fit. Of two that fit alike, the earlier is taken.

    Also returns whether it is closed, and the numbers of the pieces in it.
    """
    taken, chain, ends = [len(pieces) - 1], [pieces[-1].copy()], ends_of(pieces[:-1])
    while len(taken) < len(pieces):
        least, index, is_turned, goes_before = best_fit(ends, *start_of(chain[0]), *end_of(chain[-1]))
        if least > near or gap(chain[-1], chain[0]) <= least:
            break
        taken.append(index)
        ends[index] = math.inf
        piece = (pieces[index][::-1, ::-1] if is_turned else pieces[index]).copy()
        _weld(*((piece, chain[0]) if goes_before else (chain[-1], piece)))
        chain.insert(0 if goes_before else len(chain), piece)
    closed = gap(chain[-1], chain[0]) <= near
    if closed:
        _weld(chain[-1], chain[0])
    return concatenate(chain), closed, taken
