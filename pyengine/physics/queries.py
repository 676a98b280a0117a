"""What a script asks of a game's bodies."""

import math
from _thread import get_ident
from collections.abc import Iterable

from pyengine.assets.ground import GridBase, TerrainBase, TrackBase, land_of, parts_of, road_of
from pyengine.base import checks
from pyengine.base.handles import Handle
from pyengine.core.base.quaternions import Quat
from pyengine.core.base.vectors import Vec3, as_vec3
from pyengine.core.collision.colliders import RayHit
from pyengine.core.scene.nodes import Node
from pyengine.errors import BadValueError
from pyengine.math.points import Point
from pyengine.physics.body import EVERY_LAYER, Body, layer_bits, shape_of
from pyengine.physics.collision import Collision
from pyengine.physics.rigid_body import triple
from pyengine.scene.objects import GameObject, spawn
from pyengine.scene.scene import entry_of


class Physics(Handle):
    """`game.physics`. Casts see the solid bodies that are in the simulation; overlaps see every body."""

    __slots__ = ("_collision", "_scene")

    def __init__(self, collision: Collision) -> None:
        self._collision, self._scene = collision, collision.scene

    @property
    def engine(self) -> str | None:
        """Its name: "bullet", "box2d" or None."""
        return None if self._collision.dynamics is None else self._collision.dynamics.choice[0]

    @property
    def gravity(self) -> Vec3:
        """In metres a second squared. Each scene starts with (0, -9.81, 0). Characters feel only its Y."""
        return self._collision.gravity

    @gravity.setter
    def gravity(self, value: Point) -> None:
        self._scene.check_open()
        self._collision.set_gravity(Vec3(*triple("gravity", value, 1e4)))

    def keep_near(self, *players: Node, distance: float = 150) -> None:
        """Bodies further than this from every player leave an engine's simulation, and return as they were.

        Triangle meshes, characters, cars and what is beside a car always stay. With no player or no engine, all do.
        """
        self._scene.check_open()
        followed = [self._scene.own("each player", player) for player in players]
        reach = checks.number("distance", distance, 0)
        if self._collision.dynamics is not None:
            self._collision.dynamics.space.keep_near(followed, reach)

    def add_scenery(
        self, track: TrackBase | None = None, terrain: TerrainBase | None = None, grid: GridBase | None = None
    ) -> GameObject:
        """Makes solid a road with its verges, barriers and obstacles, the land, or a spawned grid map and its doors.

        It draws nothing. Destroy the object that is returned, and they are solid no longer.
        """
        from pyengine.physics.scenery import terrain_bodies, track_bodies

        axes = self._axes()
        road, land = None if track is None else road_of(track), None if terrain is None else land_of(terrain)
        if 0 in axes and (terrain is not None or axes[1]):
            raise BadValueError('on Box2D, scenery is seen from above: use plane="xz", and no terrain')
        bodies: dict[str, Body] = {}
        if track is not None:
            bodies |= track_bodies(track, walls_only=0 in axes)
        if land is not None:
            bodies |= terrain_bodies(land.levels, coarse=road is not None and self.engine is not None)
        root = spawn(self._scene, GameObject, name="solid scenery")
        try:
            for name, body in bodies.items():
                spawn(self._scene, GameObject, name=name, parent=root, body=body)
            for part, model in () if grid is None else parts_of(grid):  # on the grid's own objects, to move with them
                solid = spawn(self._scene, GameObject, name=part.name, parent=part, body=Body.mesh(model))
                entry_of(root).cleanup.add(GameObject.destroy, solid)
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
        if self._scene.closed or get_ident() != self._scene.cache.thread:  # the call would be a tenth of its time
            self._scene.check_open()
        bits = EVERY_LAYER if layers is None else layer_bits("layers", layers)
        return self._collision.colliders.first_hit(origin, 0.0, direction, distance, bits, ignore)

    def sphere_cast(
        self,
        origin: Point,
        radius: float,
        direction: Point,
        distance: float = 1000,
        *,
        layers: Iterable[int] | None = None,
        ignore: GameObject | None = None,
    ) -> RayHit | None:
        """The first body that a moving ball meets. The hit's `distance` is how far the ball's centre gets."""
        self._scene.check_open()
        bits = layer_bits("layers", layers)
        return self._collision.colliders.first_hit(origin, radius, direction, distance, bits, ignore)

    def overlapping(
        self, shape: Body, position: Point, rotation: Quat | None = None, *, layers: Iterable[int] | None = None
    ) -> list[GameObject]:
        """The objects whose bodies a convex shape would touch there, oldest first."""
        if checks.instance("shape", shape, Body).shape == "mesh":
            raise BadValueError("the shape of a query must be convex, and a triangle mesh may not be")
        turn = Quat() if rotation is None else checks.instance("rotation", rotation, Quat)
        self._scene.check_open()
        return self._collision.colliders.overlapping(shape_of(shape), position, turn, layer_bits("layers", layers))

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
        x, y, z = self._axes()
        way, ahead = (Vec3(each.x * x, each.y * y, each.z * z) for each in (goal - origin, ahead))
        reach = distance if distance == math.inf else checks.number("distance", distance, 0)
        if way.length > reach or ahead.angle_between(way) > checks.number("fov", fov, 0, 360) / 2:
            return False
        if not way.length:
            return True
        ignore = viewer if isinstance(viewer, GameObject) else None
        hit = self.raycast(origin, way, way.length, layers=layers, ignore=ignore)
        return hit is None or hit.other is target

    def _axes(self) -> tuple[float, float, float]:
        self._scene.check_open()
        return (1, 1, 1) if self._collision.dynamics is None else self._collision.dynamics.engine.axes
