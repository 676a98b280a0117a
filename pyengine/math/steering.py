"""Moving and turning towards things. Points may be 2D or 3D, as vectors or plain sequences."""

from math import degrees
from numbers import Real
from typing import overload

from pyengine.base import checks
from pyengine.core.base.scalars import atan2, exp
from pyengine.core.base.vectors import Vec2
from pyengine.math.points import Point, Vector, vector


def clamp(value: float, low: float, high: float) -> float:
    return low if value < low else high if value > high else value


def integrate(position: Point, velocity: Point, acceleration: Point, dt: float) -> tuple[Vector, Vector]:
    """One step of semi-implicit Euler: the new (position, velocity)."""
    faster = vector(acceleration, "acceleration") * dt + velocity
    return faster * dt + position, faster


def direction_to(origin: Point, target: Point) -> Vector | None:
    """The unit vector from origin to target; None if they are the same point."""
    offset = vector(target, "target") - origin
    return offset.normalized() if any(offset) else None


def limit_length(value: Point, length: float) -> Vector:
    given = vector(value, "value")
    return given if given.length <= checks.number("length", length, 0) else given.normalized() * length


def move_towards(position: Point, target: Point, distance: float) -> Vector:
    """Goes `distance` towards the target, and stops on it."""
    goal = vector(target, "target")
    offset = goal - position
    if offset.length <= checks.number("distance", distance, 0):
        return goal
    return offset.normalized() * distance + position


def seek(position: Point, velocity: Point, target: Point, top_speed: float) -> Vector:
    """The steering force: the velocity that is wanted, less the present one."""
    return (vector(target, "target") - position).normalized() * top_speed - velocity


def angle_to(origin: Point, target: Point) -> float:
    """In 2D, anticlockwise from +x. In 3D, the yaw that faces the target. 0 for the same point."""
    offset = vector(target, "target") - origin
    if isinstance(offset, Vec2):
        return degrees(atan2(offset.y + 0.0, offset.x + 0.0))
    return degrees(atan2(0.0 - offset.x, 0.0 - offset.z))


def angle_difference(angle: float, target: float) -> float:
    """The short turn from one angle to another: at least -180 and under 180."""
    return (checks.number("the difference of the angles", target - angle) + 180.0) % 360.0 - 180.0


def _blend(rate: float, dt: float) -> float:
    return 1.0 - exp(-checks.number("rate", rate, 0) * checks.number("dt", dt, 0))


@overload
def smooth_follow(current: float, target: float, rate: float, dt: float) -> float: ...
@overload
def smooth_follow(current: Point, target: Point, rate: float, dt: float) -> Vector: ...
def smooth_follow(current: Vector, target: Vector, rate: float, dt: float) -> Vector:
    """Closes 1 - exp(-rate dt) of the gap, so the path is the same at any frame rate."""
    if isinstance(current, (float, Real)):
        return current + checks.number("the gap", target - current) * _blend(rate, dt)
    return vector(current, "current").lerp(target, _blend(rate, dt))


def smooth_follow_angle(current: float, target: float, rate: float, dt: float) -> float:
    """Like `smooth_follow`, the short way round."""
    return current + angle_difference(current, target) * _blend(rate, dt)
