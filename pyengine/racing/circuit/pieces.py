"""Makes one road of paths that meet."""

from collections.abc import Iterable
from itertools import compress, islice
from typing import NamedTuple

from pyengine.assets.drawing import Curves, Shape
from pyengine.base import limits
from pyengine.core.base.arrays import array_of, concatenate, zeros
from pyengine.core.road.lines import connected, nearest
from pyengine.racing.road.lines import NEAR, ends_of, gap, join, length_of, sampled, starting_at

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
    reaches = array_of([_WIDEST_GAP * piece.length for piece in pieces])
    reached = connected(ends_of(piece.curves for piece in pieces), reaches)
    return list(compress(pieces, reached)), [piece for n, piece in enumerate(pieces) if not reached[n]]


def _without_overlays(pieces: list[Piece]) -> list[Piece]:
    """A casing, a centre stripe or a coloured sector lies on an earlier piece, and would lead back along it."""
    kept: list[Piece] = []
    covered, step = zeros("float64", 0, 2), sum(piece.length for piece in pieces) / 4000
    for piece in pieces:
        probes = sampled(piece.curves, 4)[1:-1]
        if not kept or max(nearest(covered, x, y)[1] for x, y in probes) > min(step, piece.length / 5):
            kept.append(piece)
            covered = concatenate([covered, sampled(piece.curves, int(piece.length / step) + 1)])
    return kept


def _led_by(first: Curves, line: Curves, closed: bool) -> Curves:
    """The first curve's handles are where they were drawn, since only ends are welded."""
    wanted = first[0, 1:3].tolist()
    for way in (line, line[::-1, ::-1]):
        if wanted in (handles := way[:, 1:3].tolist()):
            return starting_at(way, handles.index(wanted) if closed else 0)
    return line
