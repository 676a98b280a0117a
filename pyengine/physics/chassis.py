"""Plain data that says how a simulated car is built."""

import math
from dataclasses import dataclass
from itertools import pairwise

from pyengine.base import checks
from pyengine.core.base.arrays import Array
from pyengine.errors import BadValueError

_RANGES = {
    "mass": (1, 1e6), "width": (0.2, 20), "length": (0.2, 40), "height": (0.1, 10), "clearance": (0.02, 5),
    "wheel_radius": (0.02, 5), "spring": (0.5, 3), "damper": (0, 1), "grip": (0.01, 4), "stiffness": (1, 200),
    "lock": (1, 60), "brakes": (0, 100), "front_drive": (0, 1), "final_drive": (0.01, 100), "drag": (0, 1000),
    "downforce": (0, 1000),
}  # fmt: skip
_MOST_ROWS = 16


@dataclass(frozen=True, slots=True, kw_only=True)
class Chassis:
    """How a simulated car is built, for `Body.car`. In metres, kilograms, seconds and degrees."""

    mass: float = 1100.0
    width: float = 1.9
    length: float = 4.2
    height: float = 0.7  # of its box
    clearance: float = 0.25  # under the box, at rest
    wheel_radius: float = 0.33
    spring: float = 2.2  # the suspension's frequency, in bounces a second
    damper: float = 0.55  # the suspension's damping ratio: at 1 it would not overshoot
    grip: float = 1.4  # the tyres' coefficient of friction
    stiffness: float = 45.0  # a tyre's side force for each radian of slip, over its load
    lock: float = 38.0  # the front wheels' greatest angle; at speed they turn only as far as they can grip
    brakes: float = 30.0  # the deceleration in m/s², if the tyres allowed it
    front_drive: float = 0.35  # the front wheels' share of the torque
    torque: tuple[tuple[float, float], ...] = ((1000, 280), (4500, 450), (6500, 410), (7500, 320))
    """The engine's curve: pairs of rpm and newton metres."""
    gears: tuple[float, ...] = (3.2, 2.2, 1.6, 1.25, 1.0)
    final_drive: float = 3.7
    drag: float = 0.42  # newtons at 1 m/s; it grows with the square of the speed
    downforce: float = 0.9  # newtons at 1 m/s; it too grows with the square of the speed

    def __post_init__(self) -> None:
        numbers_of(self)
        curve = checks.array("torque", self.torque, "float64", None, 2)
        gears = checks.array("gears", self.gears, "float64", None)
        if not (2 <= len(curve) <= _MOST_ROWS and _rises(curve[:, 0]) and 0 <= curve.min() <= curve.max() < 1e7):
            raise BadValueError(f"torque needs 2 to {_MOST_ROWS} rows of (rpm, newton metres), by rising rpm")
        if not (1 <= len(gears) <= _MOST_ROWS and _rises(gears[::-1]) and 0.01 <= gears[-1] <= gears[0] <= 100):
            raise BadValueError(f"gears needs 1 to {_MOST_ROWS} ratios from 100 to 0.01, each less than the last")
        object.__setattr__(self, "torque", tuple(map(tuple, curve.tolist())))
        object.__setattr__(self, "gears", tuple(gears.tolist()))

    @property
    def top_speed(self) -> float:
        """On the level: where drag matches the engine, or the last gear runs out."""
        limit = self.torque[-1][0]
        curve = [(rpm, _torque_at(self.torque, rpm)) for rpm in (*(step * (limit / 199) for step in range(199)), limit)]
        return max(
            speed
            for leverage in (gear * self.final_drive / self.wheel_radius for gear in self.gears)
            for rpm, torque in curve
            if torque * leverage >= self.drag * (speed := rpm * (math.tau / 60) / leverage) * speed
        )


def _rises(values: Array) -> bool:
    return all(a < b for a, b in pairwise(values))


def _torque_at(curve: tuple[tuple[float, float], ...], rpm: float) -> float:
    for (low, at_low), (high, at_high) in pairwise(curve):
        if rpm < high:
            return (at_high - at_low) / (high - low) * max(rpm - low, 0) + at_low
    return curve[-1][1]


def numbers_of(chassis: Chassis) -> dict[str, float]:
    return {name: checks.number(name, getattr(chassis, name), *span) for name, span in _RANGES.items()}
