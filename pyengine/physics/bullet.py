"""Bullet, through pybullet, with the defaults that suit robots turned to those that suit a game."""

import math
import os
import weakref
from collections.abc import Hashable, Sequence
from contextlib import ExitStack
from functools import partial
from hashlib import blake2b
from importlib import import_module
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyengine.core.quaternions import Quat
from pyengine.core.vectors import Vec3
from pyengine.physics.body import EVERY_LAYER, Body
from pyengine.physics.engine import (
    LONGEST_STEP,
    NOTHING,
    Triple,
    Turn,
    fixed_bits,
    group_and_mask,
    moving_bits,
)


def _import_quietly() -> Any:
    """Its C code prints the time of its build."""
    with ExitStack() as undo, Path(os.devnull).open("w") as nowhere:
        undo.callback(os.close, stderr := os.dup(2))
        undo.callback(os.dup2, stderr, 2)
        os.dup2(nowhere.fileno(), 2)
        return import_module("pybullet")


p = _import_quietly()

_SMALLEST = 1e-3  # metres
_UNSTOPPABLE = 1e7  # kg. Bullet ignores the velocity of a body with no mass, so a kinematic one has this as it moves.
_FEW_LISTENERS = 24  # past this, one list of every contact is cheaper than one for each
_RAYS_A_BATCH = 4000
_SKIN = 0.005  # metres
_BASE = -1  # the only link of a body
_Z_TO_Y = Quat.from_angles(pitch=-90)  # a capsule lies along Z


class _Shape(NamedTuple):
    handle: int
    offset: Triple
    turn: Quat  # from the object's axes
    core: float  # the radius of a ball inside it, which is swept so that it cannot pass through a wall


class Bullet:
    axes: Triple = (1.0, 1.0, 1.0)
    fixed_bytes, brakes_fast_bodies = 1 << 20, True

    def __init__(self, dt: float) -> None:
        self.steps = math.ceil(dt / LONGEST_STEP - 1e-9)
        self.seconds_a_force, self._dt = dt / self.steps, dt
        self._client = client = p.connect(p.DIRECT)
        self._disconnect = weakref.finalize(self, p.disconnect, client)  # a client holds 29 MB
        self._gravity = NOTHING
        self._shapes: dict[Hashable, _Shape] = {}  # Bullet never frees one, so each is made once
        self._bodies: dict[int, Body] = {}
        self._carried: set[int] = set()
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
        self._shapes.clear()
        p.resetSimulation(physicsClientId=self._client)
        self._configure()

    def close(self) -> None:
        self._disconnect()

    # Bodies

    def add(self, body: Body, scale: Triple, position: Triple, rotation: Turn) -> tuple[int, Triple, Turn]:
        shape, turn = self._shape(body, scale), Quat(*rotation)
        handle: int = p.createMultiBody(
            body.mass if body.dynamic else _UNSTOPPABLE * body.kinematic,
            shape.handle,
            self._look,
            basePosition=tuple(turn * shape.offset + position),
            baseOrientation=tuple(turn * shape.turn),
            # The other kind has hidden drag and passes through walls, but only it smooths a mesh's inner edges.
            useMaximalCoordinates=body.shape != "mesh",
            flags=p.URDF_ENABLE_SLEEPING,
            physicsClientId=self._client,
        )
        self._bodies[handle] = body
        p.setCollisionFilterGroupMask(handle, _BASE, *group_and_mask(body), self._client)
        # Bullet multiplies two bodies' coefficients. So friction is their geometric mean, and a bounce the mover's.
        settings: dict[str, Any] = {"lateralFriction": math.sqrt(body.friction)}
        if body.dynamic:
            loss = 1 - math.exp(-body.damping)
            settings |= {"restitution": body.restitution, "linearDamping": loss, "angularDamping": loss}
            settings |= {"ccdSweptSphereRadius": shape.core, "activationState": p.ACTIVATION_STATE_DISABLE_SLEEPING}
        else:
            settings |= {"restitution": 1.0, "activationState": p.ACTIVATION_STATE_SLEEP}
        if body.kinematic:
            settings["mass"] = 0.0
        elif body.dynamic and body.upright:
            settings |= {"mass": body.mass, "localInertiaDiagonal": NOTHING}
        self._change(handle, **settings)
        x, y, z, w = shape.turn.inverse()
        return handle, shape.offset, (x, y, z, w)

    def remove(self, handle: int) -> None:
        del self._bodies[handle]
        self._carried.discard(handle)
        p.removeBody(handle, self._client)

    def _shape(self, body: Body, scale: Triple) -> _Shape:
        points, radius = body.points * scale, max(body.radius * max(map(abs, scale)), _SMALLEST)
        digest = blake2b(points.tobytes() + (b"" if body.triangles is None else body.triangles.tobytes())).digest()
        key = (body.shape, radius, digest)
        if key not in self._shapes:
            if body.triangles is None:
                self._shapes[key] = self._convex(body.shape, points, radius)
            else:
                self._shapes[key] = self._mesh(points, body.triangles[:, :: 1 if math.prod(scale) > 0 else -1])
        return self._shapes[key]

    def _convex(self, kind: str, points: NDArray[np.float64], radius: float) -> _Shape:
        create = partial(p.createCollisionShape, physicsClientId=self._client)
        centre, half = points.mean(axis=0), np.maximum(np.ptp(points, axis=0) / 2, _SMALLEST)
        if kind == "sphere":
            return _Shape(create(p.GEOM_SPHERE, radius=radius), NOTHING, Quat(), 0.8 * radius)
        if kind == "capsule":
            return _Shape(create(p.GEOM_CAPSULE, radius=radius, height=2 * half[1]), NOTHING, _Z_TO_Y, 0.8 * radius)
        x, y, z = centre.tolist()
        if kind == "box":
            return _Shape(create(p.GEOM_BOX, halfExtents=half.tolist()), (x, y, z), Quat(), 0.8 * half.min())
        inside = np.minimum(points.max(axis=0) - centre, centre - points.min(axis=0)).min()
        vertices = (points - centre).tolist()
        handle = create(p.GEOM_MESH, vertices=vertices)
        for kept in (*vertices, vertices):  # pybullet never lets go of these lists, so leave it empty ones
            kept.clear()
        return _Shape(handle, (x, y, z), Quat(), 0.4 * inside)

    def _mesh(self, points: NDArray[np.float64], triangles: NDArray[np.int32]) -> _Shape:
        """Through a file, because lists of vertices leak, and have a limit."""
        text = "v %.5f %.5f %.5f\n" * len(points) % tuple(points.ravel().tolist())
        text += "f %d %d %d\n" * len(triangles) % tuple((triangles + 1).ravel().tolist())
        with TemporaryDirectory() as folder:
            path = Path(folder, "shape.obj")
            path.write_text(text)
            flags = p.GEOM_FORCE_CONCAVE_TRIMESH | p.GEOM_CONCAVE_INTERNAL_EDGE
            handle = p.createCollisionShape(p.GEOM_MESH, fileName=str(path), flags=flags, physicsClientId=self._client)
        return _Shape(handle, NOTHING, Quat(), 0.0)

    # Moving them

    def can_turn(self, rotation: Turn) -> bool:
        return True

    def place(self, handle: int, position: Triple, rotation: Turn) -> None:
        motion = self.motion(handle)
        self._set_pose(handle, position, rotation)
        if self._bodies[handle].dynamic:
            self.set_motion(handle, *motion)

    def carry(self, handle: int, position: Triple, rotation: Turn, velocity: Triple, spin: Triple) -> None:
        if handle not in self._carried:
            self._carried.add(handle)
            self._change(handle, mass=_UNSTOPPABLE, activationState=p.ACTIVATION_STATE_DISABLE_SLEEPING)
        self._set_pose(handle, position, rotation)
        self.set_motion(handle, tuple(Vec3(*self._gravity) * -self.seconds_a_force + velocity), spin)

    def stop(self, handle: int, position: Triple, rotation: Turn) -> None:
        self._carried.discard(handle)
        self._set_pose(handle, position, rotation)
        self._change(handle, mass=0.0, activationState=p.ACTIVATION_STATE_SLEEP)

    def wake(self, handle: int) -> None:
        """Left to itself, Bullet puts to sleep whatever is slower than 0.8 m/s."""
        self._change(handle, activationState=p.ACTIVATION_STATE_DISABLE_SLEEPING)

    def sleep(self, handle: int) -> None:
        """Bullet keeps it awake for as long as anything that it touches is."""
        self._change(handle, activationState=p.ACTIVATION_STATE_SLEEP)

    doze = sleep

    def push(self, handle: int, linear: Triple, point: Triple | None, angular: Triple, *, lasting: bool) -> None:
        """As a change of velocity: pybullet has no impulses, and its forces last one step, not one tick."""
        body, seconds = self._bodies[handle], self._dt if lasting else 1.0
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

    def cast(self, start: Triple, end: Triple, layers: int, skip: int | None) -> tuple[int, float, Triple] | None:
        mask = moving_bits(layers) | fixed_bits(layers)
        done = 0.0
        while done < 1:
            origin = tuple(Vec3(*start).lerp(end, done))
            handle, _, share, _, normal = p.rayTest(
                origin, end, collisionFilterMask=mask, physicsClientId=self._client
            )[0]
            if handle < 0:
                break
            done += (1 - done) * share
            if handle != skip:
                return handle, done, normal
            done += _SKIN / math.dist(start, end)  # a ray misses the shape that it starts in
        return None

    def cast_at_scenery(self, starts: list[Triple], ends: list[Triple]) -> tuple[tuple[Any, ...], ...]:
        """Against fixed bodies, in pybullet's rows: handle, link, share of the way, point and normal."""
        hits: tuple[tuple[Any, ...], ...] = ()
        for first in range(0, len(starts), _RAYS_A_BATCH):
            batch = slice(first, first + _RAYS_A_BATCH)
            hits += p.rayTestBatch(
                starts[batch], ends[batch], collisionFilterMask=fixed_bits(EVERY_LAYER), physicsClientId=self._client
            )
        return hits
