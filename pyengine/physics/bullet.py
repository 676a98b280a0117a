"""Bullet, through pybullet, with the defaults that suit robots turned to those that suit a game."""

import math
import os
import weakref
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any, NamedTuple

from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3
from pyengine.physics.body import EVERY_LAYER, Body
from pyengine.physics.bullet_shapes import CollisionShape, CollisionShapes
from pyengine.physics.engine import (
    LONGEST_STEP,
    NOTHING,
    Triple,
    Turn,
    fixed_bits,
    group_and_mask,
)
from pyengine.physics.spare_bodies import SpareBodies


def _import_quietly() -> Any:
    """Its C code prints the time of its build."""
    with ExitStack() as undo, Path(os.devnull).open("w") as nowhere:
        undo.callback(os.close, stderr := os.dup(2))
        undo.callback(os.dup2, stderr, 2)
        os.dup2(nowhere.fileno(), 2)
        return import_module("pybullet")


p = _import_quietly()

_UNSTOPPABLE = 1e7  # kg. Bullet ignores the velocity of a body with no mass, so a kinematic one has this as it moves.
_FEW_LISTENERS = 24  # past this, one list of every contact is cheaper than one for each
_RAYS_A_BATCH = 4000
_ROUNDING = 0.04  # metres, of a moving box's edges, once the world has a mesh
_BASE = -1  # the only link of a body
_BODY_BYTES, _REMOVED_BYTES = 5000, 1000  # roughly: what a body holds, and what pybullet keeps once it is removed
_SPARE_BYTES, _GROWTH = 4 << 20, 4  # a world is renewed once it holds this much, and this many times what is in use
_PUSH_OUT, _HULL_PUSH_OUT = 0.08, 0.2  # the share of an overlap that a step undoes: pybullet's, and Bullet's own
_RIGID = 1e12  # a contact's damping, so that it does not give
_MANY_REMOVALS = 256  # that left no spare body: the game's sizes are then taken to be random
_PARKING = -1e7  # metres up, of spare bodies
_REHEARSALS = (2, 2, 1)  # steps


class _Member(NamedTuple):
    body: Body
    scale: Triple
    shape: CollisionShape

    @property
    def kind(self) -> tuple[int, bool, bool, bool]:
        """What pybullet cannot change in a body."""
        return self.shape.handle, self.body.dynamic, self.body.kinematic, self.body.upright


class Bullet:
    axes: Triple = (1.0, 1.0, 1.0)
    fixed_bytes, brakes_fast_bodies, sweeps_whole_bodies = 1 << 20, True, False

    def __init__(self, dt: float) -> None:
        self.steps = math.ceil(dt / LONGEST_STEP - 1e-9)
        self.seconds_a_force, self._dt = dt / self.steps, dt
        self._client = client = p.connect(p.DIRECT)
        self._disconnect = weakref.finalize(self, p.disconnect, client)  # a client holds 29 MB
        self._gravity = NOTHING
        self._shapes, self._spares = CollisionShapes(p, client), SpareBodies()
        self._members: dict[int, _Member] = {}
        self._carried: set[int] = set()
        self._dozing: set[int] = set()
        self._parted: set[tuple[int, int]] = set()
        self._rules: dict[int, dict[int, bool]] = {}  # whether two handles meet, whatever their layers
        self._removals, self._allowance, self.rounding = 0, _SPARE_BYTES, 0.0
        self.step = partial(p.stepSimulation, client)
        self.pose = partial(p.getBasePositionAndOrientation, physicsClientId=client)
        self.motion = partial(p.getBaseVelocity, physicsClientId=client)
        self.set_motion = partial(p.resetBaseVelocity, physicsClientId=client)
        self._set_pose = partial(p.resetBasePositionAndOrientation, physicsClientId=client)
        self._change = partial(p.changeDynamics, linkIndex=_BASE, physicsClientId=client)
        self._configure()

    def _configure(self) -> None:
        p.setPhysicsEngineParameter(
            fixedTimeStep=self.seconds_a_force,
            numSolverIterations=20,
            contactBreakingThreshold=0.003,  # a contact across a wider gap takes the edge off a bounce
            deterministicOverlappingPairs=1,
            collisionFilterMode=0,  # both bodies must agree
            enableFileCaching=0,
            physicsClientId=self._client,
        )
        self.set_gravity(self._gravity)
        # Given no look, pybullet builds one from each body's shape, for a renderer that is never used.
        self._look = p.createVisualShape(p.GEOM_BOX, halfExtents=(1, 1, 1), physicsClientId=self._client)

    def set_gravity(self, gravity: Triple) -> None:
        self._gravity = gravity
        p.setGravity(*gravity, self._client)

    def reset(self) -> None:
        self._shapes.forget()
        self._spares = SpareBodies()
        self._members, self._carried, self._dozing, self._parted = {}, set(), set(), set()
        self._removals, self._allowance, self.rounding = 0, _SPARE_BYTES, 0.0
        p.resetSimulation(physicsClientId=self._client)
        self._configure()

    def close(self) -> None:
        self._disconnect()

    # Renewal: only a reset frees a shape, or what is left of a removed body. Spare bodies make it rare.

    def tidy(self) -> dict[int, int]:
        held = self._shapes.size + self._removals * _REMOVED_BYTES
        if held <= self._allowance:
            return {}
        shapes = {member.shape.handle: member.shape.size for member in self._members.values()}
        allowance = _SPARE_BYTES + _GROWTH * (sum(shapes.values()) + len(self._members) * _BODY_BYTES)
        handles = self._renew() if held > allowance else {}
        self._allowance = allowance
        return handles

    def _renew(self) -> dict[int, int]:
        members, carried, dozing, parted = self._members, self._carried, self._dozing, self._parted
        poses = {old: self.pose(old) for old in members}
        motions = {old: self.motion(old) for old, member in members.items() if member.body.dynamic or old in carried}
        self.reset()
        handles = {
            old: self._create(_Member(body, scale, self._shapes.of(body, scale)), *poses[old])
            for old, (body, scale, _) in members.items()
        }
        for old in carried:
            self._start_carrying(handles[old])
        for mover, tile in sorted(parted):
            self.set_parted(handles[mover], handles[tile], True)
        self._rehearse([(handles[old], poses[old], motion) for old, motion in motions.items()])
        for old in dozing:
            self.sleep(handles[old])
        return handles

    def _rehearse(self, movers: list[tuple[int, tuple[Triple, Turn], tuple[Triple, Triple]]]) -> None:
        """Steps and goes back, to find the contacts again. Otherwise hulls would rock, and sleepers' touches end.

        A hull gains one point of contact a step, as it tips. The last step finds the contacts of the true poses.
        """
        for steps in (0, *_REHEARSALS):
            for _ in range(steps):
                self.step()
            for handle, pose, motion in movers:
                self._set_pose(handle, *pose)
                self.set_motion(handle, *motion)

    # Bodies

    def add(self, body: Body, scale: Triple, position: Triple, rotation: Turn) -> tuple[int, Triple, Turn]:
        is_debris = body.dynamic and body.chassis is None and self._removals > _MANY_REMOVALS
        shape, turn = self._shapes.of(body, scale, roughly=is_debris), Quat(*rotation)
        handle = self._create(_Member(body, scale, shape), turn * shape.offset + position, turn * shape.turn)
        x, y, z, w = shape.turn.inverse()
        return handle, shape.offset, (x, y, z, w)

    def _create(self, member: _Member, position: Triple | Vec3, rotation: Turn | Quat) -> int:
        body, _, shape = member
        settings: dict[str, Any] = {}
        spare = self._spares.take(member.kind)
        handle = self._new_body(member, position, rotation) if spare is None else spare
        if spare is not None:
            self._set_pose(handle, tuple(position), tuple(rotation))
            if body.dynamic:
                settings["mass"] = body.mass
        self._members[handle] = member
        p.setCollisionFilterGroupMask(handle, _BASE, *group_and_mask(body), self._client)
        self._renew_rules(handle)
        # Bullet multiplies two bodies' coefficients. So friction is their geometric mean, and a bounce the mover's.
        settings["lateralFriction"] = math.sqrt(body.friction)
        if body.dynamic:
            loss = 1 - math.exp(-body.damping)
            settings |= {"restitution": body.restitution, "linearDamping": loss, "angularDamping": loss}
            settings |= {"ccdSweptSphereRadius": shape.core, "activationState": p.ACTIVATION_STATE_DISABLE_SLEEPING}
        else:
            settings |= {"restitution": 1.0, "activationState": p.ACTIVATION_STATE_SLEEP}
        if body.dynamic and shape.rocks and not body.upright:
            # It slides on one corner at a time, and would sink. But the push adds to a bounce.
            share = _HULL_PUSH_OUT + (_PUSH_OUT - _HULL_PUSH_OUT) * body.restitution
            stiffness = _RIGID * share / (1 - share) / self.seconds_a_force
            settings |= {"contactStiffness": stiffness, "contactDamping": _RIGID}
        if body.kinematic:
            settings["mass"] = 0.0
        elif body.dynamic and body.upright:
            settings |= {"mass": body.mass, "localInertiaDiagonal": NOTHING}
        self._change(handle, **settings)
        if body.dynamic and spare is not None:
            self.set_gravity(self._gravity)  # it missed any change
        if self.rounding or body.shape == "mesh":
            self._round_boxes([handle] if self.rounding else list(self._members))
        return handle

    def _new_body(self, member: _Member, position: Triple | Vec3, rotation: Turn | Quat) -> int:
        body = member.body
        handle: int = p.createMultiBody(
            body.mass if body.dynamic else _UNSTOPPABLE * body.kinematic,
            member.shape.handle,
            self._look,
            basePosition=tuple(position),
            baseOrientation=tuple(rotation),
            # The other kind has hidden drag and passes through walls, but only it smooths a mesh's inner edges.
            useMaximalCoordinates=body.shape != "mesh",
            flags=p.URDF_ENABLE_SLEEPING,
            physicsClientId=self._client,
        )
        return handle

    def _round_boxes(self, handles: list[int]) -> None:
        """Bullet mends a contact at a mesh's inner edge only if it leans upwards; a square side's does not."""
        self.rounding = _ROUNDING
        for handle in handles:
            if most := self._members[handle].shape.rounding:
                self._change(handle, collisionMargin=min(most, _ROUNDING))

    def remove(self, handle: int) -> None:
        dropped = self._spares.keep(self._members.pop(handle).kind, handle)
        self._carried.discard(handle)
        self._dozing.discard(handle)
        if dropped != handle:  # far from everything too, since a pair's rule outranks the layers
            self._set_pose(handle, (1e4 * handle, _PARKING, 0), (0, 0, 0, 1))
            p.setCollisionFilterGroupMask(handle, _BASE, 0, 0, self._client)
            self._change(handle, activationState=p.ACTIVATION_STATE_SLEEP)
        if dropped is not None:
            self._removals += 1
            p.removeBody(dropped, self._client)

    def set_parted(self, mover: int, tile: int, parted: bool) -> None:
        (self._parted.add if parted else self._parted.remove)((mover, tile))
        self._rule(mover, tile, not parted)

    def _rule(self, first: int, second: int, meet: bool) -> None:
        self._rules.setdefault(first, {})[second] = self._rules.setdefault(second, {})[first] = meet
        p.setCollisionFilterPair(first, second, _BASE, _BASE, meet, self._client)

    def _renew_rules(self, handle: int) -> None:
        """pybullet cannot drop a pair's rule, and gives an old handle to a new body."""
        group, mask = group_and_mask(self._members[handle].body)
        for other, ruled in self._rules.get(handle, {}).items():
            if other in self._members:
                other_group, other_mask = group_and_mask(self._members[other].body)
                if ruled != bool(group & other_mask and other_group & mask):
                    self._rule(handle, other, not ruled)

    # Moving them

    def can_turn(self, rotation: Turn) -> bool:
        return True

    def place(self, handle: int, position: Triple, rotation: Turn) -> None:
        motion = self.motion(handle)
        self._set_pose(handle, position, rotation)
        if self._members[handle].body.dynamic:
            self.set_motion(handle, *motion)

    def carry(self, handle: int, position: Triple, rotation: Turn, velocity: Triple, spin: Triple) -> None:
        if handle not in self._carried:
            self._start_carrying(handle)
        self._set_pose(handle, position, rotation)
        self.set_motion(handle, tuple(Vec3(*self._gravity) * -self.seconds_a_force + velocity), spin)

    def _start_carrying(self, handle: int) -> None:
        self._carried.add(handle)
        self._change(handle, mass=_UNSTOPPABLE, activationState=p.ACTIVATION_STATE_DISABLE_SLEEPING)
        self.set_gravity(self._gravity)  # it missed any change while it was still

    def stop(self, handle: int, position: Triple, rotation: Turn) -> None:
        self._carried.discard(handle)
        self._set_pose(handle, position, rotation)
        self._change(handle, mass=0.0, activationState=p.ACTIVATION_STATE_SLEEP)

    def wake(self, handle: int) -> None:
        """Left to itself, Bullet puts to sleep whatever is slower than 0.8 m/s."""
        self._dozing.discard(handle)
        self._change(handle, activationState=p.ACTIVATION_STATE_DISABLE_SLEEPING)

    def sleep(self, handle: int) -> None:
        """Bullet keeps it awake for as long as anything that it touches is."""
        self._dozing.add(handle)
        self._change(handle, activationState=p.ACTIVATION_STATE_SLEEP)

    doze = sleep

    def push(self, handle: int, linear: Triple, point: Triple | None, angular: Triple, *, lasting: bool) -> None:
        """As a change of velocity: pybullet has no impulses, and its forces last one step, not one tick."""
        body, seconds = self._members[handle].body, self._dt if lasting else 1.0
        velocity, spin = self.motion(handle)
        if not body.upright and (point is not None or any(angular)):
            position, rotation = self.pose(handle)
            torque = Vec3(*angular) if point is None else (Vec3(*point) - position).cross(linear) + angular
            turn, inertia = Quat(*rotation), p.getDynamicsInfo(handle, _BASE, self._client)[2]
            own = [
                part * seconds / max(size, 1e-12) for part, size in zip(turn.inverse() * torque, inertia, strict=True)
            ]
            spin = tuple(turn * own + spin)
        self.set_motion(handle, tuple(Vec3(*linear) * (seconds / body.mass) + velocity), spin)

    # Asking

    def contacts(self, handles: Sequence[int]) -> Sequence[tuple[Any, ...]]:
        if len(handles) > _FEW_LISTENERS:
            return list(p.getContactPoints(physicsClientId=self._client))
        points, client = p.getContactPoints, self._client
        return [
            row
            for handle in handles
            for row in points(handle, physicsClientId=client)
            if row[2] > handle or row[2] not in handles
        ]

    def cast_at_scenery(self, starts: list[Triple], ends: list[Triple]) -> tuple[tuple[Any, ...], ...]:
        """Against fixed bodies, in pybullet's rows: handle, link, share of the way, point and normal."""
        hits: tuple[tuple[Any, ...], ...] = ()
        for first in range(0, len(starts), _RAYS_A_BATCH):
            batch = slice(first, first + _RAYS_A_BATCH)
            hits += p.rayTestBatch(
                starts[batch], ends[batch], collisionFilterMask=fixed_bits(EVERY_LAYER), physicsClientId=self._client
            )
        return hits
