"""What a script asks of a game's physics engine."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from pyengine.assets.ground import TerrainBase, TrackBase, land_of, obstacle_meshes_of, road_of
from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.collision.bodies import Solid
from pyengine.core.scene.nodes import Node
from pyengine.errors import BadValueError
from pyengine.math.points import Point
from pyengine.physics.body import Body, layer_bits
from pyengine.physics.rigid_body import triple
from pyengine.scene.objects import GameObject, spawn

if TYPE_CHECKING:
    from pyengine.physics.dynamics import Dynamics

_FAR = 1e6  # metres


@dataclass(frozen=True, slots=True)
class RayHit:
    """Where a ray ends. `normal` faces back along it."""

    other: GameObject
    point: Vec3
    normal: Vec3
    distance: float


class Physics(Handle):
    """`game.physics`. Rays see the solid bodies that are in the simulation; overlaps see every body."""

    __slots__ = ("_anchor", "_dynamics", "_scene")

    def __init__(self, dynamics: "Dynamics", anchor: Node) -> None:
        """`anchor` is any node that outlives the scene: the shape of a query needs an owner."""
        self._dynamics, self._scene, self._anchor = dynamics, dynamics.scene, anchor

    @property
    def engine(self) -> str:
        """Its name: "bullet" or "box2d"."""
        return self._dynamics.choice[0]

    @property
    def gravity(self) -> Vec3:
        """In metres a second squared. Each scene starts with (0, -9.81, 0)."""
        return self._dynamics.gravity

    @gravity.setter
    def gravity(self, value: Point) -> None:
        self._open().set_gravity(Vec3(*triple("gravity", value, 1e4)))

    def keep_near(self, *players: Node, distance: float = 150) -> None:
        """Bodies further than this from every player leave the simulation, and return as they were.

        Triangle meshes, cars and what is beside a car always stay. With no player, all do.
        """
        followed = [self._scene.own("each player", player) for player in players]
        self._open().space.keep_near(followed, checks.number("distance", distance, 0))

    def add_scenery(self, track: TrackBase | None = None, terrain: TerrainBase | None = None) -> GameObject:
        """Static bodies for a road, its verges, barriers and obstacles, and for the land. It draws nothing.

        Each is one simplified mesh, on a child of the object that is returned.
        """
        from pyengine.physics.scenery import terrain_bodies, track_bodies  # which need NumPy, as an engine does

        flat = 0 in self._open().engine.axes
        road, land = None if track is None else road_of(track), None if terrain is None else land_of(terrain)
        if flat and (terrain is not None or self._dynamics.engine.axes[1]):
            raise BadValueError('on Box2D, scenery is a track seen from above: use plane="xz", and no terrain')
        bodies: dict[str, Body] = {}
        if track is not None:
            bodies |= track_bodies(road_of(track), obstacle_meshes_of(track), walls_only=flat)
        if land is not None:
            bodies |= terrain_bodies(land.levels, road)
        root = spawn(self._scene, GameObject, name="solid scenery")
        try:
            for name, body in bodies.items():
                spawn(self._scene, GameObject, name=name, parent=root, body=body)
        except BaseException:
            root.destroy()
            raise
        return root

    # Queries

    def raycast(
        self,
        origin: Point,
        direction: Point,
        distance: float = 1000,
        *,
        layers: Iterable[int] | None = None,
        ignore: GameObject | None = None,
    ) -> RayHit | None:
        """The first body along a ray. A ray misses a convex body that it starts in."""
        start, way = Vec3(*triple("origin", origin, _FAR)), as_vec3(direction, "direction").normalized()
        reach, bits = checks.number("distance", distance, 0, _FAR), layer_bits("layers", layers)
        if not any(way):
            raise BadValueError("a ray's direction must not be zero")
        dynamics = self._open()
        dynamics.space.catch_up()
        dynamics.space.hollow_around(start)
        skipped = None if ignore is None else dynamics.solids.get(checks.instance("ignore", ignore, GameObject))
        if ignore is not None and ignore.exists:
            self._scene.own("ignore", ignore)
        ends = triple("origin", start, _FAR), triple("the ray's end", start + way * reach, 2 * _FAR)
        found = dynamics.engine.cast(*ends, bits, skipped.handle if skipped else None) if reach > 1e-6 else None
        if found is None:
            return None
        handle, share, normal = found
        return RayHit(dynamics.space.owner_of(handle), start + way * (reach * share), Vec3(*normal), reach * share)

    def overlapping(
        self, shape: Body, position: Point, rotation: Quat | None = None, *, layers: Iterable[int] | None = None
    ) -> list[GameObject]:
        """The objects whose bodies a convex shape would touch there, oldest first."""
        if checks.instance("shape", shape, Body).triangles is not None:
            raise BadValueError("the shape of a query must be convex, and a triangle mesh may not be")
        turn = Quat() if rotation is None else checks.instance("rotation", rotation, Quat)
        space = self._open().space
        space.catch_up()
        probe = Solid(self._anchor, shape, False, None)
        return space.overlapping(probe, triple("position", position, _FAR), tuple(turn), layer_bits("layers", layers))

    def can_see(
        self,
        viewer: Node,
        target: Node | Point,
        *,
        fov: float = 360,
        distance: float = math.inf,
        eye: Point = (0, 0, 0),
        facing: Point = (0, 0, -1),
        layers: Iterable[int] | None = None,
    ) -> bool:
        """Whether a target is within range and a cone `fov` degrees wide, with no other body in between.

        `eye` and `facing` are in the viewer's own space. Only bodies on `layers` block the view.
        """
        origin = self._scene.own("viewer", viewer).to_world(eye)
        goal = (
            self._scene.own("target", target).world_position if isinstance(target, Node) else as_vec3(target, "target")
        )
        ahead = viewer.to_world(as_vec3(facing, "facing") + eye) - origin
        x, y, z = self._open().engine.axes
        way, ahead = (Vec3(each.x * x, each.y * y, each.z * z) for each in (goal - origin, ahead))
        reach = distance if distance == math.inf else checks.number("distance", distance, 0)
        if way.length > reach or ahead.angle_between(way) > checks.number("fov", fov, 0, 360) / 2:
            return False
        if not way.length:
            return True
        ignore = viewer if isinstance(viewer, GameObject) else None
        hit = self.raycast(origin, way, way.length, layers=layers, ignore=ignore)
        return hit is None or hit.other is target

    def _open(self) -> "Dynamics":
        self._scene.check_open()
        return self._dynamics
