"""Where copies of something stand, and how to strew them along a road."""

import random
from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyengine.assets.ground import TrackBase, land_of, road_of
from pyengine.base import checks, numpy_checks
from pyengine.core.road.road import clear_of
from pyengine.errors import BadValueError
from pyengine.world.terrain import Terrain

_ROUNDS = 12  # of drawing again for the places that were not clear
_SLACK = 0.05  # metres: on a bend, a point is a little nearer to the next section than to its own


class Places:
    """Positions with a yaw and a scale each, as `Scenery.add` and `game.spawn_many` take them."""

    __slots__ = ("_rows",)

    def __init__(self, positions: ArrayLike, yaws: ArrayLike = 0.0, scales: ArrayLike = 1.0) -> None:
        points = numpy_checks.array("positions", positions, np.float64, None, 3)
        columns = [_for_each(name, values, len(points)) for name, values in (("yaws", yaws), ("scales", scales))]
        self._rows = numpy_checks.frozen(np.column_stack([points, *columns]))
        if (self.scales <= 0).any():
            raise BadValueError(f"scales must be more than 0, got {self.scales.min()}")

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def positions(self) -> NDArray[np.float64]:
        return self._rows[:, :3]

    @property
    def yaws(self) -> NDArray[np.float64]:
        return self._rows[:, 3]

    @property
    def scales(self) -> NDArray[np.float64]:
        return self._rows[:, 4]

    def __repr__(self) -> str:
        return f"<Places, {len(self):,}>"


def rows_of(places: Places) -> NDArray[np.float64]:
    """Of x, y, z, yaw and scale."""
    return places._rows


def scatter(
    road: TrackBase,
    count: int,
    *,
    terrain: Terrain | None = None,
    distance: float | tuple[float, float] = (3.0, 60.0),
    scale: float | tuple[float, float] = 1.0,
    between: tuple[float, float] = (0.0, 1.0),
    side: Literal["left", "right", "both"] = "both",
    facing: Literal["random", "road", "traffic"] = "random",
    even: bool = False,
    avoid: Sequence[tuple[Places, float]] = (),
    seed: int = 0,
) -> Places:
    """Up to `count` places `distance` metres outside the barrier, and no nearer than its minimum to any of the road.

    They stand on `terrain`, or level with the road, from one t to the other of `between`. `facing` is where their
    +Z looks. `even` takes equal steps and leaves out those that are not clear. `avoid` pairs other places
    with the metres to keep from them.
    """
    sections, count = road_of(road, "the road"), checks.integer("count", count, 0, 2**22)
    near, far = _span("distance", distance, 0)
    smallest, largest = _span("scale", scale, 1e-9)
    first, last = _span("between", between, *((-1, 2) if sections.closed else (0, 1)))
    sides = {"left": [-1.0], "right": [1.0], "both": [-1.0, 1.0]}[
        checks.choice("side", side, ("left", "right", "both"))
    ]
    checks.choice("facing", facing, ("random", "road", "traffic"))
    if terrain is not None:
        checks.instance("terrain", terrain, Terrain)
    taken = _avoided(avoid)
    chance = random.Random(checks.integer("seed", seed))

    rows = np.empty((0, 5))
    for _ in range(1 if even else _ROUNDS):
        wanted = count - len(rows)
        along, out, turn, size, pick = _shares(chance, 5, wanted)
        if even:
            along = (np.arange(wanted) // len(sides) + 0.5) / -(-wanted // len(sides))
        signs = np.take(sides, np.arange(wanted) % len(sides) if even else (pick * len(sides)).astype(int))
        places = first + (last - first) * along
        offsets = signs * (near + (far - near) * out * out)  # thickest by the road, where they are seen
        points, headings = (each.numpy() for each in sections.beside(places % 1, offsets))
        clear = sections.clearances(points, near).numpy() >= near - _SLACK
        for other, gap in taken:
            clear &= clear_of(points, other._rows, gap).numpy() > 0
        if terrain is not None:
            points[:, 1] = land_of(terrain).levels[0].heights_under(points)
            clear &= (2 * np.abs(points - tuple(terrain.center))[:, ::2] <= terrain.size).all(axis=1)
        yaws = {"random": 360 * turn, "road": headings - 90 * signs, "traffic": headings}[facing]
        rows = np.concatenate([rows, np.column_stack([points, yaws, smallest + (largest - smallest) * size])[clear]])
    return Places(rows[:, :3], rows[:, 3], rows[:, 4])


def _avoided(pairs: Sequence[tuple[Places, float]]) -> list[tuple[Places, float]]:
    if not isinstance(pairs, Sequence) or not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in pairs):
        raise TypeError(f"avoid must be a list of (places, metres) pairs, got {pairs!r}")
    return [(checks.instance("what to avoid", places, Places), checks.positive("a gap", gap)) for places, gap in pairs]


def _shares(chance: random.Random, rows: int, columns: int) -> NDArray[np.float64]:
    """From 0 to just under 1. NumPy's generators do not promise the same numbers in every version."""
    words: NDArray[np.uint32] = np.frombuffer(chance.randbytes(4 * rows * columns), "<u4")
    return words.reshape(rows, columns).astype(np.float64) / 2**32


def _span(name: str, given: float | Sequence[float], lowest: float, highest: float = 1e9) -> tuple[float, float]:
    low, high = (checks.number(name, end, lowest, highest) for end in _for_each(name, given, 2).tolist())
    if high < low:
        raise BadValueError(f"{name} must be (least, most), got {given}")
    return low, high


def _for_each(name: str, values: ArrayLike, count: int) -> NDArray[np.float64]:
    given = numpy_checks.numeric(name, values)
    return numpy_checks.array(name, given if given.ndim else np.full(count, given), np.float64, count)
