"""An object's body in a running simulation."""

import math
from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple

from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.errors import BadValueError, StateError
from pyengine.math.points import Point
from pyengine.physics.body import Body
from pyengine.physics.engine import NOTHING, Engine, Triple
from pyengine.scene.objects import GameObject
from pyengine.scene.scene import living

if TYPE_CHECKING:
    from pyengine.core.collision.bodies import Solid, Space
    from pyengine.core.collision.characters import Character
    from pyengine.core.race.car_dynamics import Wheels

_FASTEST = 1e3  # m/s, and radians a second
_FASTEST_WALK = 1e4
_DEGREES = 180 / math.pi


def triple(name: str, value: Point, most: float) -> Triple:
    x, y, z = as_vec3(value, name)
    if max(abs(x), abs(y), abs(z)) > most:
        raise BadValueError(f"each part of {name} must be at most {most:,.0f}, got {(x, y, z)}")
    return x, y, z


class Simulated(NamedTuple):
    """A body in a physics engine."""

    solid: "Solid"
    space: "Space"
    engine: Engine


class RigidBody(Handle):
    """`obj.body`. Everything is in the world's axes. To put a body somewhere, set its object's position."""

    __slots__ = ("_body", "_character", "_owner", "_simulated")

    def __init__(
        self, owner: GameObject, body: Body, simulated: Simulated | None = None, character: "Character | None" = None
    ) -> None:
        self._owner, self._body, self._simulated, self._character = owner, body, simulated, character

    @property
    def velocity(self) -> Vec3:
        """In metres a second. A character's is how it really moved over its ground, and setting it walks and jumps."""
        return self._motion()[0] if self._character is None else self._walker().velocity

    @velocity.setter
    def velocity(self, value: Point) -> None:
        if self._character is None:
            self._set_motion(value, self.spin)
            return
        x, y, z = triple("velocity", value, _FASTEST_WALK)
        if y != self.velocity.y and (y > 0 or not self.grounded):
            self.jump(y)
        self.walk((x, 0, z))

    @property
    def spin(self) -> Vec3:
        """Its angular velocity: a vector along the axis, whose length is the degrees a second that it turns."""
        return self._motion()[1] * _DEGREES

    @spin.setter
    def spin(self, value: Point) -> None:
        self._set_motion(self.velocity, value)

    @property
    def asleep(self) -> bool:
        """A body that has come to rest costs next to nothing until it is hit or pushed."""
        return self._in_engine().solid.resting

    @property
    def simulated(self) -> bool:
        """False while it is too far from the player."""
        return self._in_engine().solid.near

    def apply_impulse(self, impulse: Point, at: Point | None = None) -> None:
        """In newton seconds, at a point in the world, or else at its centre of mass."""
        self._push("impulse", impulse, at, NOTHING, lasting=False)

    def apply_force(self, force: Point, at: Point | None = None) -> None:
        """Pushes it during this tick, in newtons, at a point in the world or else at its centre of mass."""
        self._push("force", force, at, NOTHING, lasting=True)

    def apply_torque(self, torque: Point) -> None:
        """Twists it during this tick, in newton metres."""
        self._push("force", NOTHING, None, torque, lasting=True)

    # Characters

    def walk(self, velocity: Point) -> None:
        """Moves a `Body.character` at this level velocity until the next call, on the ground or in the air."""
        self._walker().walk(triple("velocity", velocity, _FASTEST_WALK))

    def jump(self, speed: float) -> None:
        """Sets a character's upward speed, even in the air. It rises by `speed ** 2 / (2 * gravity)`."""
        self._walker().jump(checks.number("speed", speed, -_FASTEST_WALK, _FASTEST_WALK))

    @property
    def grounded(self) -> bool:
        """Whether a character stands on something."""
        return self._walker().grounded

    @property
    def ground(self) -> GameObject | None:
        """The object that a character stands on."""
        return self._walker().floor

    def _walker(self) -> "Character":
        living(self._owner).scene.cache.check_thread()
        if self._character is None:
            raise StateError(f"{self._owner!r} is no character; spawn it with body=Body.character()")
        return self._character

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

    def _wheels(self) -> "Wheels":
        wheels = self._in_engine().solid.wheels
        if wheels is None:
            raise StateError(f"{self._owner!r} has no wheels; spawn it with body=Body.car()")
        return wheels

    def _in_engine(self) -> Simulated:
        living(self._owner).scene.cache.check_thread()
        if self._simulated is None:
            raise StateError(f"{self._owner!r} is a character, which no physics engine moves; use walk and jump")
        return self._simulated

    def _motion(self) -> tuple[Vec3, Vec3]:
        solid, space, _ = self._in_engine()
        return space.motion(solid)

    def _change(self, change: Callable[[Engine, int], object]) -> None:
        solid, space, engine = self._in_engine()
        if not self._body.dynamic:
            raise StateError(f"the body of {self._owner!r} is not dynamic; move its object instead")
        if (handle := space.summon(solid)) is not None:  # or it is beyond the world's edge
            change(engine, handle)
            space.settle(solid)

    def _set_motion(self, velocity: Point, spin: Point) -> None:
        linear, (x, y, z) = triple("velocity", velocity, _FASTEST), triple("spin", spin, _FASTEST * _DEGREES + 1)
        self._change(lambda engine, it: engine.set_motion(it, linear, (x / _DEGREES, y / _DEGREES, z / _DEGREES)))

    def _push(self, name: str, linear: Point, at: Point | None, angular: Point, *, lasting: bool) -> None:
        most = 1e6 * max(self._body.mass, 1)
        force, torque = triple(name, linear, most), triple("torque", angular, most)
        point = None if at is None else triple("at", at, 1e6)
        self._change(lambda engine, it: engine.push(it, force, point, torque, lasting=lasting))


def wheels_of(body: RigidBody) -> "Wheels":
    return body._wheels()


def mass_of(body: RigidBody) -> float:
    return body._body.mass
