"""An object's body in a running simulation."""

import math
from collections.abc import Callable

from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.collision.bodies import Solid, Space
from pyengine.core.race.car_dynamics import Wheels
from pyengine.errors import BadValueError, StateError
from pyengine.math.points import Point
from pyengine.physics.engine import NOTHING, Engine, Triple

_FASTEST = 1e3  # m/s, and radians a second
_DEGREES = 180 / math.pi


def triple(name: str, value: Point, most: float) -> Triple:
    x, y, z = as_vec3(value, name)
    if max(abs(x), abs(y), abs(z)) > most:
        raise BadValueError(f"each part of {name} must be at most {most:,.0f}, got {(x, y, z)}")
    return x, y, z


class RigidBody(Handle):
    """`obj.body`. Everything is in the world's axes. To put a body somewhere, set its object's position."""

    __slots__ = ("_check_thread", "_engine", "_solid", "_space")

    def __init__(self, solid: Solid, space: Space, engine: Engine, check_thread: Callable[[], None]) -> None:
        self._solid, self._space, self._engine, self._check_thread = solid, space, engine, check_thread

    @property
    def velocity(self) -> Vec3:
        return self._space.motion(self._alive())[0]

    @velocity.setter
    def velocity(self, value: Point) -> None:
        self._set_motion(value, self.spin)

    @property
    def spin(self) -> Vec3:
        """Its angular velocity: a vector along the axis, whose length is the degrees a second that it turns."""
        return self._space.motion(self._alive())[1] * _DEGREES

    @spin.setter
    def spin(self, value: Point) -> None:
        self._set_motion(self.velocity, value)

    @property
    def asleep(self) -> bool:
        """A body that has come to rest costs next to nothing until it is hit or pushed."""
        return self._alive().resting

    @property
    def simulated(self) -> bool:
        """False while it is too far from the player."""
        return self._alive().near

    def apply_impulse(self, impulse: Point, at: Point | None = None) -> None:
        """In newton seconds, at a point in the world, or else at its centre of mass."""
        self._push("impulse", impulse, at, NOTHING, lasting=False)

    def apply_force(self, force: Point, at: Point | None = None) -> None:
        """Pushes it during this tick, in newtons, at a point in the world or else at its centre of mass."""
        self._push("force", force, at, NOTHING, lasting=True)

    def apply_torque(self, torque: Point) -> None:
        """Twists it during this tick, in newton metres."""
        self._push("force", NOTHING, None, torque, lasting=True)

    # Cars

    def control(self, *, steer: float = 0, thrust: float = 0, brake: float = 0, handbrake: bool = False) -> None:
        """Drives a `Body.car` until the next call. Positive `steer` is to the right, and negative `thrust` reverses."""
        pedals = checks.number("thrust", thrust, -1, 1), checks.number("brake", brake, 0, 1)
        self._wheels().control(checks.number("steer", steer, -1, 1), *pedals, bool(handbrake))

    @property
    def gear(self) -> int:
        """A car's gear, from 1; -1 is reverse."""
        return self._wheels().gear

    @property
    def rpm(self) -> float:
        return self._wheels().rpm

    @property
    def wheels_down(self) -> int:
        return self._wheels().grounded

    def _wheels(self) -> Wheels:
        wheels = self._alive().wheels
        if wheels is None:
            raise StateError(f"{self._solid.owner!r} has no wheels; spawn it with body=Body.car()")
        return wheels

    def _alive(self) -> Solid:
        if not self._solid.owner.exists:
            raise StateError(f"{self._solid.owner!r} has been destroyed")
        self._check_thread()
        return self._solid

    def _summon(self) -> int | None:
        """None beyond the world's edge."""
        if not self._alive().body.dynamic:
            raise StateError(f"the body of {self._solid.owner!r} is not dynamic; move its object instead")
        return self._space.summon(self._solid)

    def _set_motion(self, velocity: Point, spin: Point) -> None:
        linear, (x, y, z) = triple("velocity", velocity, _FASTEST), triple("spin", spin, _FASTEST * _DEGREES + 1)
        if (handle := self._summon()) is not None:
            self._engine.set_motion(handle, linear, (x / _DEGREES, y / _DEGREES, z / _DEGREES))
            self._space.settle(self._solid)

    def _push(self, name: str, linear: Point, at: Point | None, angular: Point, *, lasting: bool) -> None:
        most = 1e6 * max(self._solid.body.mass, 1)
        linear, angular = triple(name, linear, most), triple("torque", angular, most)
        point = None if at is None else triple("at", at, 1e6)
        if (handle := self._summon()) is not None:
            self._engine.push(handle, linear, point, angular, lasting=lasting)
            self._space.settle(self._solid)


def wheels_of(body: RigidBody) -> Wheels:
    return body._wheels()
