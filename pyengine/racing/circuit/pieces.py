"""Makes one road of paths that meet."""

from collections.abc import Iterable
from itertools import islice
from typing import NamedTuple

import numpy as np

from pyengine.assets.drawing import Curves, Shape
from pyengine.base import limits
from pyengine.racing.road.lines import NEAR, gap, join, length_of, norms, sampled

_WIDEST_GAP = 0.05  # of the longer of two pieces, so that dashes and hatching do not add up to a road


class Piece(NamedTuple):
    curves: Curves
    length: float
    shape: Shape

    @classmethod
    def of(cls, curves: Curves, shape: Shape) -> "Piece":
        return cls(curves, length_of([curves]), shape)


class Chain(NamedTuple):
    curves: Curves
    closed: bool
    shapes: list[Shape]  # in the file's order; the first gives the start and the direction
    left: list[Piece]  # that meet nothing, the longest last


def open_pieces(shapes: Iterable[Shape]) -> list[Piece]:
    pieces = islice((Piece.of(curves, shape) for shape in shapes for curves in shape.pieces), limits.SUBPATHS)
    return [piece for piece in pieces if gap(piece.curves, piece.curves) > NEAR * piece.length]


def chain_from(first: Piece, spare: list[Piece], order: dict[Shape, int]) -> Chain:
    """`order` is where each shape comes in the file."""
    met, left = _connected([first, *sorted(spare, key=lambda piece: -piece.length)])
    pieces = [*_without_overlays(met)[1:], first]
    line, closed, taken = join([piece.curves for piece in pieces], NEAR * sum(piece.length for piece in pieces))
    left += (pieces[n] for n in sorted(set(range(len(pieces))) - set(taken)))
    left.sort(key=lambda piece: piece.length)
    if len(taken) == 1:
        return Chain(first.curves, False, [first.shape], left)
    used = sorted((pieces[n] for n in taken), key=lambda piece: order[piece.shape])
    return Chain(_led_by(used[0].curves, line, closed), closed, list(dict.fromkeys(p.shape for p in used)), left)


def _connected(pieces: list[Piece]) -> tuple[list[Piece], list[Piece]]:
    """Those that the first leads to from end to end, and the rest."""
    ends = np.array([(piece.curves[0, 0], piece.curves[-1, 3]) for piece in pieces])
    widest = _WIDEST_GAP * np.array([piece.length for piece in pieces])
    reached, queue = np.arange(len(pieces)) == 0, [0]
    for n in queue:
        gaps = np.minimum(norms(ends - ends[n, 0]), norms(ends - ends[n, 1]))
        new = np.flatnonzero((np.minimum(gaps[:, 0], gaps[:, 1]) <= np.maximum(widest, widest[n])) & ~reached)
        reached[new] = True
        queue.extend(new.tolist())
    return [pieces[n] for n in np.flatnonzero(reached)], [pieces[n] for n in np.flatnonzero(~reached)]


def _without_overlays(pieces: list[Piece]) -> list[Piece]:
    """A casing, a centre stripe or a coloured sector lies on an earlier piece, and would lead back along it."""
    kept: list[Piece] = []
    covered, step = np.empty((0, 2)), sum(piece.length for piece in pieces) / 4000
    for piece in pieces:
        probes = sampled(piece.curves, 4)[1:-1, None]
        if not kept or norms(covered - probes).min(axis=1).max() > min(step, piece.length / 5):
            kept.append(piece)
            covered = np.concatenate([covered, sampled(piece.curves, int(piece.length / step) + 1)])
    return kept


def _led_by(first: Curves, line: Curves, closed: bool) -> Curves:
    """The first curve's handles are where they were drawn, since only ends are welded."""
    for way in (line, line[::-1, ::-1]):
        if len(found := np.flatnonzero((way[:, 1:3] == first[0, 1:3]).all(axis=(1, 2)))):
            return np.roll(way, -found[0] * closed, axis=0)
    return line
