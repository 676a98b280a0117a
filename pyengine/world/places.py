"""Where copies of something stand, and how to strew them along a road."""

from __future__ import annotations

import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Literal

from pyengine.assets.ground import TrackBase, land_of, road_of
from pyengine.base import checks
from pyengine.core.base.arrays import Array, concatenate, over, zeros
from pyengine.core.meshing.scattering import keep_clear_of, keep_on_land, strew
from pyengine.errors import BadValueError
from pyengine.world.terrain import Terrain

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray

_ROUNDS = 12  # of drawing again for the places that were not clear
_SIDES = {"left": -1, "right": 1, "both": 0}


class Places:
    """Positions with a yaw and a scale each, as `Scenery.add` and `game.spawn_many` take them."""

    __slots__ = ("_rows",)

    def __init__(self, positions: ArrayLike, yaws: ArrayLike = 0.0, scales: ArrayLike = 1.0) -> None:
        points = checks.array("positions", positions, "float64", None, 3)
        turns = checks.for_each("yaws", yaws, "float64", len(points))
        sizes = checks.for_each("scales", scales, "float64", len(points))
        if len(sizes) and sizes.min() <= 0:
            raise BadValueError(f"scales must be more than 0, got {sizes.min()}")
        self._rows = concatenate([points, turns.reshape(-1, 1), sizes.reshape(-1, 1)], axis=1).frozen()

    def __len__(self) -> int:
        return len(self._rows)

    @property
    def positions(self) -> NDArray[np.float64]:
        return self._rows.numpy()[:, :3]

    @property
    def yaws(self) -> NDArray[np.float64]:
        return self._rows.numpy()[:, 3]

    @property
    def scales(self) -> NDArray[np.float64]:
        return self._rows.numpy()[:, 4]

    def __repr__(self) -> str:
        return f"<Places, {len(self):,}>"


def rows_of(places: Places) -> Array:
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
    distance, scale = _span("distance", distance, 0), _span("scale", scale, 1e-9)
    between = _span("between", between, *((-1, 2) if sections.closed else (0, 1)))
    sign = _SIDES[checks.choice("side", side, _SIDES)]
    checks.choice("facing", facing, ("random", "road", "traffic"))
    if terrain is not None:
        checks.instance("terrain", terrain, Terrain)
    taken = _avoided(avoid)
    chance = random.Random(checks.integer("seed", seed))

    rows = zeros("float64", 0, 5)
    for _ in range(1 if even else _ROUNDS):
        wanted = count - len(rows)
        words = over(chance.randbytes(4 * 5 * wanted), "uint32", 5, wanted)
        drawn = strew(sections, words, between, distance, scale, sign, facing, bool(even))
        for other, gap in taken:
            drawn = drawn[: keep_clear_of(drawn, other._rows, gap)]
        if terrain is not None:
            middle = terrain.center.x, terrain.center.z
            drawn = drawn[: keep_on_land(drawn, land_of(terrain).levels[0], middle, terrain.size)]
        rows = concatenate([rows, drawn])
    return Places(rows[:, :3], rows[:, 3], rows[:, 4])


def _avoided(pairs: Sequence[tuple[Places, float]]) -> list[tuple[Places, float]]:
    if not isinstance(pairs, Sequence) or not all(isinstance(pair, Sequence) and len(pair) == 2 for pair in pairs):
        raise TypeError(f"avoid must be a list of (places, metres) pairs, got {pairs!r}")
    return [(checks.instance("what to avoid", places, Places), checks.positive("a gap", gap)) for places, gap in pairs]


def _span(name: str, given: float | Sequence[float], lowest: float, highest: float = 1e9) -> tuple[float, float]:
    low, high = (checks.number(name, end, lowest, highest) for end in checks.for_each(name, given, "float64", 2))
    if high < low:
        raise BadValueError(f"{name} must be (least, most), got {given}")
    return low, high
