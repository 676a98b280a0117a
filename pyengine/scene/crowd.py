"""Many copies of one mesh or model."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from pyengine.base import checks
from pyengine.core.base.arrays import Array
from pyengine.core.scene.instances import Instances
from pyengine.errors import BadValueError, StateError
from pyengine.scene.appearance import Appearance
from pyengine.scene.scene import Entry, Member, Scene

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike, NDArray


class Crowd(Member):
    """Instances made by `game.spawn_many`. Move them by writing to its arrays, which are read-only if it is static."""

    __slots__ = ("__weakref__", "_entry", "_instances", "_positions", "_scales", "_serial", "_yaws", "name")

    def __init__(
        self,
        scene: Scene,
        appearance: Appearance,
        positions: ArrayLike,
        yaws: ArrayLike | None,
        scales: ArrayLike | None,
        static: bool,
        name: str,
    ) -> None:
        if appearance.parallax is not None:
            raise BadValueError("a backdrop cannot be a crowd")
        self.name, self._entry = name, Entry(scene)
        points = checks.array("positions", positions, "float32", None, 3)
        turns = None if yaws is None else checks.for_each("yaws", yaws, "float32", len(points))
        sizes = None if scales is None else checks.for_each("scales", scales, "float32", len(points))
        if not static:
            points, turns, sizes = points.copy(), *(None if each is None else each.copy() for each in (turns, sizes))
        self._positions, self._yaws, self._scales = points, turns, sizes
        arrays = [values for values in (points, turns, sizes) if values is not None]
        with self._entry.cleanup as cleanup:
            scene.charge(self, f"{name} places", sum(values.nbytes for values in arrays), f"{len(self):,} members")
            drawable = scene.cache.drawable(cleanup, appearance, name)
            instances = Instances(drawable, self._positions, self._yaws, self._scales, static, name)
        self._instances: Instances | None = instances
        self._entry.appearance = appearance
        scene.world.add_crowd(instances)
        self._serial, scene.crowds[instances.owner] = -instances.owner, self
        cleanup.add(scene.world.remove_crowd, instances)
        cleanup.add(scene.crowds.pop, instances.owner)

    def __hash__(self) -> int:
        return self._serial  # not its address, so that a set of crowds has the same order in a replay

    def __len__(self) -> int:
        return len(self._positions)

    @property
    def positions(self) -> NDArray[np.float32]:
        """A row of x, y and z in the world for each instance."""
        return self._positions.numpy()

    @positions.setter
    def positions(self, values: ArrayLike) -> None:
        self._write("positions", self._positions, values)

    @property
    def yaws(self) -> NDArray[np.float32] | None:
        """One for each instance; None if it was spawned without any. So it is with `scales`."""
        return None if self._yaws is None else self._yaws.numpy()

    @yaws.setter
    def yaws(self, values: ArrayLike) -> None:
        self._write("yaws", self._yaws, values)

    @property
    def scales(self) -> NDArray[np.float32] | None:
        return None if self._scales is None else self._scales.numpy()

    @scales.setter
    def scales(self, values: ArrayLike) -> None:
        self._write("scales", self._scales, values)

    @property
    def exists(self) -> bool:
        return self._instances is not None

    @property
    def visible(self) -> bool:
        return self._live().visible

    @visible.setter
    def visible(self, value: bool) -> None:
        self._live().visible = value

    @property
    def draw_distance(self) -> float | None:
        """Members further than this from the camera are not drawn."""
        distance = self._live().draw_distance
        return None if math.isinf(distance) else distance

    @draw_distance.setter
    def draw_distance(self, distance: float | None) -> None:
        self._live().draw_distance = math.inf if distance is None else checks.number("draw_distance", distance, 0)

    @property
    def order_bias(self) -> float:
        """As for an object."""
        return self._live().order_bias

    @order_bias.setter
    def order_bias(self, metres: float) -> None:
        self._live().order_bias = checks.number("order_bias", metres)

    def teleport(self) -> None:
        """Draws this tick's moves as jumps, instead of interpolating them."""
        self._live().teleport()

    def destroy(self) -> None:
        """Removes it. Arrays taken from it stay valid, and no longer move anything."""
        self._entry.scene.cache.check_thread()
        self._instances = self._entry.appearance = None
        self._entry.cleanup.release()

    def _live(self) -> Instances:
        if self._instances is None:
            raise StateError(f"{self!r} has been destroyed")
        return self._instances

    def _write(self, name: str, target: Array | None, values: ArrayLike) -> None:
        if self._live().static:
            raise StateError(f"{self!r} is static; spawn it with static=False to move it")
        if target is None:
            raise StateError(f"{self!r} has no {name}; pass {name}= to spawn_many")
        target[:] = checks.array(name, values, "float32", *target.shape)

    def __repr__(self) -> str:
        return f"<Crowd {self.name!r} of {len(self):,}>"


def instances_of(crowd: Crowd) -> Instances:
    return crowd._live()
