"""Box2D, through pyb2d3. Bodies move on a plane, turn about its normal, and keep their depth."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Any

import numpy as np
import pyb2d3 as b2

from pyengine.core.base.quaternions import Quat
from pyengine.errors import PlatformError
from pyengine.physics.body import Body
from pyengine.physics.engine import LONGEST_STEP, NOTHING, Triple, Turn, group_and_mask
from pyengine.physics.flat_shapes import Pair, outline, walls

_SMALLEST = 0.01  # metres
_MOST_CORNERS = 8
_SUB_STEPS = 4  # in a sixtieth of a second


@dataclass(slots=True)
class _Flat:
    body: Any  # Box2D's
    depth: float
    restitution: float


class Box2D:
    steps, seconds_a_force, fixed_bytes, brakes_fast_bodies = 1, 1.0, 1 << 18, False
    rounding = 0.0
    sweeps_whole_bodies = True

    def __init__(self, dt: float, plane: str) -> None:
        # Box2D's x and y, and the axis that it turns about, make a right-handed set.
        self._x, self._y, self._normal = (0, 1, 2) if plane == "xy" else (2, 0, 1)
        self.axes = self._lifted((1.0, 1.0), 0.0)
        self._dt, self._sub_steps = dt, _SUB_STEPS * math.ceil(dt / LONGEST_STEP - 1e-9)
        self._world = b2.World(maximum_linear_speed=1000.0, hit_event_threshold=0.0, restitution_threshold=0.2)
        if not self._world.is_valid():
            raise PlatformError("Box2D can open no more worlds; close some games")
        self._flats: dict[int, _Flat] = {}
        self._handles = count(1)
        self._partings: dict[tuple[int, int], Any] = {}  # joints with no strength; a filter joint spares old contacts
        # Box2D tells of each shape's touches as they begin and end; the core wants all that last.
        self._touching: dict[tuple[int, int], tuple[Any, ...]] = {}
        self._shape_pairs: dict[tuple[int, int], int] = {}

    def _flattened(self, vector: Triple) -> Pair:
        return vector[self._x], vector[self._y]

    def _lifted(self, pair: Pair, depth: float) -> Triple:
        return (pair[0], pair[1], depth) if self._normal == 2 else (pair[1], depth, pair[0])

    def _rotation(self, rotation: Turn) -> Any:
        turn = b2.Rot()
        sine, cosine = rotation[self._normal], rotation[3]
        size = sine * sine + cosine * cosine
        turn.c, turn.s = (cosine * cosine - sine * sine) / size, 2 * sine * cosine / size
        return turn

    def set_gravity(self, gravity: Triple) -> None:
        self._world.gravity = self._flattened(gravity)

    def reset(self) -> None:
        """Nothing outlives a body."""

    def tidy(self) -> dict[int, int]:
        return {}

    def close(self) -> None:
        self._world = None  # which destroys it

    # Bodies

    def add(self, body: Body, scale: Triple, position: Triple, rotation: Turn) -> tuple[int, Triple, Turn]:
        """It starts unturned, with the shape that its object shows the plane now."""
        kind = b2.BodyType.DYNAMIC if body.dynamic else b2.BodyType.STATIC if body.static else b2.BodyType.KINEMATIC
        shapes, handle = self._shapes(body, scale, Quat(*rotation)), next(self._handles)
        made = self._world.create_body(
            type=kind,
            position=self._flattened(position),
            linear_damping=body.damping,
            angular_damping=body.damping,
            fixed_rotation=body.upright,
        )
        group, mask = group_and_mask(body)
        definition = b2.shape_def(
            user_data=handle,
            enable_contact_events=True,
            enable_hit_events=True,
            filter=b2.make_filter(category_bits=group, mask_bits=mask),
            material=b2.surface_material(friction=body.friction, restitution=body.restitution if body.dynamic else 0),
        )
        made.create_shapes(definition, shapes)
        if body.dynamic:
            mass = made.mass_data
            mass.rotational_inertia *= body.mass / mass.mass
            mass.mass = body.mass
            made.mass_data = mass
        self._flats[handle] = _Flat(made, position[self._normal], body.restitution if body.dynamic else 0)
        return handle, NOTHING, rotation

    def _shapes(self, body: Body, scale: Triple, turn: Quat) -> list[Any]:
        axes = np.array([tuple(turn * axis) for axis in np.eye(3).tolist()])
        points = (body.points * scale @ axes)[:, (self._x, self._y, self._normal)]
        if body.triangles is not None:
            return [b2.segment(*ends) for ends in walls(points, body.triangles)]
        corners = outline(points[:, :2], _MOST_CORNERS)
        if len(corners) > 2 and (hull := b2.compute_hull(np.array(corners, np.float32))).count:
            return [b2.polygon(hull=hull)]
        radius, ends = max(body.radius * max(map(abs, scale)), _SMALLEST), (min(corners), max(corners))
        return [b2.capsule(*ends, radius) if math.dist(*ends) > _SMALLEST else b2.circle(ends[0], radius)]

    def remove(self, handle: int) -> None:
        self._flats.pop(handle).body.destroy()
        for pair in [pair for pair in self._touching if handle in pair]:
            del self._touching[pair], self._shape_pairs[pair]

    def set_parted(self, mover: int, tile: int, parted: bool) -> None:
        if parted:
            ends = {"body_a": self._flats[tile].body, "body_b": self._flats[mover].body}
            self._partings[mover, tile] = self._world.create_motor_joint(**ends, max_force=0, max_torque=0)
        else:
            self._partings.pop((mover, tile)).destroy()
            # Box2D looks for new pairs only around a body that has left its padded box.
            body = self._flats[mover].body
            x, y, rotation = body.position.x, body.position.y, body.rotation
            body.set_transform((x + 1, y), rotation)
            body.set_transform((x, y), rotation)

    # Moving them

    def pose(self, handle: int) -> tuple[Triple, Turn]:
        flat = self._flats[handle]
        position, rotation = flat.body.position, flat.body.rotation
        sine, cosine = rotation.s, rotation.c
        # Half the angle, to scale; each form fails at one end.
        sine, cosine = (sine, 1 + cosine) if cosine > 0 else (1 - cosine, sine)
        return self._lifted((position.x, position.y), flat.depth), (*self._lifted((0.0, 0.0), sine), cosine)

    def motion(self, handle: int) -> tuple[Triple, Triple]:
        body = self._flats[handle].body
        velocity = body.linear_velocity
        return self._lifted((velocity.x, velocity.y), 0.0), self._lifted((0.0, 0.0), body.angular_velocity)

    def set_motion(self, handle: int, velocity: Triple, spin: Triple) -> None:
        body = self._flats[handle].body
        body.linear_velocity, body.angular_velocity = self._flattened(velocity), spin[self._normal]

    def can_turn(self, rotation: Turn) -> bool:
        return abs(rotation[self._x]) + abs(rotation[self._y]) < 1e-6

    def place(self, handle: int, position: Triple, rotation: Turn) -> None:
        flat = self._flats[handle]
        flat.depth = position[self._normal]
        if self.can_turn(rotation):
            flat.body.set_transform(self._flattened(position), self._rotation(rotation))

    def carry(self, handle: int, position: Triple, rotation: Turn, velocity: Triple, spin: Triple) -> None:
        self.place(handle, position, rotation)
        self.set_motion(handle, velocity, spin)

    def stop(self, handle: int, position: Triple, rotation: Turn) -> None:
        self.carry(handle, position, rotation, NOTHING, NOTHING)

    def wake(self, handle: int) -> None:
        self._flats[handle].body.awake = True

    def doze(self, handle: int) -> None:
        """Box2D's own rule suits a game."""

    def sleep(self, handle: int) -> None:
        self._flats[handle].body.awake = False

    def push(self, handle: int, linear: Triple, point: Triple | None, angular: Triple, *, lasting: bool) -> None:
        body = self._flats[handle].body
        where = body.world_center_of_mass() if point is None else self._flattened(point)
        (body.apply_force if lasting else body.apply_linear_impulse)(self._flattened(linear), where)
        (body.apply_torque if lasting else body.apply_angular_impulse)(angular[self._normal])

    def step(self) -> None:
        self._world.step(self._dt, self._sub_steps)
        events = self._world.get_contact_events()
        for event in events.begin_events() if events.begin_count else ():
            pair, manifold = _pair(event), event.manifold
            self._shape_pairs[pair] = self._shape_pairs.get(pair, 0) + 1
            self._touching[pair] = self._row(event, next(manifold.points()).point, manifold.normal, 0.0)
        for event in events.end_events() if events.end_count else ():
            if event.shape_a is not None and event.shape_b is not None and (pair := _pair(event)) in self._shape_pairs:
                self._shape_pairs[pair] -= 1
                if not self._shape_pairs[pair]:
                    del self._touching[pair], self._shape_pairs[pair]

    # Asking

    def contacts(self, handles: Sequence[int]) -> Sequence[tuple[Any, ...]]:
        rows, events = dict(self._touching), self._world.get_contact_events()
        for event in events.hit_events() if events.hit_count else ():
            rows[_pair(event)] = self._row(event, event.point, event.normal, self._impulse(event))
        return list(rows.values())

    def _row(self, event: Any, point: Any, normal: Any, impulse: float) -> tuple[Any, ...]:
        first, second = event.shape_b.user_data, event.shape_a.user_data
        where = self._lifted((point.x, point.y), (self._flats[first].depth + self._flats[second].depth) / 2)
        return 0, first, second, 0, 0, where, where, self._lifted((normal.x, normal.y), 0.0), 0.0, impulse

    def _impulse(self, hit: Any) -> float:
        """The binding does not give the solver's, so it is worked out from the speed of approach."""
        lightness, flats = 0.0, (self._flats[hit.shape_a.user_data], self._flats[hit.shape_b.user_data])
        for body in (flat.body for flat in flats if flat.body.mass):
            lever = b2.cross(b2.sub(hit.point, body.world_center_of_mass()), hit.normal)
            inertia = body.rotational_inertia()
            lightness += 1 / body.mass + (lever * lever / inertia if inertia else 0)
        return float((1 + max(flat.restitution for flat in flats)) * hit.approach_speed / lightness)


def _pair(event: Any) -> tuple[int, int]:
    a, b = event.shape_a.user_data, event.shape_b.user_data
    return min(a, b), max(a, b)
